import { QUIET_MS } from "../../sdk/constants.js";
import { codedError } from "../errors.js";

/** What may wait in localStorage for the engine, and the route that takes it. */
const ROUTES = { allowance: "grants.allow", denial: "grants.deny" };

/**
 * The page's view of its own grant. The engine decides each call; this answers without it.
 *
 * An answer waits in localStorage until the engine has it. So a visitor who says no downloads
 * nothing, and a yes holds on the next page even if the engine had not started on this one.
 *
 * @param {import("../host.js").Host} host
 * @returns {import("../../sdk/sdk.js").Permissions & Pick<import("../host.js").Host, "request">}
 */
export function pagePermissions(host) {
  /** @param {string} key */
  async function handOver(key) {
    const { local } = host;
    const waiting = local.get(key);
    if (!waiting) return;
    // The person may have answered again meanwhile.
    const clear = () => local.get(key)?.when === waiting.when && local.set(key);
    await host.request(Reflect.get(ROUTES, key), waiting).catch((error) => {
      // A full store would otherwise fail every later call. After other failures the answer waits.
      if (error.code === "STORAGE_FULL") clear();
      throw error;
    });
    clear();
  }

  let engineRuns = false;
  host.on("progress", ({ phase, state }) => {
    if (phase !== "engine") return;
    engineRuns = state === "ready";
    // What fails is still in localStorage, for next time.
    if (engineRuns) for (const key in ROUTES) handOver(key).catch(() => {});
  });

  return {
    current() {
      let grant = host.mirror("grants")?.[location.origin];
      for (const capability of host.local.get("allowance")?.capabilities ?? []) {
        grant = { ...grant, [capability]: true };
      }
      const denial = host.local.get("denial");
      return denial ? { ...grant, quietUntil: denial.when + QUIET_MS } : grant;
    },
    async ask(app, capabilities) {
      const { ask } = await import("./consent.js").catch(() => {
        throw { code: "NETWORK_ERROR", message: "The consent dialog could not be downloaded." };
      });
      await ask(host, app, capabilities, handOver, () => engineRuns);
    },
    refused(capability) {
      // Privacy lists it, but that is no reason to download an engine.
      if (engineRuns) host.request("wamp.refused", { capability }).catch(() => {});
    },
    watch(listener) {
      host.on("mirror", listener);
      host.on("reset", listener);
    },
    /** A call that the engine is to judge by the person's latest answer. */
    async request(method, params) {
      const { store, space } = host;
      await handOver("allowance");
      if (host.store !== store) throw codedError("The page changed to another store.");
      return host.request(method, params, { space });
    },
  };
}
