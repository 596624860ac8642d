/**
 * A copy of the engine's grants and picked sites in chrome.storage, for the scripts that cannot
 * reach the engine or should not start it. It can turn a call away early; only the engine can let
 * one through. The pause is kept here alone, since it has to hold at once.
 */

/**
 * @typedef {import("../sdk/sdk.js").Decision & {tools?: "read" | "write"}} Decision
 * @typedef {"picker" | "messages" | "pages"} Feature
 *
 * @typedef {object} SiteState
 * @property {Feature[]} on What the person has switched on there.
 * @property {Feature[]} keeping Of those, what is being kept now.
 * @property {boolean} paused
 * @property {boolean} refusesTurns A switch in Privacy stops all keeping of conversations.
 */

/** @type {(origin: string) => Promise<Decision | undefined>} */
export async function decisionFor(origin) {
  const { grants } = await chrome.storage.local.get("grants");
  return /** @type {Record<string, Decision> | undefined} */ (grants)?.[origin];
}

/** @returns {Promise<Record<string, Feature[]>>} */
export async function pickedSites() {
  return /** @type {any} */ ((await chrome.storage.local.get("sites")).sites) ?? {};
}

/** @type {(origin: string) => Promise<SiteState>} */
export async function stateOf(origin) {
  /** @type {any} */
  const stored = await chrome.storage.local.get(["sites", "paused", "refusesTurns"]);
  const { sites, paused = false, refusesTurns = false } = stored;
  /** @type {Feature[]} */
  const on = sites?.[origin] ?? [];
  const keeping = on.filter((each) => each === "pages" || (each === "messages" && !refusesTurns));
  return { on, keeping: paused ? [] : keeping, paused, refusesTurns };
}

/** @param {() => unknown} listener */
export function watchStates(listener) {
  chrome.storage.local.onChanged.addListener(({ sites, paused, refusesTurns }) => {
    if (sites || paused || refusesTurns) listener();
  });
}

/** @param {boolean} paused */
export const setPaused = (paused) => chrome.storage.local.set({ paused });

/** @param {import("../shim/host.js").Host} host */
export const decisionsOf = (host) => ({
  grants: host.mirror("grants") ?? {},
  sites: host.mirror("sites") ?? {},
  refusesTurns: Boolean(host.mirror("refuses_turns")),
});

/** @param {ReturnType<typeof decisionsOf>} decisions */
export const copyDecisions = (decisions) => chrome.storage.local.set(decisions);
