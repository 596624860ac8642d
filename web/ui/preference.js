/**
 * A time that the interface remembers for a store, such as when a notice was dismissed.
 * Where localStorage is blocked or full, it is simply not remembered.
 * @param {import("./base.js").Host} host
 * @param {string} name
 */
export function preference(host, name) {
  const key = `wamp-py-ui:${host.store}:${name}`;
  return {
    get() {
      try {
        return Number(localStorage.getItem(key));
      } catch {
        return 0;
      }
    },
    /** @param {number} time */
    set(time) {
      try {
        localStorage.setItem(key, String(time));
      } catch {}
    },
  };
}
