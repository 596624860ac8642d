// The codex page keeps its view in the address, so that Back, Forward, reload and bookmarks work.
// A site's panel never does: that address is the site's.

/**
 * @typedef {object} Place
 * @property {string} view
 * @property {string} [id] the entry that the view is about
 * @property {string} [space] that entry's space
 * @property {string} [from] the view that an entry's Back button leads to
 */

/** @returns {Place} */
export function addressedPlace() {
  const [view, ...id] = location.hash.slice(1).split("/");
  // Unlike decodeURIComponent, this reads a mistyped address without throwing.
  return { ...history.state, view, id: new URLSearchParams(`=${id.join("/")}`).get("") ?? "" };
}

/** @param {Place} place @param {boolean} isStep false for a correction, which Back skips */
export function address({ view, id, ...rest }, isStep) {
  const url = new URL(location.href);
  url.hash = id ? `${view}/${encodeURIComponent(id)}` : view === "codex" ? "" : view;
  history[isStep && url.href !== location.href ? "pushState" : "replaceState"](rest, "", url);
}
