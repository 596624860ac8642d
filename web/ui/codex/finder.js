import { css, html, nothing } from "lit";
import { baseStyles, define, icon, WampElement } from "../base.js";
import { amount } from "../format.js";
import { t } from "../words.js";

const TYPING_PAUSE_MS = 160;
const TAGS_SHOWN = 6;

/** The search box, suggested queries and tag filters. Sends `wamp-query` and `wamp-tag`. */
class Finder extends WampElement {
  static properties = {
    query: { attribute: false },
    suggestions: { attribute: false },
    tags: { attribute: false },
    chosen: { attribute: false },
    allTags: { state: true },
  };

  static styles = [
    baseStyles,
    css`
      search { --gap: 10px; }
      .box { position: relative; }
      .box > .icon {
        position: absolute;
        top: 50%;
        left: 13px;
        translate: 0 -50%;
        color: var(--muted);
      }
      .box input {
        min-height: 42px;
        padding: 0 42px 0 39px;
        border-radius: var(--radius);
        appearance: none;
      }
      input::-webkit-search-cancel-button { display: none; }
      .box button {
        position: absolute;
        inset: 1px 4px 1px auto;
      }
      .row { gap: 6px; }
      .suggestions .chip {
        border-color: var(--line-strong);
        background: none;
        text-align: start;
      }
      .label {
        min-width: 34px;
        color: var(--muted);
        font-size: 0.83em;
        line-height: 24px;
      }
      .line {
        display: flex;
        align-items: baseline;
        gap: 4px;
      }
      .line > .row { flex: 1; min-width: 0; }
      /* On a phone, one sliding line each leaves the room to the entries. */
      @media (pointer: coarse) and (max-width: 520px) {
        .line > .row:not(.all) {
          flex-wrap: nowrap;
          margin: -4px calc(-1 * var(--gutter)) -4px -4px;
          padding: 4px 28px 4px 4px;
          overflow-x: auto;
          mask: linear-gradient(to left, transparent, #000 28px);
          scrollbar-width: none;
        }
        .chip { flex: none; }
      }
      .chip.more { background: none; }
    `,
  ];

  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #pause;

  constructor() {
    super();
    this.query = "";
    /** @type {string[]} */
    this.suggestions = [];
    /** Commonest first. @type {Array<{tag: string, count: number}>} */
    this.tags = [];
    /** @type {string[]} */
    this.chosen = [];
    this.allTags = false;
  }

  get #field() {
    return /** @type {HTMLInputElement} */ (this.renderRoot.querySelector("input"));
  }

  #search() {
    clearTimeout(this.#pause);
    this.emit("wamp-query", { query: this.#field.value });
  }

  #onInput() {
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.#search(), TYPING_PAUSE_MS);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.key === "Enter") this.#search();
    if (event.key === "Escape" && this.#field.value) {
      event.preventDefault();
      this.#ask("");
    }
  }

  /** @param {string} query */
  #ask(query) {
    this.#field.value = query;
    this.#field.focus();
    this.#search();
  }

  #suggestionLine() {
    if (this.query || !this.suggestions.length) return nothing;
    return html`<div class="line suggestions" role="group" aria-label=${t("Suggested queries")}>
      <span class="label">${t("Try")}</span>
      <div class="row">
        ${this.suggestions.map(
          (query) => html`<button class="chip" @click=${() => this.#ask(query)}>${query}</button>`,
        )}
      </div>
    </div>`;
  }

  #tagLine() {
    const counts = new Map(this.tags.map(({ tag, count }) => [tag, count]));
    const common = [...counts.keys()].slice(0, this.allTags ? undefined : TAGS_SHOWN);
    const shown = [...new Set([...common, ...this.chosen])];
    if (!shown.length) return nothing;
    const more = html`<button class="chip more" @click=${() => (this.allTags = !this.allTags)}>
      ${this.allTags ? t("Fewer tags") : t("More tags")}
    </button>`;
    return html`<div class="line" role="group" aria-label=${t("Filter by tag")}>
      <span class="label">${t("Tags")}</span>
      <div class="row ${this.allTags ? "all" : ""}">
        ${shown.map(
          (tag) => html`<button
            class="chip"
            aria-pressed=${this.chosen.includes(tag)}
            @click=${() => this.emit("wamp-tag", { tag })}
          >${tag} ${amount(counts.get(tag))}</button>`,
        )}
        ${counts.size > TAGS_SHOWN ? more : nothing}
      </div>
    </div>`;
  }

  render() {
    const clear = html`<button class="icon-only" aria-label=${t("Clear search")} @click=${() => this.#ask("")}>
      ${icon("close")}
    </button>`;
    return html`<search class="stack">
      <div class="box">
        ${icon("search")}
        <input
          type="search"
          aria-label=${t("Search entries")}
          placeholder=${t("Search by meaning or word")}
          autocomplete="off"
          .value=${this.query}
          @input=${this.#onInput}
          @keydown=${this.#onKey}
        />
        ${this.query ? clear : nothing}
      </div>
      ${this.#suggestionLine()} ${this.#tagLine()} <slot></slot>
    </search>`;
  }
}

define("wamp-finder", Finder);
