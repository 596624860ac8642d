import { css, html, nothing } from "lit";
import { define, emptyState, notice, state, toggled } from "../base.js";
import "../learning/hint.js";
import { count } from "../format.js";
import { matchesNotes, weakDivider } from "../recall/matches.js";
import "../recall/replacing.js";
import { savedDrafts } from "../saved-drafts.js";
import { View } from "../view.js";
import "./card.js";
import "./composer.js";
import { draftsOf } from "./drafts.js";
import { EVERYTHING, filtersIn, toggledTag } from "./finder.js";
import "./selection.js";
import { t } from "../words.js";
import { introduction, welcome, welcomeStyles } from "./welcome.js";
import { ListWindow } from "./window.js";

/** @typedef {import("./card.js").Entry} Entry */

/**
 * @typedef {object} Listing
 * @property {Entry[]} entries
 * @property {string} query what these entries answer
 * @property {number} total
 * @property {number} turns how many entries are turns of conversations
 * @property {number} captured how many of those `observe` stored
 * @property {number} facts how many are in the profile
 * @property {number} superseded how many entries a newer one has replaced
 * @property {number} conflicts how many have two wordings to choose between
 * @property {number} samples how many belong to the sample campaign
 * @property {Array<{tag: string, count: number}>} tags
 * @property {string[]} suggestions
 * @property {string[]} [names] that the query mentions
 * @property {unknown} [cursor]
 * @property {string} [degraded]
 */

const PAGE = 100;

/**
 * The entries of the open space: add, find, and change one or many.
 * @extends {View<Listing>}
 */
class Codex extends View {
  @state() accessor search = EVERYTHING;
  /** The entry just added, and those that it may replace. @type {unknown} */
  @state() accessor added;
  /** Null while not selecting. @type {string[] | null} */
  @state() accessor selected = null;

  static styles = [
    welcomeStyles,
    css`
      .column { gap: 10px; }
      .toolbar { gap: 0; margin: -4px -8px -8px 2px; font-size: 0.93em; }
      .toolbar h2 { flex: 1 0 auto; font: 500 0.93em var(--font); letter-spacing: 0; }
      .toolbar button { padding: 0 8px; }
      .toolbar button.quiet[aria-pressed="true"]:enabled { color: var(--accent); }
      wamp-selection {
        position: sticky;
        top: 8px;
        z-index: 1;
      }
      [role="listitem"] { contain: content; }
      .weak { padding: 14px 2px 8px; font: 500 0.87em var(--font); }
    `,
  ];

  inputs = ["search"];

  /** How many entries a refresh loads: enough to keep the person's place. */
  #reach = PAGE;
  #extending = false;
  /** @type {Entry[]} */
  #shown = [];
  /** @type {ListWindow<Entry>} */
  #window = new ListWindow(this, (end) => this.#extend(end));

