/** JSON values under one prefix in Web Storage, or in memory where the browser refuses that. */
export class Remembered {
  #area;
  #prefix;
  /** @type {Map<string, unknown>} */
  #refused = new Map();

  /** @param {"localStorage" | "sessionStorage"} area @param {string} prefix */
  constructor(area, prefix) {
    this.#area = area;
    this.#prefix = prefix;
  }

  /** @param {string} key @returns {any} */
  get(key) {
    if (this.#refused.has(key)) return this.#refused.get(key);
    try {
      return JSON.parse(window[this.#area].getItem(this.#prefix + key) ?? "null") ?? undefined;
    } catch {
      return undefined;
    }
  }

  /** @param {string} key @param {unknown} [value] Left out, the key is removed. */
  set(key, value) {
    try {
      const storage = window[this.#area];
      if (value == null) storage.removeItem(this.#prefix + key);
      else storage.setItem(this.#prefix + key, JSON.stringify(value));
      this.#refused.delete(key);
    } catch {
      this.#refused.set(key, value ?? undefined);
    }
  }

  keys(start = "") {
    const keys = [...this.#refused.keys()];
    try {
      for (const key of Object.keys(window[this.#area])) {
        if (key.startsWith(this.#prefix)) keys.push(key.slice(this.#prefix.length));
      }
    } catch {
      // Then only the values in memory exist.
    }
    return keys.filter((key) => key.startsWith(start));
  }

  clear(start = "") {
    for (const key of this.keys(start)) this.set(key);
  }
}
