// `wampPy.status()`: the counts that the engine saved (wamp_py/app/app.py), read without it.

import { qualifiedName } from "./ids.js";

/** The engine counts just after a write, unless it dies first. */
const COUNTING_MS = 3e3;

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @param {string} store @returns {Promise<Record<string, number>>} by space */
async function readCounts(store) {
  let database;
  try {
    const opening = indexedDB.open(qualifiedName(store));
    opening.onupgradeneeded = () => opening.transaction?.abort(); // Asking creates nothing.
    database = await settled(opening);
  } catch {
    return {}; // There is no store, or the browser allows none.
  }
  try {
    const reading = database.transaction(["head", "vault"]);
    /** @param {string} table @param {IDBValidKey} key */
    const read = async (table, key) =>
      JSON.parse((await settled(reading.objectStore(table).get(key))) ?? "[]");
    const [[, , sequence], saved] = await Promise.all([read("head", 0), read("vault", "counts")]);
    if (sequence === saved.sequence) return saved.spaces ?? {};
    return await (await import("./uncounted.js")).count(database);
  } finally {
    database.close();
  }
}

/** @param {import("./host.js").Host} host */
export function statusReader(host) {
  /** @type {Promise<unknown> | undefined} */
  let counting;
  /** @type {((value?: unknown) => void) | undefined} */
  let counted;
  host.on("changed", () => {
    counting ??= new Promise((resolve) => {
      counted = resolve;
      setTimeout(resolve, COUNTING_MS);
    }).then(() => (counting = undefined));
  });
  host.on("counted", () => counted?.());

  return async () => {
    const { store, space } = host;
    await counting;
    const counts = new Map(Object.entries(await readCounts(store)));
    const total = [...counts.values()].reduce((sum, count) => sum + count, 0);
    return { entries: counts.get(space) ?? 0, total, space, store };
  };
}
