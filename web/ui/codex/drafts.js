import { savedDrafts } from "../saved-drafts.js";
import { retyped, typedAlone, typingOver } from "../typing.js";

/** @typedef {import("./card.js").Entry} Entry */

/**
 * @typedef {object} Draft
 * @property {string} space
 * @property {Entry} base the entry as it was when editing began
 * @property {string} text
 * @property {string} tags as typed
 * @property {string} [day] if the person has chosen another
 */

/**
 * @typedef {object} SavedEdit
 * @property {{version: number, updated: number}} base
 * @property {import("../typing.js").Typing} text
 * @property {import("../typing.js").Typing} tags
 * @property {string} [day]
 */

/** Stands in for an entry that was gone when its draft was restored. */
const GONE = { text: "", tags: [], version: 0, created: 0, updated: 0, author: "", pinned: false };

/**
 * Edits in progress, by entry. They live outside the cards, which come and go with scrolling,
 * searching and other people's changes, and are saved for the tab's next page.
 */
class Drafts {
  #host;
  /** @type {Map<string, Draft>} */
  #open = new Map();
  /** Their entries were erased, so they stay on this page but are saved no more. @type {WeakSet<Draft>} */
  #erased = new WeakSet();

  /** Closing the tab would end them. @param {BeforeUnloadEvent} event */
  #warn = (event) => {
    if ([...this.#open.values()].some(isChanged)) event.preventDefault();
  };

  /** @param {import("../base.js").Host} host */
  constructor(host) {
    this.#host = host;
    for (const event of ["reset", "resumed"]) host.on(event, () => this.#open.clear());
    host.on("erased", ({ ids }) => {
      for (const [id, draft] of this.#open) if (ids.includes(id)) this.#erased.add(draft);
    });
  }

  /** @param {string} space @param {string} id */
  get(space, id) {
    const draft = this.#open.get(id);
    return draft?.space === space ? draft : undefined;
  }

  /** @param {string} space @param {Entry} base */
  begin(space, base) {
    this.keep({ space, base, text: base.text, tags: base.tags.join(", ") });
  }

  /** Call it again after each change. @param {Draft} draft */
  keep(draft) {
    const { id } = draft.base;
    const worthSaving = isChanged(draft) && !this.#erased.has(draft);
    this.#open.set(id, draft);
    savedDrafts(this.#host).set(draft.space, id, worthSaving && toSaved(draft));
    addEventListener("beforeunload", this.#warn);
  }

  /** @param {Draft} draft */
  end({ space, base }) {
    this.#open.delete(base.id);
    savedDrafts(this.#host).set(space, base.id);
    // While the listener is there, Firefox keeps the page out of its back-forward cache.
    if (!this.#open.size) removeEventListener("beforeunload", this.#warn);
  }

  /** With every other draft of that space. @param {string} from @param {string} to */
  move(from, to) {
    for (const draft of this.#open.values()) if (draft.space === from) draft.space = to;
    savedDrafts(this.#host).move(from, to);
  }

  /**
   * The entries being edited in a space that a list does not hold.
   * @param {string} space
   * @param {Entry[]} listed
   */
  missingFrom(space, listed) {
    return [...this.#open.values()]
      .filter((draft) => draft.space === space && !listed.some(({ id }) => id === draft.base.id))
      .map((draft) => draft.base);
  }

  /** Opens the edits that the tab's earlier pages saved in a space. @param {string} space */
  async restore(space) {
    const host = this.#host;
    /** @param {string} id @returns {SavedEdit | undefined} */
    const unopened = (id) => (this.#open.has(id) ? undefined : savedDrafts(host).get(space, id));
    for (const { name: id } of savedDrafts(host).all()) {
      const wanted = unopened(id)?.base;
      if (!wanted) continue;
      const { entry } = await host.request("history.version", { id, ...wanted }, { space });
      const saved = unopened(id);
      if (saved) this.keep({ space, ...fromSaved(saved, id, entry) });
    }
  }
}

/** @param {Draft} draft @returns {SavedEdit} */
function toSaved({ base, text, tags, day }) {
  return {
    day,
    base: { version: base.version, updated: base.updated },
    text: typingOver(base.text, text),
    tags: typingOver(base.tags.join(", "), tags),
  };
}

/** @param {SavedEdit} saved @param {string} id @param {Entry | null} base */
function fromSaved({ text, tags, day }, id, base) {
  if (!base) return { base: { ...GONE, id }, day, text: typedAlone(text), tags: typedAlone(tags) };
  return { base, day, text: retyped(base.text, text), tags: retyped(base.tags.join(", "), tags) };
}

/** @param {Draft} draft */
export function isChanged({ base, text, tags, day }) {
  return Boolean(day) || text !== base.text || tags !== base.tags.join(", ");
}

/** @type {WeakMap<object, Drafts>} */
const byHost = new WeakMap();

/** @param {import("../base.js").Host} host */
export function draftsOf(host) {
  const drafts = byHost.get(host) ?? new Drafts(host);
  byHost.set(host, drafts);
  return drafts;
}
