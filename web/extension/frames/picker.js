// The picker: what memory holds for a draft. The site gets only what the person inserts.

import { css, html, nothing } from "lit";
import { define, emptyState, errorNotice, iconButton, state, WampElement } from "../../ui/base.js";
import { when } from "../../ui/format.js";
import { request } from "../deliver.js";
import { connect, watchSight } from "./frame.js";

/** @typedef {{text: string, whose: string, section: string, created: number}} Offered */

/** @type {Record<string, string>} */
const WHOSE = { person: "You", site: "A site", import: "An import" };

class Picker extends WampElement {
  /** @type {Offered[] | undefined} */
  @state() accessor entries;
  @state() accessor sight = "new";

  static styles = css`
    main {
      display: grid;
      grid-template-rows: auto minmax(0, 1fr) auto;
      height: 100vh;
      background: var(--surface);
      color: var(--text);
      font: 14px/1.4 var(--font);
    }
    header, footer { flex-wrap: nowrap; padding: 8px 8px 8px 16px; }
    header { border-bottom: 1px solid var(--line); }
    footer { padding: 10px 16px; border-top: 1px solid var(--line); }
    h1 { font-size: 1.15em; }
    .list { padding: 12px 16px; overflow-y: auto; }
    legend { margin-bottom: 2px; font-weight: 600; }
    .choice { padding: 5px 0; }
    .choice > span { min-width: 0; }
    .choice > span > * { display: block; }
    .choice:not(:has(:checked)) .prose { color: var(--muted); text-decoration: line-through; }
    [aria-disabled="true"] { opacity: 0.5; cursor: default; }
  `;

  /** @type {Set<Offered>} */
  #unticked = new Set();
  #origin = "";
  #isEnterDown = false;
  #line = connect((asked, origin) => this.#load(asked, origin));
  #glance = watchSight((sight) => {
    this.sight = sight;
  });

  constructor() {
    super();
    addEventListener("keydown", (event) => this.#onKey(event));
    addEventListener("keyup", (event) => this.#onKey(event));
  }

  get #ticked() {
    return this.entries?.filter((entry) => !this.#unticked.has(entry)) ?? [];
  }

  /** @param {object} asked @param {string} origin */
  async #load(asked, origin) {
    this.#origin = origin;
    this.requestUpdate();
    const found = await this.attempt(() => request("sites.context", { ...asked, origin }));
    this.entries = found?.entries;
    this.#glance();
    this.focusOn(".primary");
  }

  /** It acts when Enter comes up. Otherwise the rest of that press would send the message. */
  #onKey(/** @type {KeyboardEvent} */ event) {
    if (event.key === "Escape") this.#answer("");
    if (event.key !== "Enter") return;
    event.preventDefault();
    if (event.type === "keydown") this.#isEnterDown ||= !event.repeat && this.#takesPress();
    else if (this.#isEnterDown) {
      this.#isEnterDown = false;
      if (this.renderRoot.querySelector(".icon-only:focus")) this.#answer("");
      else this.#insert();
    }
  }

  /** A press that comes too soon starts the wait again, so a page gains nothing by luring many. */
  #takesPress() {
    if (this.sight !== "seen") this.#glance();
    return this.sight === "seen";
  }

  async #insert() {
    const params = { entries: this.#ticked, origin: this.#origin };
    if (!params.entries.length || !this.#takesPress()) return;
    const block = await this.attempt(() => request("sites.block", params));
    if (block) this.#answer(block.text);
  }

  /** @param {string} text */
  async #answer(text) {
    (await this.#line).postMessage({ text });
  }

  /** @param {Offered} entry */
  #choice(entry) {
    /** Unticking gives nothing away, so it always counts. @param {Event} event */
    const toggle = (event) => {
      if (!this.#unticked.has(entry)) this.#unticked.add(entry);
      else if (this.sight === "seen") this.#unticked.delete(entry);
      else event.preventDefault();
      this.requestUpdate();
    };
    return html`<label class="choice">
      <input type="checkbox" checked @click=${toggle} />
      <span>
        <span class="prose" dir="auto">${entry.text.replace(/\n\s*\n/g, "\n")}</span>
        <span class="muted small">${WHOSE[entry.whose] ?? "An assistant"} · ${when(entry.created)}</span>
      </span>
    </label>`;
  }

  #list() {
    const { entries, error } = this;
    if (!entries) return error ? nothing : html`<p class="muted" role="status">Looking…</p>`;
    if (!entries.length)
      return emptyState("search", "Nothing for this message", "Write more of it, and try again.");
    return [...Map.groupBy(entries, ({ section }) => section)].map(
      ([title, some]) => html`<fieldset>
        <legend class="muted small">${title === "About the person" ? "About you" : title}</legend>
        ${some.map((entry) => this.#choice(entry))}
      </fieldset>`,
    );
  }

  render() {
    if (!this.#origin) return nothing;
    const note =
      this.sight === "covered"
        ? "The page covers or alters this window, so nothing can be inserted."
        : `${new URL(this.#origin).host} can read what you insert.`;
    const isReady = this.sight === "seen" && this.#ticked.length > 0;
    return html`<main>
      <header class="row">
        <h1 class="spacer">From your memory</h1>
        ${iconButton("close", "Close", () => this.#answer(""))}
      </header>
      <div class="list stack">${errorNotice(this.error)} ${this.#list()}</div>
      <footer class="row">
        <p class="spacer muted small prose" role="status">${note}</p>
        <button class="primary" aria-disabled=${!isReady} @click=${this.#insert}>Insert</button>
      </footer>
    </main>`;
  }
}

define("wamp-picker", Picker);
