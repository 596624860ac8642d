import { css, html } from "lit";
import { baseStyles, define, errorNotice, icon, WampElement } from "../base.js";
import { submitOnShortcut } from "./keys.js";

/** Adds an entry. The fields are emptied only once the store has it. */
class Composer extends WampElement {
  static styles = [
    baseStyles,
    css`
      .box {
        border: 1px solid var(--line-strong);
        border-radius: var(--radius);
        background: var(--surface);
        box-shadow: 0 1px 2px rgb(0 0 0 / 0.04);
      }
      .box:has(textarea:focus-visible, input:focus-visible) {
        outline: 2px solid var(--accent);
        outline-offset: -1px;
      }
      .box :is(textarea, input), .box :is(textarea, input):focus-visible {
        border: 0;
        outline: none;
        background: none;
      }
      textarea {
        min-height: 44px;
        max-height: 40vh;
        padding: 12px 15px 4px;
      }
      @supports (field-sizing: content) {
        textarea { resize: none; }
      }
      .row {
        flex-wrap: nowrap;
        gap: 0;
        padding: 0 8px 8px 15px;
      }
      input {
        padding-left: 7px;
        text-overflow: ellipsis;
      }
      @media not (pointer: coarse) {
        input { font-size: 0.87em; }
      }
      button { flex: none; }
    `,
  ];

  #saving = false;

  /** @param {SubmitEvent} event */
  async #add(event) {
    event.preventDefault();
    if (this.#saving) return;
    const { text, tags } = /** @type {HTMLFormElement} */ (event.target);
    const sent = { text: text.value, tags: tags.value };
    this.#saving = true;
    const added = await this.attempt(() => this.request("entries.add", sent));
    this.#saving = false;
    if (!added) return;
    // Whatever was typed while it was being saved is the start of the next entry.
    if (text.value.startsWith(sent.text)) text.value = text.value.slice(sent.text.length);
    if (tags.value === sent.tags) tags.value = "";
    this.emit("wamp-toast", { text: added.duplicate ? "That is already here" : "Entry added" });
    this.emit("wamp-added");
    this.emit("wamp-changed");
  }

  render() {
    return html`<form class="stack" @submit=${this.#add} @keydown=${submitOnShortcut}>
      <div class="box">
        <textarea
          name="text"
          rows="2"
          dir="auto"
          aria-label="New entry"
          placeholder="Write something worth remembering…"
        ></textarea>
        <div class="row">
          <span class="muted small">${icon("tag")}</span>
          <input
            name="tags"
            aria-label="Tags for the new entry"
            placeholder="Tags, separated by commas"
            autocomplete="off"
          />
          <button class="primary">Add entry</button>
        </div>
      </div>
      ${errorNotice(this.error)}
    </form>`;
  }
}

define("wamp-composer", Composer);
