import { css, html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { define, errorNotice, notice, WampElement } from "../base.js";
import { byline, when } from "../format.js";
import { quoted } from "../markdown.js";
import { viewStyles } from "../view.js";
import { draftsOf, isChanged } from "./drafts.js";
import { submitOnShortcut } from "./keys.js";

/** @typedef {import("./card.js").Entry} Entry */

/** Edits one draft. It ends, with `wamp-edited`, only when it is stored or the person drops it. */
class Editor extends WampElement {
  static properties = {
    draft: { attribute: false },
    theirs: { state: true },
    gone: { state: true },
  };

  static styles = [
    viewStyles,
    css`
      textarea {
        min-height: 76px;
        max-height: 50vh;
      }
      .theirs {
        --gap: 6px;
        max-height: 40vh;
        padding: 10px;
        overflow-y: auto;
        border-radius: var(--small-radius);
        background: var(--wash);
      }
    `,
  ];

  #saving = false;

  constructor() {
    super();
    /** @type {import("./drafts.js").Draft} */
    this.draft = /** @type {any} */ (undefined);
    /** What someone else stored meanwhile. @type {Entry | null} */
    this.theirs = null;
    this.gone = false;
  }

  async focus() {
    await this.updateComplete;
    const field = this.renderRoot.querySelector("textarea");
    field?.focus();
    field?.setSelectionRange(field.value.length, field.value.length);
  }

  /** @param {SubmitEvent} event */
  async #save(event) {
    event.preventDefault();
    if (this.#saving) return;
    const { base, text, tags } = this.draft;
    const { id, version, tags: stored } = this.theirs ?? base;
    // A tag that holds a comma would be split if it came back through the field.
    const retagged = tags === stored.join(", ") ? {} : { tags };
    this.#saving = true;
    const outcome = await this.attempt(() =>
      this.gone
        ? this.request("entries.add", { text, tags })
        : this.request("entries.edit", { id, version, text, ...retagged }),
    );
    this.#saving = false;
    if (!outcome) return;
    this.theirs = outcome.theirs ?? null;
    this.gone = outcome.gone ?? false;
    if (!outcome.entry) return;
    const typedOn = this.draft.text !== text || this.draft.tags !== tags;
    if (!typedOn) this.#end(outcome.entry);
    else if (outcome.entry.id === id) this.draft.base = outcome.entry;
  }

  #leave() {
    const { draft, host, space } = this;
    if (isChanged(draft)) {
      const undo = async () => draftsOf(host).keep(draft);
      this.emit("wamp-toast", { text: `Edit discarded: ${quoted(draft.text)}`, undo, space });
    }
    this.#end(this.theirs);
  }

  /** @param {Entry | null} stored */
  #end(stored) {
    draftsOf(this.host).end(this.draft);
    this.emit("wamp-edited", { stored });
  }

  /** Escape leaves an untouched editor, but never throws typing away. @param {KeyboardEvent} event */
  #onKey(event) {
    submitOnShortcut(event);
    if (event.key !== "Escape") return;
    event.preventDefault();
    if (!isChanged(this.draft)) this.#leave();
  }

  /** @param {{target: HTMLInputElement & {name: "text" | "tags"}}} event */
  #onInput({ target }) {
    this.draft[target.name] = target.value;
    draftsOf(this.host).keep(this.draft);
  }

  /** @param {Entry} theirs */
  #conflict(theirs) {
    return html`
      ${notice("warning", "This entry was changed while you were editing. Choose which to keep.")}
      <section class="field" aria-labelledby="theirs">
        <span id="theirs"><strong>Their version</strong></span>
        <div class="theirs stack" tabindex="0">
          <p class="prose" dir="auto">${theirs.text}</p>
          <p class="meta">
            ${byline(theirs.editor ?? theirs.author)} ${when(theirs.updated)}
            ${theirs.tags.map((tag) => html`<span>#${tag}</span>`)}
          </p>
        </div>
      </section>
    `;
  }

  render() {
    const { draft, theirs, gone } = this;
    const [leave, save] = theirs
      ? ["Use theirs", "Keep mine"]
      : ["Cancel", gone ? "Save as a new entry" : "Save"];
    return html`<form class="stack" @submit=${this.#save} @keydown=${this.#onKey} @input=${this.#onInput}>
      ${theirs ? this.#conflict(theirs) : nothing}
      ${gone ? notice("warning", "This entry was forgotten or moved while you were editing.") : nothing}
      <div class="field">
        ${theirs ? html`<span><strong>Your version</strong></span>` : nothing}
        <textarea name="text" rows="4" dir="auto" aria-label="Entry text" .value=${live(draft.text)}></textarea>
      </div>
      <label class="field">
        <span class="visually-hidden">Entry tags</span>
        <input name="tags" placeholder="Tags, separated by commas" autocomplete="off" .value=${live(draft.tags)} />
      </label>
      ${errorNotice(this.error)}
      <div class="row end">
        <button type="button" class=${theirs ? "" : "quiet"} @click=${this.#leave}>
          ${leave}
        </button>
        <button class="primary">${save}</button>
      </div>
    </form>`;
  }
}

define("wamp-editor", Editor);
