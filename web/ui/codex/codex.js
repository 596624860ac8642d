import { css, html, nothing } from "lit";
import { define, emptyState, notice } from "../base.js";
import "../learning/hint.js";
import { amount, count } from "../format.js";
import { leaveSample } from "../frame/sample.js";
import { ANY_DAY } from "../recall/date-filter.js";
import { matchesNotes, weakDivider } from "../recall/matches.js";
import "../recall/replacing.js";
import { View, viewStyles } from "../view.js";
import "./card.js";
import "./composer.js";
import { draftsOf } from "./drafts.js";
import "./finder.js";
import "./selection.js";
import { t } from "../words.js";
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
 * @property {string} [cursor]
 * @property {string} [degraded]
 */

const PAGE = 100;

/** @param {string[]} list @param {string} item */
const toggled = (list, item) =>
  list.includes(item) ? list.filter((other) => other !== item) : [...list, item];

/**
 * The entries of the open space: add, find, and change one or many.
 * @extends {View<Listing>}
 */
class Codex extends View {
  static properties = {
    spaces: { attribute: false },
    binned: { attribute: false },
    toReview: { attribute: false },
    compact: { attribute: false },
    query: { state: true },
    tags: { state: true },
    superseded: { state: true },
    conflicts: { state: true },
    days: { state: true },
    added: { state: true },
    selected: { state: true },
  };

  static styles = [
    viewStyles,
    css`
      .toolbar {
        gap: 0;
        margin: -2px -6px -10px 2px;
        font-size: 0.93em;
      }
      .toolbar h2 {
        font: 500 0.93em var(--font);
        flex: 1 0 auto;
        letter-spacing: 0;
      }
      .toolbar button { padding: 0 7px; }
      .toolbar button.quiet[aria-pressed="true"]:enabled { background: var(--accent-wash); color: var(--accent); }
      .notice-text { flex-basis: 10em; }
      .notice { padding: 6px 8px 6px 14px; }
      .notice > .icon { margin-top: calc(0.18em + 5px); }
      wamp-selection {
        position: sticky;
        top: 8px;
        z-index: 1;
      }
      [role="listitem"] { padding-bottom: 8px; contain: content; }
      .weak { padding: 14px 2px 8px; font: 500 0.87em var(--font); }
      .unseen { overflow-anchor: none; }
    `,
  ];

  inputs = ["query", "tags", "superseded", "conflicts", "days"];

  /** How many entries a refresh loads: enough to keep the person's place. */
  #reach = PAGE;
  #extending = false;
  /** @type {Entry[]} */
  #shown = [];
  /** @type {ListWindow<Entry>} */
  #window = new ListWindow(this, (end) => this.#extend(end));

  constructor() {
    super();
    /** @type {import("../frame/spaces.js").Space[]} */
    this.spaces = [];
    this.binned = 0;
    this.toReview = 0;
    this.compact = false;
    this.query = "";
    /** @type {string[]} */
    this.tags = [];
    this.superseded = false;
    this.conflicts = false;
    this.days = ANY_DAY;
    /** The entry just added, and those that it may replace. @type {unknown} */
    this.added = undefined;
    /** Null while not selecting. @type {string[] | null} */
    this.selected = null;
  }

