// A link that the person has been handed. It never joins by itself: the Sync view asks first.

let offered = "";
export const offers = new EventTarget();

export const offeredLink = () => offered;

/** An empty one withdraws the offer. @param {string} link */
export function setOffer(link) {
  offered = link;
  offers.dispatchEvent(new Event("change"));
}

/** @param {import("../base.js").WampElement} element @param {string} link */
export function offerLink(element, link) {
  setOffer(link);
  element.go("sync");
}

/** Takes the secret out of the address at once, so that Back and bookmarks do not keep it. */
export function takeLinkFromAddress() {
  if (!location.hash.startsWith("#sync=")) return;
  setOffer(location.hash);
  history.replaceState(null, "", new URL("#sync", location.href));
}
