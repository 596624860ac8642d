import { QUIET_MS } from "../../sdk/constants.js";
import { qualifiedName } from "../ids.js";
import { Remembered } from "../remembered.js";

/**
 * The page's view of its own grant. The engine decides each call; this answers without it.
 *
 * A visitor who says no must not download the engine for it, so a denial waits in localStorage
 * and is handed over whenever the engine next runs.
 *
 * @param {import("../host.js").Host} host
 * @returns {import("../../sdk/sdk.js").Permissions}
 */
export function pagePermissions(host) {
  const local = new Remembered("localStorage", "");
  const denialKey = () => `${qualifiedName(host.store)}:denial`;

  async function handOverDenial() {
    const key = denialKey();
    const denial = local.get(key);
    if (!denial) return;
    await host.request("grants.deny", denial);
    local.set(key);
  }
  let engineRuns = false;
  host.on("progress", ({ phase, state }) => {
    if (phase !== "engine") return;
    engineRuns = state === "ready";
    if (engineRuns) handOverDenial().catch(() => {}); // Still in localStorage, for next time.
  });

  return {
    current() {
      const grant = host.mirror("grants")?.[location.origin];
      const denial = local.get(denialKey());
      return denial ? { ...grant, quietUntil: denial.when + QUIET_MS } : grant;
    },
    async ask(app, capabilities) {
      const { askConsent } = await import("../../sdk/dialogs/consent.js").catch(() => {
        throw { code: "NETWORK_ERROR", message: "The consent dialog could not be downloaded." };
      });
      const note = "Your memories are kept in this browser. You can change your mind at any time.";
      const store = host.store;
      const allowed = await askConsent({ origin: location.origin, app, capabilities, note });
      // An answer given about one person's store does not hold for the next one's.
      if (host.store !== store) return;
      if (allowed) {
        local.set(denialKey());
        await host.request("grants.allow", { app: app.appName, capabilities });
      } else {
        local.set(denialKey(), { app: app.appName, when: Date.now() });
        if (engineRuns) await handOverDenial();
      }
    },
    watch(listener) {
      host.on("mirror", listener);
      host.on("reset", listener);
    },
  };
}
