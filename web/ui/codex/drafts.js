/** @typedef {import("./card.js").Entry} Entry */

/**
 * @typedef {object} Draft
 * @property {string} space
 * @property {Entry} base the entry as it was when editing began
 * @property {string} text
 * @property {string} tags as typed
 */

/**
 * Edits in progress. They live outside the cards, which come and go with scrolling, searching
 * and other people's changes.
 * @extends {Map<string, Draft>}
 */
class Drafts extends Map {
  /** @param {BeforeUnloadEvent} event */
  #warn = (event) => {
    if ([...this.values()].some(isChanged)) event.preventDefault();
  };

  /** @param {string} space @param {Entry} base */
  begin(space, base) {
    this.keep({ space, base, text: base.text, tags: base.tags.join(", ") });
  }

  /** @param {Draft} draft */
  keep(draft) {
    this.set(draft.base.id, draft);
    addEventListener("beforeunload", this.#warn);
  }

  /** @param {string} id */
  end(id) {
    this.delete(id);
    // While the listener is there, Firefox keeps the page out of its back-forward cache.
    if (!this.size) removeEventListener("beforeunload", this.#warn);
  }

  /**
   * The entries being edited in a space that a list no longer holds.
   * @param {string} space
   * @param {Entry[]} listed
   */
  missingFrom(space, listed) {
    return [...this.values()]
      .filter((draft) => draft.space === space && !listed.some(({ id }) => id === draft.base.id))
      .map((draft) => draft.base);
  }
}

/** @param {Draft} draft */
export function isChanged({ base, text, tags }) {
  return text !== base.text || tags !== base.tags.join(", ");
}

/** @type {WeakMap<object, Drafts>} */
const byHost = new WeakMap();

/** @param {import("../base.js").Host} host */
export function draftsOf(host) {
  const drafts = byHost.get(host) ?? new Drafts();
  byHost.set(host, drafts);
  return drafts;
}
