import "./frame/app.js";

/**
 * Fills the document's `<wamp-codex-page>` with the whole interface.
 * @param {import("./base.js").Host} host
 * @param {{sample?: boolean}} [options] `sample: false` leaves a new store empty
 */
export function mountPage(host, { sample = true } = {}) {
  const app = Object.assign(document.createElement("wamp-app"), { host, page: true, sample });
  document.querySelector("wamp-codex-page")?.replaceChildren(app);
}
