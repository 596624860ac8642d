import { css, html, nothing } from "lit";
import { define, emptyState, notice, state, valued } from "../base.js";
import "../codex/card.js";
import { ListWindow } from "../codex/window.js";
import { amount, count } from "../format.js";
import { backButton, heading, View } from "../view.js";
import { t } from "../words.js";

/** @typedef {import("../codex/card.js").Entry} Entry */
/** @typedef {{name: string, count?: number}} Name */
/** @typedef {{names: Name[], whole: boolean}} Directory */
/** @typedef {{entries: Entry[], companions: Name[], similar: Name[], whole: boolean}} NamePage */

const FIRST_SHOWN = 150;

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
 * @extends {View<Directory | NamePage>}
 */
class NamesView extends View {
  @state() accessor typed = "";

  static styles = css`.names { gap: 6px; }`;

  /** @type {ListWindow<Entry>} */
  #window = new ListWindow(this, () => {});

  load() {
    const name = this.entryId;
    return name ? this.request("names.show", { name }) : this.request("names.index");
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
        @input=${valued((typed) => (this.typed = typed))}
      />
      ${whole ? nothing : notice("info", t("These are the names in the newest entries."))}
      ${chips(this, t("Names"), matching.slice(0, FIRST_SHOWN))}
      ${matching.length > FIRST_SHOWN ? html`<p class="muted small">${t("Type to find the rest.")}</p>` : nothing}
      ${typed && !matching.length ? lookUp : nothing}
    `;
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
    const { data, entryId: name } = this;
    const page = data && "entries" in data ? data : undefined;
    if (name) {
      const number = page?.entries.length;
      return html`<div class="column">
        ${backButton(t("All names"), () => this.go("names"))}
        ${heading(name, number ? t("{entries}, oldest first.", { entries: count(number) }) : nothing)}
        ${this.failure()} ${page && this.#page(page)}
      </div>`;
    }
    return html`<div class="column">
      ${heading(t("People and places"), t("Each name opens its entries, in the order of time."))}
      ${this.failure()}
      ${data && "names" in data ? this.#list(data) : this.stillLoading(t("Reading entries"))}
    </div>`;
  }
}

define("wamp-names-view", NamesView);
