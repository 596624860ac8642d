import { css, html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { define, icon, iconButton, property, state, valued, WampElement } from "../base.js";
import { amount } from "../format.js";
import { t } from "../words.js";

/** Days are as 2026-03-01, or empty. @typedef {typeof EVERYTHING} Search */
export const EVERYTHING = {
  query: "",
  tags: /** @type {string[]} */ ([]),
  since: "",
  until: "",
  superseded: false,
  conflicts: false,
};

const TYPING_PAUSE_MS = 160;
const TAGS_SHOWN = 12;

/** How many filters are on. @param {Search} search */
export const filtersIn = ({ tags, since, until, superseded, conflicts }) =>
  tags.length + [since || until, superseded, conflicts].filter(Boolean).length;

/** With this tag, or without it if it has it in any case. @param {Search} search @param {string} tag */
export function toggledTag({ tags }, tag) {
  const others = tags.filter((other) => other.toLowerCase() !== tag.toLowerCase());
  return { tags: others.length < tags.length ? others : [...tags, tag] };
}

/** The search box, with filters that stay folded until wanted. Sends `wamp-search`, with what changed. */
class Finder extends WampElement {
  @property() accessor search = EVERYTHING;
  /** @type {import("./codex.js").Listing | undefined} */
  @property() accessor listing;
  @state() accessor open = false;
  @state() accessor allTags = false;

  static styles = css`
    search { --gap: 10px; }
    .box { position: relative; }
    .box > .icon { position: absolute; top: 50%; left: 13px; translate: 0 -50%; color: var(--muted); }
    .box input {
      min-height: 42px;
      padding: 0 38px 0 39px;
      border-color: transparent;
      border-radius: var(--radius);
      appearance: none;
      background: var(--wash);
    }
    input::-webkit-search-cancel-button { display: none; }
    .box button { position: absolute; inset: 1px 2px 1px auto; }
    .row { gap: 6px; }
    .filters { padding: 0 8px; }
    .filters[aria-expanded="true"]:enabled, .filters:has(.amount) { background: var(--accent-wash); color: var(--accent); }
    .card { padding: 12px; }
    .field { flex: 1 1 9em; max-width: 12em; }
    /* One sliding line leaves the room to the entries. */
    .suggestions { flex-wrap: nowrap; margin: -4px; padding: 4px; overflow-x: auto; scrollbar-width: none; }
    .suggestions .chip { flex: none; border-color: var(--line-strong); background: none; }
  `;

  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #pause;

  get #field() {
    return /** @type {HTMLInputElement} */ (this.renderRoot.querySelector("input"));
  }

  /** @param {Partial<Search>} [changes] */
  #set(changes) {
    clearTimeout(this.#pause);
    this.emit("wamp-search", { query: this.#field.value, ...changes });
  }

  #onInput() {
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.#set(), TYPING_PAUSE_MS);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.key === "Enter") this.#set();
    if (event.key === "Escape" && this.#field.value) {
      event.preventDefault();
      this.#ask("");
    }
  }

  /** @param {string} query */
  #ask(query) {
    this.#field.value = query;
    this.#field.focus();
    this.#set();
  }

  /** @param {unknown} label @param {boolean} isOn @param {Partial<Search>} changes @param {number} [number] */
  #chip(label, isOn, changes, number) {
    return html`<button class="chip" aria-pressed=${isOn} @click=${() => this.#set(changes)}>${label} ${amount(number)}</button>`;
  }

  /** While they are folded, only those that are on. */
  #chips() {
    const { search, listing, open } = this;
    const { tags = [], superseded = 0, conflicts = 0 } = (open && listing) || {};
    const lower = (/** @type {string} */ tag) => tag.toLowerCase();
    const chosen = new Set(search.tags.map(lower));
    const shown = new Map(
      [
        ...tags.slice(0, this.allTags ? undefined : TAGS_SHOWN).map(({ tag }) => tag),
        ...search.tags,
      ].map((tag) => [
        lower(tag),
        tags.find((each) => lower(each.tag) === lower(tag)) ?? { tag, count: 0 },
      ]),
    );
    const more = html`<button class="link small" @click=${() => (this.allTags = true)}>${t("More tags")}</button>`;
    /** @param {"superseded" | "conflicts"} name @param {unknown} label @param {number} number */
    const kind = (name, label, number) =>
      (number || search[name]) &&
      this.#chip(label, search[name], { [name]: !search[name] }, number);
    const chips = [
      ...[...shown].map(([key, { tag, count }]) =>
        this.#chip(tag, chosen.has(key), toggledTag(search, tag), count),
      ),
      tags.length > shown.size && more,
      kind("superseded", html`${icon("history")} ${t("Replaced")}`, superseded),
      kind("conflicts", html`${icon("warning")} ${t("Edited in two places")}`, conflicts),
    ].filter(Boolean);
    if (!chips.length) return nothing;
    return html`<div class="row" role="group" aria-label=${t("Filter by tag")}>${chips}</div>`;
  }

  #filters() {
    /** @param {"since" | "until"} name @param {string} label */
    const day = (name, label) => html`<label class="field">${label}
      <input type="date" max="9999-12-31" .value=${live(this.search[name])}
        @change=${valued((day) => this.#set({ [name]: day }))} />
    </label>`;
    const clear = () => this.#set({ ...EVERYTHING, query: this.#field.value });
    return html`<div class="card stack">
      ${this.#chips()}
      <div class="row" role="group" aria-label=${t("Filter by date")}>${day("since", t("From"))} ${day("until", t("To"))}</div>
      <p ?hidden=${!filtersIn(this.search)}><button class="link small" @click=${clear}>${t("Clear filters")}</button></p>
    </div>`;
  }

  #suggestions() {
    const { suggestions = [], samples } = this.listing ?? {};
    if (this.search.query || !suggestions.length || !(samples || this.open)) return nothing;
    return html`<div class="row suggestions" role="group" aria-label=${t("Suggested queries")}>
      ${suggestions.map((query) => html`<button class="chip" @click=${() => this.#ask(t(query))}>${t(query)}</button>`)}
    </div>`;
  }

  render() {
    const { search, open } = this;
    return html`<search class="stack">
      <div class="row">
        <div class="box spacer">
          ${icon("search")}
          <input
            type="search" autocomplete="off" .value=${search.query}
            aria-label=${t("Search entries")} placeholder=${t("Search by meaning or word")}
            @input=${this.#onInput} @keydown=${this.#onKey}
          />
          ${search.query ? iconButton("close", t("Clear search"), () => this.#ask("")) : nothing}
        </div>
        <button class="quiet filters" aria-label=${t("Filters")} title=${t("Filters")} aria-expanded=${open} @click=${() => (this.open = !open)}
          >${icon("filter")} ${amount(filtersIn(search))}</button>
      </div>
      ${open ? this.#filters() : this.#chips()} ${this.#suggestions()}
    </search>`;
  }
}

define("wamp-finder", Finder);
