import { Remembered } from "../shim/remembered.js";

// Not under the store's own prefix, which erasing clears.
const times = new Remembered("localStorage", "wamp-py-ui:");

/**
 * A time that the interface remembers for a store, such as when a notice was dismissed.
 * @param {import("./base.js").Host} host
 * @param {string} name
 */
export function preference(host, name) {
  const key = `${host.store}:${name}`;
  return {
    get: () => Number(times.get(key) ?? 0),
    set: (/** @type {number} */ time) => times.set(key, time),
  };
}
