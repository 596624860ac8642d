import { css, html, nothing } from "lit";
import { define, emptyState, icon, notice, property, state } from "../base.js";
import "../codex/card.js";
import { ListWindow } from "../codex/window.js";
import { amount, count } from "../format.js";
import { heading, View } from "../view.js";
import { t } from "../words.js";

/** @typedef {import("../codex/card.js").Entry} Entry */
/** @typedef {{name: string, count?: number}} Name */
/** @typedef {{names: Name[], whole: boolean}} Directory */
/** @typedef {{entries: Entry[], companions: Name[], similar: Name[], whole: boolean}} NamePage */

const FIRST_SHOWN = 150;

const styles = css`
  .names { gap: 6px; }
  h2 { min-width: 0; overflow-wrap: anywhere; }
`;

/** @param {import("../base.js").WampElement} element @param {string} label @param {Name[]} names */
function chips(element, label, names) {
  return html`<div class="row names" role="group" aria-label=${label}>
    ${names.map(
      (each) => html`<button
        class="chip"
        aria-description=${each.count ? count(each.count) : nothing}
        @click=${() => element.go("names", each.name)}
      ><bdi>${each.name}</bdi> ${amount(each.count)}</button>`,
    )}
  </div>`;
}

/** Without case or accents. @param {string} text */
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();

/**
 * Every name that the entries of a space hold, or with `entryId` the page of that name.
 * @extends {View<Directory>}
 */
class NamesView extends View {
  @state() accessor typed = "";

  static styles = styles;

  async load() {
    return this.entryId ? { names: [], whole: true } : this.request("names.index");
  }

  /** @param {Directory} data */
  #list({ names, whole }) {
    if (!names.length) {
      return emptyState(
        "person",
        t("No names yet"),
        t("Names with a capital appear here, and so does anything you write as a [[link]]."),
      );
    }
    const typed = this.typed.trim();
    const matching = names.filter(({ name }) => folded(name).includes(folded(typed)));
    const lookUp = html`<p>
      <button class="link" @click=${() => this.go("names", typed)}>
        ${t("Look for {name} in all entries", { name: typed })}
      </button>
    </p>`;
    return html`
      <input
        type="search" autocomplete="off" aria-label=${t("Find a name")} placeholder=${t("Find a name")}
        @input=${(/** @type {any} */ { target }) => (this.typed = target.value)}
      />
      ${whole ? nothing : notice("info", t("These are the names in the newest entries."))}
      ${chips(this, t("Names"), matching.slice(0, FIRST_SHOWN))}
      ${matching.length > FIRST_SHOWN ? html`<p class="muted small">${t("Type to find the rest.")}</p>` : nothing}
      ${typed && !matching.length ? lookUp : nothing}
    `;
  }

  render() {
    const { host, space, revision, entryId } = this;
    if (entryId)
      return html`<wamp-name-page .host=${host} .space=${space} .revision=${revision} .name=${entryId}></wamp-name-page>`;
    const waiting = html`<progress aria-label=${t("Reading entries")}></progress>`;
    return html`<div class="column">
      ${heading(t("People and places"), t("Each name opens its entries, in the order of time."))}
      ${this.failure()}
      ${this.data ? this.#list(this.data) : this.error ? nothing : waiting}
    </div>`;
  }
}

/**
 * Everything about one name, oldest first.
 * @extends {View<NamePage>}
 */
class NameView extends View {
  @property() accessor name = "";

  static styles = styles;

  inputs = ["name"];
  /** @type {ListWindow<Entry>} */
  #window = new ListWindow(this, () => {});

  load() {
    return this.request("names.show", { name: this.name });
  }

  /** @param {NamePage} data */
  #page({ entries, companions, similar, whole }) {
    if (!entries.length) {
      return emptyState("search", t("No entry has this name"), t("Try a search instead."));
    }
    /** @param {string} title @param {Name[]} names */
    const others = (title, names) =>
      names.length
        ? html`<section class="stack"><h3>${title}</h3>${chips(this, title, names)}</section>`
        : nothing;
    return html`
      ${others(t("Similar names"), similar)} ${others(t("Appears with"), companions)}
      ${whole ? nothing : notice("info", t("There are earlier entries than these."))}
      ${this.#window.render(
        t("Entries"),
        entries,
        (entry) =>
          html`<wamp-card fixed-tags .host=${this.host} .space=${this.space} .entry=${entry}></wamp-card>`,
      )}
    `;
  }

  render() {
    const { data } = this;
    const number = data?.entries.length;
    const summary = number ? t("{entries}, oldest first.", { entries: count(number) }) : nothing;
    return html`<div class="column">
      <button class="quiet back" @click=${() => this.go("names")}>${icon("back")} ${t("All names")}</button>
      ${heading(this.name, summary)} ${this.failure()} ${data && this.#page(data)}
    </div>`;
  }
}

define("wamp-names-view", NamesView);
define("wamp-name-page", NameView);