  get #filters() {
    const { query, tags, superseded, conflicts } = this;
    return {
      query: query.trim(),
      tags,
      superseded,
      conflicts,
      ...this.days,
      apart: this.offers("conversations"),
    };
  }

  get #isFiltered() {
    const { since, until } = this.days;
    return this.superseded || this.conflicts || this.tags.length > 0 || Boolean(since || until);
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
      this.#showEverything();
      this.selected = null;
    }
    if (this.inputs.some((name) => changed.has(name))) {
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

  #showEverything() {
    this.query = "";
    this.tags = [];
    this.superseded = false;
    this.conflicts = false;
    this.days = ANY_DAY;
    this.added = undefined;
  }

  /** @param {CustomEvent} event */
  #onAdded({ detail }) {
    this.#showEverything();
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
    const next = await this.attempt(() => this.request("entries.browse", more));
    this.#extending = false;
    if (next && data === this.data) {
      this.data = { ...data, entries: [...data.entries, ...next.entries], cursor: next.cursor };
    } else {
      // A refresh overtook this page. At the foot of the list, no scroll would ask for it again.
      this.requestUpdate();
    }
  }

  async #selectAll() {
    const { entries = [], cursor } = this.data ?? {};
    const all = cursor && (await this.attempt(() => this.request("entries.ids", this.#filters)));
    this.selected = cursor ? (all?.ids ?? []) : entries.map(({ id }) => id);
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
    if (!this.#isFiltered) return count(total - (this.#filters.apart ? turns : captured));
    return cursor
      ? t("{entries} and more", { entries: count(entries.length) })
      : count(entries.length);
  }

  /** @param {Listing} data */
  #toolbar(data) {
    /** @param {string} view @param {string} label @param {number} [waiting] */
    const link = (view, label, waiting) =>
      html`<button
        class="quiet"
        ?hidden=${!this.offers(view)}
        aria-description=${waiting ? count(waiting) : nothing}
        @click=${() => this.emit("wamp-show-view", { view })}
      >${label} ${amount(waiting)}</button>`;
    const superseded = html`<button
      class="quiet"
      aria-pressed=${this.superseded}
      @click=${() => (this.superseded = !this.superseded)}
    >${t("Superseded")}</button>`;
    const conflicts = html`<button
      class="quiet"
      aria-pressed=${this.conflicts}
      aria-description=${count(data.conflicts)}
      @click=${() => (this.conflicts = !this.conflicts)}
    >${t("Conflicts")} ${amount(data.conflicts)}</button>`;
    const select = html`<button
      class="quiet"
      aria-pressed=${this.selected !== null}
      @click=${() => (this.selected = this.selected ? null : [])}
    >${t("Select")}</button>`;
    return html`<div class="row toolbar">
      <h2 class="muted spacer" tabindex="-1" aria-live="polite">${this.#summary(data)}</h2>
      ${data.conflicts || this.conflicts ? conflicts : nothing}
      ${data.superseded || this.superseded ? superseded : nothing}
      ${this.compact ? [link("profile", t("Profile")), this.toReview ? link("review", t("Review"), this.toReview) : nothing, link("duplicates", t("Duplicates")), link("bin", t("Bin"), this.binned)] : nothing}
      ${data.entries.length ? select : nothing}
    </div>`;
  }

  /** @param {Listing} data */
  #list({ query }) {
    if (!this.#shown.length) {
      return query || this.#isFiltered
        ? emptyState("search", t("Nothing matches"), t("Try other words, or fewer filters."))
        : emptyState(
            "book",
            t("Nothing remembered yet"),
            t("What you and your agents record appears here, for you to read, correct or forget."),
          );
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

  #sampleNotice() {
    const clear = async () => {
      const { host, space } = this;
      const cleared = await this.change("sample.clear");
      if (!cleared) return;
      leaveSample(host);
      const undo = async () => {
        await host.request("entries.unforget", cleared, { space });
        host.space = space;
      };
      this.emit("wamp-toast", { text: t("Sample cleared"), undo });
    };
    return notice(
      "info",
      this.compact
        ? t("This is a sample campaign.")
        : t("This is a sample campaign, so that there is something to search."),
      html`<button @click=${clear}>${t("Clear sample")}</button>`,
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
    const { host, space, data } = this;
    return html`<div
      class="column"
      @wamp-added=${this.#onAdded}
      @wamp-offer-done=${() => (this.added = undefined)}
      @wamp-days=${(/** @type {CustomEvent} */ { detail }) => (this.days = detail)}
      @wamp-query=${(/** @type {CustomEvent} */ { detail }) => (this.query = detail.query)}
      @wamp-tag=${(/** @type {CustomEvent} */ { detail }) => (this.tags = toggled(this.tags, detail.tag))}
      @wamp-select=${(/** @type {CustomEvent} */ { detail }) => (this.selected = toggled(this.selected ?? [], detail.id))}
      @wamp-forgotten=${this.#onForgotten}
    >
      ${data?.samples ? this.#sampleNotice() : nothing}
      ${
        data?.turns || data?.facts
          ? html`<wamp-learning-hint apart .host=${host} .space=${space} .revision=${this.revision}
            ></wamp-learning-hint>`
          : nothing
      }
      <wamp-composer .host=${host} .space=${space}></wamp-composer>
      <wamp-replace-offer .host=${host} .space=${space} .added=${this.added}></wamp-replace-offer>
      <wamp-finder
        .query=${this.query} .chosen=${this.tags}
        .tags=${data?.tags ?? []} .suggestions=${data?.suggestions.map((query) => t(query)) ?? []}
      ><wamp-date-filter .days=${this.days} ?hidden=${!data?.total}></wamp-date-filter></wamp-finder>
      ${this.failure()}
      ${data?.degraded ? notice("info", t(data.degraded)) : nothing} ${data && this.#toolbar(data)}
      ${data && matchesNotes(this, data)}
      ${this.selected ? this.#selectionBar() : nothing} ${data && this.#list(data)}
    </div>`;
  }
}

define("wamp-codex", Codex);
