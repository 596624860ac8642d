/** @typedef {{space: string, name: string, value: any}} SavedDraft */

/**
 * What the person has typed and not yet stored, kept for this tab so that it survives a reload or
 * a link. A draft is erased with the entry whose id is its name, or is among its `from`.
 * @param {import("./base.js").Host} host
 */
export function savedDrafts({ session }) {
  /** @returns {SavedDraft[]} */
  const all = () => session.get("drafts") ?? [];
  /** @param {string} space @param {string} name */
  const named = (space, name) => (/** @type {SavedDraft} */ draft) =>
    draft.space === space && draft.name === name;
  return {
    all,
    /** @param {string} space @param {string} name */
    get: (space, name) => all().find(named(space, name))?.value,
    /** @param {string} space @param {string} name @param {unknown} [value] If empty, it is removed. */
    set(space, name, value) {
      const others = all().filter((draft) => !named(space, name)(draft));
      session.set("drafts", value ? [...others, { space, name, value }] : others);
    },
    /** Where both spaces have a draft of one name, the texts are joined. @param {string} from @param {string} to */
    move(from, to) {
      for (const { name, value } of all().filter(({ space }) => space === from)) {
        const there = this.get(to, name);
        if (name !== "search") this.set(to, name, there ? joined(there, value) : value);
        this.set(from, name);
      }
    },
  };
}

/** Two chat messages, or two notes. @param {any} one @param {any} other */
function joined(one, other) {
  if (typeof one === "string") return `${one}\n\n${other}`;
  return {
    ...other,
    text: `${one.text}\n\n${other.text}`.trim(),
    sent: one.sent?.concat(other.sent),
  };
}
