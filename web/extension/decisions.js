/**
 * A copy of the engine's grants in chrome.storage, for the scripts that cannot reach the engine
 * or should not start it. It can turn a call away early; only the engine can let one through.
 */

/** @typedef {import("../sdk/sdk.js").Decision & {tools?: "read" | "write"}} Decision */

/** @type {(origin: string) => Promise<Decision | undefined>} */
export async function decisionFor(origin) {
  const { grants } = await chrome.storage.local.get("grants");
  return /** @type {Record<string, Decision> | undefined} */ (grants)?.[origin];
}

/** @param {Record<string, Decision> | undefined} grants */
export const copyDecisions = (grants) => chrome.storage.local.set({ grants: grants ?? {} });
