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
      const { askConsent } = await import("../../sdk/dialogs/consent.js").catch(() => {
        throw { code: "NETWORK_ERROR", message: "The consent dialog could not be downloaded." };
      });
      const note = "Your memories are kept in this browser. You can change your mind at any time.";
      const { local } = host;
      const allowed = await askConsent({ origin: location.origin, app, capabilities, note });
      // An answer given about one person's store does not hold for the next one's.
      if (host.local !== local) return;
      const answer = { app: app.appName, when: Date.now() };
      if (allowed) {
        const earlier = local.get("allowance")?.capabilities ?? [];
        local.set("denial");
        local.set("allowance", { ...answer, capabilities: [...earlier, ...capabilities] });
        // A yes that still waits holds. If the engine cannot start, the site's next call says why.
        await handOver("allowance").catch((error) => {
          if (!local.get("allowance")) throw error;
        });
      } else {
        local.set("denial", answer);
        if (engineRuns) await handOver("denial");
      }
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
