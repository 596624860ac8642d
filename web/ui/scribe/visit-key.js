// A key that the person did not ask us to remember lives in sessionStorage: it survives
// navigation, and ends with the tab. Erasing the store clears everything under its prefix.
import { qualifiedName } from "../../shim/ids.js";
import { Remembered } from "../../shim/remembered.js";

/** @typedef {import("../base.js").Host} Host */
/** @typedef {{endpoint: string, key: string}} VisitKey */

const session = new Remembered("sessionStorage", "");

/** @param {Host} host */
const slot = (host) => `${qualifiedName(host.store)}:scribe-key`;

/** @param {Host} host @returns {VisitKey | undefined} */
const visitKey = (host) => session.get(slot(host));

/** @param {Host} host @param {VisitKey | null} key */
export const keepVisitKey = (host, key) => session.set(slot(host), key);

/** What a route needs to find the endpoint: this tab's key, and the site's offer. @param {Host} host */
export function endpointParams(host) {
  const { url = "", model } = host.chat ?? {};
  const whole = URL.canParse(url, document.baseURI) ? new URL(url, document.baseURI).href : url;
  return { visit_key: visitKey(host), site: url.trim() ? { url: whole, model } : null };
}
