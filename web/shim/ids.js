/** `crypto.randomUUID` is missing on plain-HTTP pages, which intranets have. */
export function uniqueId() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/**
 * The name of a store's database, worker and channel, and the prefix of its Web Storage keys.
 * It is escaped so that no store's prefix can match another store's keys.
 *
 * @param {string} store
 */
export function qualifiedName(store) {
  return `wamp-py:${encodeURIComponent(store)}`;
}
