// The one table of views. A new view is an element, imported here, and a row of VIEWS.

import { html, unsafeStatic } from "lit/static-html.js";
import "../assistants/connect.js";
import "../assistants/overview.js";
import "../codex/codex.js";
import "../learning/conversations.js";
import "../learning/profile.js";
import "../learning/review.js";
import "../recall/names.js";
import "../remote/index.js";
import "../scribe/index.js";
import "../sync/hub.js";
import "../sync/index.js";
import "../transfer/index.js";
import "../views/bin.js";
import "../views/duplicates.js";
import "../views/entry.js";
import "../views/graph.js";
import "../views/privacy.js";
import "../views/wire.js";
import { t } from "../words.js";

/** @typedef {import("./app.js").App} App */
/** @typedef {{label: () => string, icon: import("../icons.js").IconName}} Place */

/**
 * The five destinations. One that is left with a single view takes that view's name.
 * @satisfies {Record<string, Place>}
 */
export const PLACES = {
  entries: { label: () => t("Codex"), icon: "book" },
  assistants: { label: () => t("Assistants"), icon: "spark" },
  review: { label: () => t("Review"), icon: "inbox" },
  chat: { label: () => t("Scribe"), icon: "chat" },
  settings: { label: () => t("Settings"), icon: "settings" },
};

/**
 * @typedef {object} ViewRow
 * @property {keyof typeof PLACES} [place] without one, only a link leads to it
 * @property {() => string} [tab] its name within that place
 * @property {boolean} [leads] alone in its place, it leaves the place its own name
 * @property {boolean} [stays] once opened, as it may be in the middle of something
 * @property {boolean} [hasId] it can be about one entry or name
 * @property {boolean} [pageOnly] a site has to ask for it
 * @property {(app: App) => number} [waiting] how much there waits for the person
 * @property {(app: App) => unknown} [inside] for its slot
 */

/** By its name in `data-views` and in addresses; its element is `wamp-NAME-view`. @type {Record<string, ViewRow>} */
export const VIEWS = {
  codex: { place: "entries", tab: () => t("All"), leads: true, stays: true },
  scribe: { place: "chat", leads: true, stays: true },
  assistants: { place: "assistants", tab: () => t("Overview"), leads: true },
  profile: { place: "assistants", tab: () => t("Profile") },
  review: { place: "review", tab: () => t("To decide"), leads: true, waiting: (a) => a.toReview },
  conversations: { place: "assistants", tab: () => t("Conversations"), hasId: true },
  connect: { place: "assistants", tab: () => t("Connect"), pageOnly: true },
  names: { place: "entries", tab: () => t("People and places"), hasId: true },
  graph: { place: "entries", tab: () => t("Graph"), hasId: true },
  duplicates: { place: "review", tab: () => t("Duplicates") },
  bin: { place: "entries", tab: () => t("Bin"), waiting: (app) => app.binned },
  privacy: { place: "settings", tab: () => t("Privacy"), inside: insidePrivacy },
  transfer: { place: "settings", tab: () => t("Import & export"), stays: true },
  sync: { place: "settings", tab: () => t("Sync"), inside: insideSync },
  wire: { place: "settings", tab: () => t("Requests"), pageOnly: true },
  entry: { hasId: true },
};

/** @param {App} app */
function insidePrivacy(app) {
  const { host, space } = app;
  return html`${(host.hub ?? host.extension)?.privacy(app)}<wamp-remote .host=${host} .space=${space}></wamp-remote>`;
}

/** @param {App} app */
function insideSync(app) {
  const { host, space, revision } = app;
  const pairing = html`<wamp-sync-hub .host=${host} .space=${space} .revision=${revision}></wamp-sync-hub>`;
  return host.hub?.sync(app) ?? pairing;
}

/** @param {App} app @param {string} name */
export function drawView(app, name) {
  const tag = unsafeStatic(`wamp-${name}-view`);
  return html`<${tag}
    .host=${app.host} .space=${app.space} .spaces=${app.spaces} .revision=${app.revision}
    .entryId=${app.entryId} .toReview=${app.toReview}
  >${VIEWS[name].inside?.(app)}</${tag}>`;
}

/**
 * The views that `data-views` asks for, and the one to start in. Privacy cannot be left out.
 * @param {string | undefined} wanted
 * @param {boolean} isPage
 */
export function chosenViews(wanted = "", isPage) {
  const names = Object.keys(VIEWS).filter((name) => VIEWS[name].place);
  const asked = wanted.toLowerCase().match(/[^\s,]+/g) ?? /** @type {string[]} */ ([]);
  for (const name of asked.filter((name) => !names.includes(name))) {
    console.warn(`wamp-py: data-views has "${name}". Use ${names.join(", ")}.`);
  }
  const home = names.find((name) => asked.includes(name));
  const isOffered = (/** @type {string} */ name) =>
    home ? name === "privacy" || asked.includes(name) : isPage || !VIEWS[name].pageOnly;
  return { offered: names.filter(isOffered), home: home ?? names[0] };
}
