import { css, html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import {
  define,
  errorNotice,
  notice,
  property,
  state,
  submitOnShortcut,
  submitted,
  WampElement,
} from "../base.js";
import { dayOf, hashTags, when, writer } from "../format.js";
import { quoted } from "../markdown.js";
import { t } from "../words.js";
import { draftsOf, isChanged } from "./drafts.js";
import { withConsequences } from "./forget.js";

/** @typedef {import("./card.js").Entry} Entry */

/**
 * @typedef {object} Clash What others did to the entry while it was being edited.
 * @property {Entry} theirs as it is stored now
 * @property {Entry | null} successor the entry that has superseded it
 */

/** Edits one draft. It ends, with `wamp-edited`, only when it is stored or the person drops it. */
class Editor extends WampElement {
  @property() accessor draft = /** @type {import("./drafts.js").Draft} */ ({});
  /** @type {Clash | null} */
  @state() accessor clash = null;
  /** Where the entry is now. @type {"here" | "bin" | "gone"} */
  @state() accessor place = "here";

  static styles = css`
    textarea {
      min-height: 76px;
      max-height: 50vh;
    }
    .details input { flex: 1 1 9em; width: auto; }
    .details [name="tags"] { flex: 99 1 15em; }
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
  `;

  connectedCallback() {
    super.connectedCallback();
    this.listen("changed", () => this.#locate());
    this.#locate();
  }

  async #locate() {
    const { id } = this.draft.base;
    // Saving says why, if the engine fails.
    const found = await this.request("history.whereabouts", { id }).catch(() => {});
    this.place = found?.place ?? this.place;
  }

  async focus() {
    await this.updateComplete;
    const field = this.renderRoot.querySelector("textarea");
    field?.focus();
    field?.setSelectionRange(field.value.length, field.value.length);
  }

  async #save() {
    const { draft, place } = this;
    const { text, tags, day } = draft;
    const store = async () => {
      if (place === "gone") return this.request("entries.add", { text, tags, day });
      if (place === "bin") await this.#restore();
      return this.request("entries.edit", { ...this.#whatWasSeen(), text, tags, day });
    };
    const outcome = await this.whileBusy(() => this.attempt(store));
    if (!outcome) return;
    this.clash = outcome.theirs ? outcome : null;
    if (outcome.gone) await this.#locate();
    if (!outcome.entry) return;
    const typedOn = draft.text !== text || draft.tags !== tags || draft.day !== day;
    if (!typedOn) return this.#end(outcome.entry);
    if (outcome.entry.id !== draft.base.id) return;
    // What others changed is now part of the base, and must not look as if it had been taken out.
    if (draft.text === text) draft.text = outcome.entry.text;
    if (draft.tags === tags) draft.tags = outcome.entry.tags.join(", ");
    draftsOf(this.host).keep(Object.assign(draft, { base: outcome.entry }));
    this.requestUpdate();
  }

  async #restore() {
    const restored = await this.request("bin.restore", { ids: [this.draft.base.id] });
    const done = t("Entry restored: {entry}", { entry: quoted(this.draft.text) });
    this.place = "here";
    this.toast(withConsequences(done, restored));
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
      this.toast(text, { undo: async () => draftsOf(host).keep(draft), space });
    }
    this.#end(clash?.theirs);
  }

  /** Keeps the draft in the entry's history. If that fails, it stays here to be saved or cancelled. */
  async #setAside() {
    if (this.busy) return false;
    const { base, text, tags } = this.draft;
    const kept = await this.whileBusy(() =>
      this.tryRequest("history.set_aside", { id: base.id, text, tags }),
    );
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

  /** @param {{target: HTMLInputElement & {name: "text" | "tags" | "day"}}} event */
  #onInput({ target }) {
    this.draft[target.name] = target.value;
    if (this.draft.day === dayOf(this.draft.base.created)) this.draft.day = undefined;
    draftsOf(this.host).keep(this.draft);
  }

  /** @param {string} title @param {Entry} entry */
  #version(title, entry) {
    const { text, excerpt, updated, tags } = entry;
    return html`<section class="field" aria-label=${title}>
      <span><strong>${title}</strong></span>
      <div class="theirs stack" tabindex="0">
        <p class="prose" dir="auto">${text}${excerpt ? "…" : nothing}</p>
        <p class="meta">
          ${writer(entry)} ${when(updated)} ${hashTags(tags)}
        </p>
      </div>
    </section>`;
  }

  /** @param {Clash} clash */
  #explain({ theirs, successor }) {
    const whatHappened = successor
      ? t(
          "A newer entry replaced this one while you were editing. You can keep yours current beside it.",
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
    const save = { here: t("Save"), bin: t("Restore and save"), gone: t("Save as a new entry") };
    return [t("Cancel"), save[this.place]];
  }

  /** @param {import("lit").PropertyValues} changed */
  updated(changed) {
    // The other version has just pushed the buttons down.
    if (changed.has("clash") && this.clash) this.scrollIntoView({ block: "nearest" });
  }

  render() {
    const { draft, clash, place } = this;
    const [leave, save] = this.#choices();
    return html`<form class="stack" @submit=${submitted(this.#save)} @keydown=${this.#onKey} @input=${this.#onInput}>
      ${clash ? this.#explain(clash) : nothing}
      ${place === "bin" ? notice("warning", t("An assistant put this entry in the bin while you were editing.")) : nothing}
      ${place === "gone" ? notice("warning", t("This entry was forgotten or moved while you were editing.")) : nothing}
      <div class="field">
        ${clash ? html`<span><strong>${t("Your version")}</strong></span>` : nothing}
        <textarea name="text" rows="4" dir="auto" aria-label=${t("Entry text")} .value=${live(draft.text)}></textarea>
      </div>
      <div class="row details">
        <input name="tags" aria-label=${t("Entry tags")} placeholder=${t("Tags, separated by commas")} autocomplete="off" .value=${live(draft.tags)} />
        <input type="date" name="day" max="2286-01-01" aria-label=${t("Happened on")} .value=${draft.day ?? (draft.base.created ? dayOf(draft.base.created) : "")} />
      </div>
      ${errorNotice(this.error)}
      <div class="row end choices">
        <button type="button" class=${clash ? "" : "quiet"} @click=${this.#leave}>${leave}</button>
        <button class="primary">${save}</button>
      </div>
    </form>`;
  }
}

define("wamp-editor", Editor);
