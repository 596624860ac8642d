import { html } from "lit";
import "../learning/conversations.js";
import "../learning/profile.js";
import "../learning/review.js";
import "../recall/names.js";
import "../remote/index.js";
import "../sync/hub.js";
import "../sync/index.js";
import "../transfer/index.js";
import { heading } from "../view.js";
import "../views/bin.js";
import "../views/duplicates.js";
import "../views/entry.js";
import "../views/graph.js";
import "../views/privacy.js";
import "../views/wire.js";
import { t } from "../words.js";

/** @typedef {import("./app.js").App} App */

/**
 * @typedef {object} Destination
 * @property {string} name
 * @property {() => string} label
 * @property {import("../icons.js").IconName} icon
 * @property {(app: App) => boolean} [listed] always, unless this says otherwise
 * @property {boolean} [apart] starts a new group in the sidebar
 */

/** Where there is no sidebar, the codex links to these. @param {App} app */
const needsATab = (app) => app.layout !== "compact" || !app.offers("codex");

/** @type {Destination[]} */
export const DESTINATIONS = [
  { name: "codex", label: () => t("Codex"), icon: "book" },
  {
    name: "scribe",
    label: () => t("Scribe"),
    icon: "chat",
    listed: (app) => app.layout !== "wide",
  },
  { name: "profile", label: () => t("Profile"), icon: "person", listed: needsATab },
  { name: "review", label: () => t("Review"), icon: "check", listed: needsATab },
  { name: "conversations", label: () => t("Conversations"), icon: "history", listed: needsATab },
  { name: "names", label: () => t("People and places"), icon: "tag", listed: needsATab },
  { name: "graph", label: () => t("Graph"), icon: "graph" },
  { name: "duplicates", label: () => t("Duplicates"), icon: "copies", listed: needsATab },
  { name: "bin", label: () => t("Bin"), icon: "bin", listed: needsATab },
  { name: "transfer", label: () => t("Import & export"), icon: "transfer", apart: true },
  { name: "sync", label: () => t("Sync"), icon: "cloud" },
  { name: "privacy", label: () => t("Privacy"), icon: "shield" },
  { name: "wire", label: () => t("Wire"), icon: "code" },
];

/**
 * The views that `data-views` asks for, in their usual order. Privacy cannot be left out.
 * @param {string | undefined} wanted
 * @param {boolean} isPage the codex page has the wire view without being asked
 */
export function chosenViews(wanted, isPage) {
  const names = DESTINATIONS.map(({ name }) => name);
  const asked = (wanted ?? "")
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  for (const name of asked.filter((name) => !names.includes(name))) {
    console.warn(`wamp-py: data-views has "${name}". Use ${names.join(", ")}.`);
  }
  if (!asked.some((name) => names.includes(name))) {
    return names.filter((name) => isPage || name !== "wire");
  }
  return names.filter((name) => name === "privacy" || asked.includes(name));
}

/** The views that exist only while they show. @param {App} app */
export function passingView(app) {
  const { view, host, space, revision, entryId, spaces } = app;
  switch (view) {
    case "entry":
      return html`<wamp-entry-view
        .host=${host} .space=${space} .revision=${revision} .entryId=${entryId}
      ></wamp-entry-view>`;
    case "graph":
      return html`<wamp-graph-view
        .host=${host} .space=${space} .revision=${revision} .entryId=${entryId}
      ></wamp-graph-view>`;
    case "profile":
      return html`<wamp-profile-view .host=${host} .space=${space} .revision=${revision}></wamp-profile-view>`;
    case "review":
      return html`<wamp-review-view .host=${host} .space=${space} .revision=${revision}></wamp-review-view>`;
    case "conversations":
      return html`<wamp-conversations-view
        .host=${host} .space=${space} .revision=${revision} .entryId=${entryId}
      ></wamp-conversations-view>`;
    case "names":
      return entryId
        ? html`<wamp-name-view .host=${host} .space=${space} .revision=${revision} .name=${entryId}></wamp-name-view>`
        : html`<wamp-names-view .host=${host} .space=${space} .revision=${revision}></wamp-names-view>`;
    case "duplicates":
      return html`<wamp-duplicates-view
        .host=${host} .space=${space} .revision=${revision}
      ></wamp-duplicates-view>`;
    case "bin":
      return html`<wamp-bin-view .host=${host} .space=${space} .revision=${revision}></wamp-bin-view>`;
    case "privacy":
      return html`<wamp-privacy-view
        .host=${host} .space=${space} .revision=${revision} .spaces=${spaces}
      >${host.hub?.privacy(app)}<wamp-remote .host=${host} .space=${space}></wamp-remote></wamp-privacy-view>`;
    case "sync":
      return html`<wamp-sync-view .host=${host} .space=${space} .revision=${revision}>
        ${host.hub?.sync(app) ?? html`<wamp-sync-hub .host=${host} .space=${space} .revision=${revision}></wamp-sync-hub>`}
      </wamp-sync-view>`;
    case "wire":
      return html`<wamp-wire-view .host=${host} .space=${space} .revision=${revision}></wamp-wire-view>`;
    default:
      return undefined;
  }
}

/** @param {App} app */
export function transferView({ host, space }) {
  return html`<div class="column">
    ${heading(t("Import and export"), t("Back up your memory, or bring it in from somewhere else."))}
    <wamp-transfer .host=${host} .space=${space}></wamp-transfer>
  </div>`;
}
