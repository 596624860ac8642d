// A key that the person did not ask us to remember lives in sessionStorage: it survives
// navigation, and ends with the tab.

/** @typedef {import("../base.js").Host} Host */
/** @typedef {{endpoint: string, key: string}} VisitKey */

/** Stands in where the browser blocks sessionStorage. @type {Map<string, VisitKey | null>} */
const forThisPage = new Map();

/** @param {Host} host */
const slot = (host) => `wamp-py:${host.store}:scribe-key`;

/** @param {Host} host @returns {VisitKey | null} */
export function visitKey(host) {
  try {
    return JSON.parse(sessionStorage.getItem(slot(host)) ?? "null");
  } catch {
    return forThisPage.get(slot(host)) ?? null;
  }
}

/** @param {Host} host @param {VisitKey | null} key */
export function keepVisitKey(host, key) {
  try {
    if (key) sessionStorage.setItem(slot(host), JSON.stringify(key));
    else sessionStorage.removeItem(slot(host));
  } catch {
    forThisPage.set(slot(host), key);
  }
}
