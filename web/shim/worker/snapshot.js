// A snapshot of Python's memory, taken on a browser's first start and restored on each later one.

import { discard, isShortOfRoom, keep, kept, SCRIPT_URL, urlOf } from "./cache.js";
import { manifest } from "./manifest.js";

// An update of the browser may change what Pyodide sets up, so a snapshot does not outlive one.
const takenBy = new URLSearchParams({ worker: SCRIPT_URL, browser: navigator.userAgent });
export const SNAPSHOT_KEY = urlOf(`snapshot?${takenBy}`);

export const readSnapshot = () => kept(SNAPSHOT_KEY);

/**
 * Starts Python from a snapshot if there is or can be one, and from nothing if that fails.
 *
 * @param {typeof import("./runtime/python.js")} runtime
 * @param {Record<string, Uint8Array<ArrayBuffer>>} files
 * @param {{isNew: boolean, canKeep: boolean, snapshot?: Uint8Array<ArrayBuffer>}} state
 */
export async function startPython(runtime, files, { isNew, canKeep, snapshot }) {
  try {
    if (!snapshot && canKeep && !isShortOfRoom) {
      snapshot = await runtime.takeSnapshot(files, manifest);
      await keep(SNAPSHOT_KEY, new Response(snapshot));
    }
    if (snapshot) return await runtime.startPython(files, manifest, { isNew, snapshot });
  } catch (error) {
    console.warn("wamp-py: starting without a snapshot.", error);
    await discard([SNAPSHOT_KEY]);
  }
  return runtime.startPython(files, manifest, { isNew });
}
