import { css, html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { define, errorNotice, notice, WampElement } from "../base.js";
import { byline, when } from "../format.js";
import { quoted } from "../markdown.js";
import { viewStyles } from "../view.js";
import { t } from "../words.js";
import { draftsOf, hasLostItsEntry, isChanged } from "./drafts.js";
import { submitOnShortcut } from "./keys.js";

/** @typedef {import("./card.js").Entry} Entry */

/**
 * @typedef {object} Clash What others did to the entry while it was being edited.
 * @property {Entry} theirs as it is stored now
 * @property {Entry | null} successor the entry that has superseded it
 */

/** Edits one draft. It ends, with `wamp-edited`, only when it is stored or the person drops it. */
class Editor extends WampElement {
  static properties = {
    draft: { attribute: false },
    clash: { state: true },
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
        max-height: 25vh;
        padding: 10px;
        overflow-y: auto;
        border-radius: var(--small-radius);
        background: var(--wash);
      }
      /* However long the two versions are, the choice between them stays on screen. */
      .choices {
        position: sticky;
        bottom: 0;
        margin: -8px 0;
        padding: 8px 0;
        background: var(--surface);
      }
    `,
  ];

  #saving = false;

  constructor() {
    super();
    /** @type {import("./drafts.js").Draft} */
    this.draft = /** @type {any} */ (undefined);
    /** @type {Clash | null} */
    this.clash = null;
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
    const { draft } = this;
    const { text, tags } = draft;
    this.#saving = true;
    const outcome = await this.attempt(() =>
      this.gone
        ? this.request("entries.add", { text, tags })
        : this.request("entries.edit", { ...this.#whatWasSeen(), text, tags }),
    );
    this.#saving = false;
    if (!outcome) return;
    this.clash = outcome.theirs ? outcome : null;
    this.gone = outcome.gone ?? false;
    if (!outcome.entry) return;
    const typedOn = draft.text !== text || draft.tags !== tags;
    if (!typedOn) return this.#end(outcome.entry);
    if (outcome.entry.id !== draft.base.id) return;
    // What others changed is now part of the base, and must not look as if it had been taken out.
    if (draft.text === text) draft.text = outcome.entry.text;
    if (draft.tags === tags) draft.tags = outcome.entry.tags.join(", ");
    draftsOf(this.host).keep(Object.assign(draft, { base: outcome.entry }));
    this.requestUpdate();
  }

  /** Once the person has seen a clash, saving overrules it. The tags are still merged. */
  #whatWasSeen() {
    const { id, tags, superseded_by } = this.draft.base;
    const { version, text } = this.clash?.theirs ?? this.draft.base;
    const reinstate = Boolean(this.clash?.successor);
    return { id, version, reinstate, base: { text, tags, superseded_by } };
  }

  async #leave() {
    const { draft, host, space, clash } = this;
    const isLosing = clash && draft.text.trim() && draft.text !== draft.base.text;
    if (isLosing && !(await this.#setAside())) return;
    if (isChanged(draft)) {
      const entry = quoted(draft.text);
      const text = isLosing
        ? t("Your version is kept in the entry's history: {entry}", { entry })
        : t("Edit discarded: {entry}", { entry });
      this.emit("wamp-toast", { text, undo: async () => draftsOf(host).keep(draft), space });
    }
    this.#end(clash?.theirs);
  }

  /** Keeps the draft in the entry's history. If that fails, it stays here to be saved or cancelled. */
  async #setAside() {
    if (this.#saving) return false;
    const { base, text, tags } = this.draft;
    this.#saving = true;
    const kept = await this.attempt(() =>
      this.request("history.set_aside", { id: base.id, text, tags }),
    );
    this.#saving = false;
    if (!kept) this.clash = null;
    return Boolean(kept);
  }

  /** @param {Entry} [stored] */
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

  /** @param {string} title @param {Entry} entry */
  #version(title, { text, excerpt, editor, client, author, updated, tags }) {
    return html`<section class="field" aria-label=${title}>
      <span><strong>${title}</strong></span>
      <div class="theirs stack" tabindex="0">
        <p class="prose" dir="auto">${text}${excerpt ? "…" : nothing}</p>
        <p class="meta">
          ${byline(editor ?? author, client)} ${when(updated)} ${tags.map((tag) => html`<span>#${tag}</span>`)}
        </p>
      </div>
    </section>`;
  }

  /** @param {Clash} clash */
  #explain({ theirs, successor }) {
    const whatHappened = successor
      ? t(
          "A newer entry superseded this one while you were editing. You can keep yours current beside it.",
        )
      : t("This entry was changed while you were editing. Choose which to keep.");
    return html`
      ${notice("warning", whatHappened)}
      ${successor ? this.#version(t("The newer entry"), successor) : nothing}
      ${theirs.text === this.draft.base.text ? nothing : this.#version(t("Their version"), theirs)}
    `;
  }

  /** The labels of the two buttons. */
  #choices() {
    if (this.clash?.successor) return [t("Use the newer entry"), t("Keep mine current")];
    if (this.clash) return [t("Use theirs"), t("Keep mine")];
    return [t("Cancel"), this.gone ? t("Save as a new entry") : t("Save")];
  }

  /** @param {import("lit").PropertyValues} changed */
  willUpdate(changed) {
    if (changed.has("draft")) this.gone = hasLostItsEntry(this.draft);
  }

  /** @param {import("lit").PropertyValues} changed */
  updated(changed) {
    // The other version has just pushed the buttons down.
    if (changed.has("clash") && this.clash) this.scrollIntoView({ block: "nearest" });
  }

  render() {
    const { draft, clash, gone } = this;
    const [leave, save] = this.#choices();
    return html`<form class="stack" @submit=${this.#save} @keydown=${this.#onKey} @input=${this.#onInput}>
      ${clash ? this.#explain(clash) : nothing}
      ${gone ? notice("warning", t("This entry was forgotten or moved while you were editing.")) : nothing}
      <div class="field">
        ${clash ? html`<span><strong>${t("Your version")}</strong></span>` : nothing}
        <textarea name="text" rows="4" dir="auto" aria-label=${t("Entry text")} .value=${live(draft.text)}></textarea>
      </div>
      <label class="field">
        <span class="visually-hidden">${t("Entry tags")}</span>
        <input name="tags" placeholder=${t("Tags, separated by commas")} autocomplete="off" .value=${live(draft.tags)} />
      </label>
      ${errorNotice(this.error)}
      <div class="row end choices">
        <button type="button" class=${clash ? "" : "quiet"} @click=${this.#leave}>${leave}</button>
        <button class="primary">${save}</button>
      </div>
    </form>`;
  }
}

define("wamp-editor", Editor);
