// What `observe` was given and the engine has yet to store. A page may be left long before its first
// engine has started, so this lies in the store's Web Storage, which erasing clears.

import { uniqueId } from "./ids.js";

const PREFIX = "observed:";
const WAITS_MS = 7 * 864e5;

/**
 * @typedef {import("./host.js").Host} Host
 * @typedef {{messages: any, conversation?: string, accept?: boolean}} Said
 * @typedef {Said & {key: string, space: string, at: number}} Batch
 */

let count = 1e6;

/** Keys sort in the order of the calls. @param {Host} host @param {Said} said @returns {Batch} */
export function newBatch({ space }, said) {
  const at = Date.now();
  return { ...said, space, at, key: `${PREFIX}${at}${count++}${uniqueId()}` };
}

/** The oldest first. Those that have waited too long are dropped. @param {Host} host @returns {Batch[]} */
export function waiting({ local }) {
  const keys = local.keys().filter((key) => key.startsWith(PREFIX));
  return keys.sort().flatMap((key) => {
    const batch = local.get(key);
    if (batch?.at > Date.now() - WAITS_MS) return [batch];
    local.set(key);
    return [];
  });
}

/** A history that has only grown takes the place of the shorter one. @param {Host} host @param {Batch} batch */
export function keepWaiting(host, batch) {
  const openEnded = (/** @type {Batch} */ { space, conversation, accept, messages }) =>
    JSON.stringify([space, conversation, accept, messages]).slice(0, -2);
  const grown = openEnded(batch);
  for (const other of waiting(host)) {
    if (grown.startsWith(openEnded(other))) host.local.set(other.key);
  }
  host.local.set(batch.key, batch);
}

/** @param {Host} host */
export function dropWaiting(host) {
  for (const { key } of waiting(host)) host.local.set(key);
}

/**
 * The visitor's no to the first notice. It also erases what was kept before they could answer, and
 * holds from this moment on, even if the engine only hears of it from a later page.
 * @param {Host} host
 */
export async function stopKeeping(host) {
  const { local } = host;
  local.set("stopping", true);
  dropWaiting(host);
  await host.request("privacy.keep_turns", { keep: false, erase_since: local.get("untold_since") });
  local.set("stopping");
}