  get #filters() {
    const { search } = this;
    return { ...search, query: search.query.trim(), apart: this.offers("conversations") };
  }

  get mayBeStale() {
    return Boolean(this.data?.degraded);
  }

  async load() {
    await draftsOf(this.host).restore(this.space);
    const filters = this.#filters;
    const listing = await this.request("entries.browse", { ...filters, limit: this.#reach });
    return { ...listing, query: filters.query };
  }

  /** @param {import("lit").PropertyValues} changed */
  willUpdate(changed) {
    if (changed.has("space")) {
      this.search = savedDrafts(this.host).get(this.space, "search") ?? EVERYTHING;
      [this.added, this.selected] = [undefined, null];
    }
    if (changed.has("search")) {
      this.#reach = PAGE;
      // Acting on entries that the person can no longer see would be a surprise.
      this.selected &&= [];
    }
    super.willUpdate(changed);
    if (changed.has("data")) {
      const entries = this.data?.entries ?? [];
      this.#shown = [...draftsOf(this.host).missingFrom(this.space, entries), ...entries];
    }
  }

  /** The tab keeps it for a reload. @param {Partial<import("./finder.js").Search>} changes */
  #find(changes) {
    const search = { ...this.search, ...changes };
    savedDrafts(this.host).set(this.space, "search", (search.query || filtersIn(search)) && search);
    this.search = search;
  }

  /** @param {CustomEvent} event */
  #onAdded({ detail }) {
    this.#find(EVERYTHING);
    this.added = detail;
  }

  /** @param {number} end how far down the list is drawn */
  async #extend(end) {
    const { data } = this;
    this.#reach = end + PAGE;
    if (!data?.cursor || this.#extending || this.error || end < data.entries.length - PAGE / 2)
      return;
    this.#extending = true;
    const more = { ...this.#filters, cursor: data.cursor, limit: 5 * PAGE };
    const next = await this.tryRequest("entries.browse", more);
    this.#extending = false;
    if (next && data === this.data) {
      this.data = { ...data, entries: [...data.entries, ...next.entries], cursor: next.cursor };
    } else {
      // A refresh overtook this page. At the foot of the list, no scroll would ask for it again.
      this.requestUpdate();
    }
  }

  /** Weak matches may have nothing to do with the search, so those are ticked one by one. */
  async #selectAll() {
    const { entries = [], cursor } = this.data ?? {};
    const all = cursor && (await this.tryRequest("entries.ids", this.#filters));
    this.selected = cursor
      ? (all?.ids ?? [])
      : entries.filter(({ weak }) => !weak).map(({ id }) => id);
  }

  /** Hands the keyboard to a neighbour before the card goes. @param {CustomEvent} event */
  #onForgotten({ detail: { id } }) {
    const index = this.#shown.findIndex((entry) => entry.id === id);
    const neighbour = this.#shown[index + 1] ?? this.#shown[index - 1];
    const cards = /** @type {any[]} */ ([...this.renderRoot.querySelectorAll("wamp-card")]);
    cards.find((card) => card.entry === neighbour)?.focus();
  }

  /** @param {Listing} data */
  #summary({ entries, query, total, turns, captured, cursor }) {
    if (query) return count(entries.length, "best match", "best matches");
    if (!filtersIn(this.search)) return count(total - (this.#filters.apart ? turns : captured));
    return cursor
      ? t("{entries} and more", { entries: count(entries.length) })
      : count(entries.length);
  }

  /** @param {Listing} data */
  #toolbar(data) {
    const isPlain = !data.query && !filtersIn(this.search);
    const messages = count(data.turns, "message", "messages");
    const clear = () => this.change("sample.clear", {}, t("Sample cleared"));
    const select = html`<button
      class="quiet"
      aria-pressed=${this.selected !== null}
      @click=${() => (this.selected = this.selected ? null : [])}
    >${t("Select")}</button>`;
    return html`<div class="row toolbar">
      <h2 class="muted spacer" tabindex="-1" aria-live="polite">${this.#summary(data)}</h2>
      ${isPlain && data.turns ? this.linkTo("conversations", t("{messages} in Conversations", { messages }), "quiet") : nothing}
      ${data.samples ? html`<button class="quiet" @click=${clear}>${t("Clear sample")}</button>` : nothing}
      ${data.entries.length ? select : nothing}
    </div>`;
  }

  /** @param {Listing} data */
  #list({ query }) {
    if (!this.#shown.length) {
      return query || filtersIn(this.search)
        ? emptyState("search", t("Nothing matches"), t("Try other words, or fewer filters."))
        : welcome(this, this.spaces);
    }
    const { host, space } = this;
    const selected = new Set(this.selected);
    const selecting = this.selected !== null;
    return this.#window.render(
      t("Entries"),
      this.#shown,
      (entry) => html`${weakDivider(this.#shown, entry)}<wamp-card
        .host=${host} .space=${space} .entry=${entry}
        .selecting=${selecting} .selected=${selected.has(entry.id)}
      ></wamp-card>`,
    );
  }

  #selectionBar() {
    return html`<wamp-selection
      .host=${this.host} .space=${this.space} .spaces=${this.spaces} .ids=${this.selected}
      .firstText=${this.#shown.find(({ id }) => id === this.selected?.[0])?.text}
      @wamp-select-all=${this.#selectAll}
      @wamp-selection-done=${() => (this.selected = null)}
    ></wamp-selection>`;
  }

  render() {
    const { host, space, data, search } = this;
    const isUnused = data && !data.total && !search.query && !filtersIn(search) && !data.superseded;
    return html`<div
      class="column"
      @wamp-added=${this.#onAdded}
      @wamp-offer-done=${() => (this.added = undefined)}
      @wamp-search=${(/** @type {CustomEvent} */ { detail }) => this.#find(detail)}
      @wamp-tag=${(/** @type {CustomEvent} */ { detail }) => this.#find(toggledTag(search, detail.tag))}
      @wamp-select=${(/** @type {CustomEvent} */ { detail }) => (this.selected = toggled(this.selected ?? [], detail.id))}
      @wamp-forgotten=${this.#onForgotten}
    >
      ${isUnused ? introduction() : nothing}
      ${data?.turns || data?.facts ? html`<wamp-learning-hint .host=${host} .space=${space} .revision=${this.revision}></wamp-learning-hint>` : nothing}
      <wamp-finder .search=${search} .listing=${data} ?hidden=${isUnused}></wamp-finder>
      <wamp-composer .host=${host} .space=${space}></wamp-composer>
      <wamp-replace-offer .host=${host} .space=${space} .added=${this.added}></wamp-replace-offer>
      ${this.failure()}
      ${data?.degraded ? notice("info", t(data.degraded)) : nothing} ${data && !isUnused ? this.#toolbar(data) : nothing}
      ${data && matchesNotes(this, data)}
      ${this.selected ? this.#selectionBar() : nothing} ${data && this.#list(data)}
    </div>`;
  }
}

define("wamp-codex-view", Codex);
