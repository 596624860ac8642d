// The same two levels at every width: the places, and the views of the open one.

import { html, nothing } from "lit";
import { amount, count } from "../format.js";
import { icon } from "../icons.js";
import { t } from "../words.js";
import { PLACES, VIEWS } from "./views.js";

/** @typedef {import("./app.js").App} App */

/** @param {App} app @param {string | undefined} place */
const viewsIn = (app, place) => app.offered.filter((name) => VIEWS[name].place === place);

/** @param {App} app @param {string} view @param {boolean} isCurrent @param {unknown} label @param {number} [waiting] */
function link(app, view, isCurrent, label, waiting) {
  return html`<button
    aria-current=${isCurrent ? "page" : "false"}
    aria-description=${waiting ? count(waiting, "item", "items") : nothing}
    ?disabled=${!app.ready}
    @click=${() => app.go(view)}
  >${label} ${amount(waiting)}</button>`;
}

/** @param {App} app @param {string} current a view */
export function places(app, current) {
  const links = Object.entries(PLACES).map(([name, place]) => {
    const [first, ...others] = viewsIn(app, name);
    if (!first) return nothing;
    const { leads, tab, waiting } = VIEWS[first];
    const label = others.length || leads ? place.label() : tab?.();
    const content = html`${icon(place.icon)} <span class="label">${label}</span>`;
    return link(app, first, VIEWS[current]?.place === name, content, waiting?.(app));
  });
  return html`<nav class="places" aria-label=${t("Views")}>${links}</nav>`;
}

/** @param {App} app */
export function tabs(app) {
  const views = viewsIn(app, VIEWS[app.view].place);
  if (views.length < 2) return nothing;
  return html`<nav class="tabs" aria-label=${t("More views")}>
    ${views.map((name) => link(app, name, name === app.view, VIEWS[name].tab?.(), VIEWS[name].waiting?.(app)))}
  </nav>`;
}
