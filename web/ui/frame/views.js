import { html } from "lit";
import "../remote/index.js";
import "../transfer/index.js";
import { heading } from "../view.js";
import "../views/bin.js";
import "../views/duplicates.js";
import "../views/entry.js";
import "../views/graph.js";
import "../views/privacy.js";
import "../views/wire.js";

/** @typedef {import("./app.js").App} App */

/**
 * @typedef {object} Destination
 * @property {string} name
 * @property {string} label
 * @property {import("../icons.js").IconName} icon
 * @property {(app: App) => boolean} [listed] always, unless this says otherwise
 * @property {boolean} [apart] starts a new group in the sidebar
 */

/** Where there is no sidebar, the codex links to these. @param {App} app */
const hasSidebar = (app) => app.layout !== "compact";

/** @type {Destination[]} */
export const DESTINATIONS = [
  { name: "codex", label: "Codex", icon: "book" },
  { name: "scribe", label: "Scribe", icon: "chat", listed: (app) => app.layout !== "wide" },
  { name: "graph", label: "Graph", icon: "graph" },
  { name: "duplicates", label: "Duplicates", icon: "copies", listed: hasSidebar },
  { name: "bin", label: "Bin", icon: "bin", listed: hasSidebar },
  { name: "transfer", label: "Import & export", icon: "transfer", apart: true },
  { name: "privacy", label: "Privacy", icon: "shield" },
  { name: "wire", label: "Wire", icon: "code", listed: (app) => app.page },
];

/** @param {string} name */
export const isView = (name) => name === "entry" || DESTINATIONS.some((to) => to.name === name);

/** The views that exist only while they show. @param {App} app */
export function passingView({ view, host, space, revision, entryId, spaces }) {
  switch (view) {
    case "entry":
      return html`<wamp-entry-view
        .host=${host} .space=${space} .revision=${revision} .entryId=${entryId}
      ></wamp-entry-view>`;
    case "graph":
      return html`<wamp-graph-view
        .host=${host} .space=${space} .revision=${revision} .entryId=${entryId}
      ></wamp-graph-view>`;
    case "duplicates":
      return html`<wamp-duplicates-view
        .host=${host} .space=${space} .revision=${revision}
      ></wamp-duplicates-view>`;
    case "bin":
      return html`<wamp-bin-view .host=${host} .space=${space} .revision=${revision}></wamp-bin-view>`;
    case "privacy":
      return html`<wamp-privacy-view
        .host=${host} .space=${space} .revision=${revision} .spaces=${spaces}
      ><wamp-remote .host=${host} .space=${space}></wamp-remote></wamp-privacy-view>`;
    case "wire":
      return html`<wamp-wire-view .host=${host} .space=${space} .revision=${revision}></wamp-wire-view>`;
    default:
      return undefined;
  }
}

/** @param {App} app */
export function transferView({ host, space }) {
  return html`<div class="column">
    ${heading("Import and export", "Back up your memory, or bring it in from somewhere else.")}
    <wamp-transfer .host=${host} .space=${space}></wamp-transfer>
  </div>`;
}
