// Asks the person whether an app of this page may use their memory, and notes the answer.

import { askConsent } from "../../sdk/dialogs/consent.js";

/**
 * @param {import("../host.js").Host} host
 * @param {import("../../sdk/sdk.js").AppInfo} app
 * @param {import("../../sdk/sdk.js").Capability[]} capabilities
 * @param {(key: string) => Promise<void>} handOver Gives the engine an answer that waits.
 * @param {() => boolean} engineRuns
 */
export async function ask(host, app, capabilities, handOver, engineRuns) {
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
    if (engineRuns()) await handOver("denial");
  }
}
