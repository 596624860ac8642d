import { html, nothing } from "lit";
import { define, errorNotice, icon, iconButton, property, state, WampElement } from "../base.js";
import { tryFocus } from "../focus.js";
import { byline, when } from "../format.js";
import { menuButton } from "../frame/menu.js";
import { entryText, gist } from "../markdown.js";
import "../recall/replacing.js";
import { cardStyles } from "./card-styles.js";
import { draftsOf } from "./drafts.js";
import "./editor.js";
import { filled, t } from "../words.js";
import { forget } from "./forget.js";
import { metadataList } from "./metadata.js";

/**
 * @typedef {object} Entry
 * @property {string} id
 * @property {string} text
 * @property {string[]} tags
 * @property {number} created
 * @property {number} updated
 * @property {number} version
 * @property {string} author
 * @property {boolean} pinned
 * @property {string} [editor] who wrote this wording
 * @property {string | null} [speaker] who said it, if it is a kept message
 * @property {string} [client] the MCP client that did, by its own name
 * @property {boolean} [conflict] its history holds a wording that did not see this one
 * @property {boolean} [excerpt] `text` is only a part
 * @property {number} [relevance]
 * @property {boolean} [weak] as a match
 * @property {Entry} [newer] seems to have made this one out of date
 * @property {string} [source]
 * @property {Record<string, unknown>} [metadata]
 * @property {string} [superseded_by]
 */

/** Where an entry came from, as a link only if it is a web address. @param {string} source */
function sourceLine(source) {
  const link = html`<a href=${source} target="_blank" rel="noopener noreferrer">${source}</a>`;
  const line = filled(t("From {source}"), { source: /^https?:\/\//.test(source) ? link : source });
  return html`<p class="source ellipsis muted small">${line}</p>`;
}

/** Someone else may have rewritten what the author wrote. @param {Entry} entry */
function writers({ author, editor = author, client, speaker }) {
  if (speaker) return byline(speaker);
  if (editor === author) return byline(author, client);
  const changedBy = filled(t("changed by {who}"), { who: byline(editor, client) });
  return html`${byline(author)} <span>${changedBy}</span>`;
}

/** One entry, with all that can be done to it. */
class Card extends WampElement {
  @property() accessor entry = /** @type {Entry} */ ({});
  @property() accessor selecting = false;
  @property() accessor selected = false;
  /** On the entry's own page, where there is no list to filter and no further detail. */
  @property({ type: Boolean }) accessor alone = false;
  /** In a list that tags do not filter. */
  @property({ type: Boolean, attribute: "fixed-tags" }) accessor fixedTags = false;
  @state() accessor replacing = false;
  /** The full text, once asked for. @type {Entry | undefined} */
  @state() accessor whole;

  static styles = cardStyles;

  focus() {
    this.focusOn(".edit");
  }

  async #fetchWhole() {
    if (!this.entry.excerpt) return this.entry;
    const found = await this.tryRequest("entries.get", { id: this.entry.id });
    return /** @type {Entry | undefined} */ (found?.entry);
  }

  async #expand() {
    this.whole = await this.#fetchWhole();
    await this.updateComplete;
    tryFocus(this.find(".edit"));
  }

  async #edit() {
    const entry = await this.#fetchWhole();
    if (!entry) return;
    draftsOf(this.host).begin(this.space, entry);
    this.requestUpdate();
    this.focusOn("wamp-editor");
  }

  /** @param {CustomEvent<{stored?: Entry}>} event */
  #edited({ detail: { stored } }) {
    if (stored?.id === this.entry.id) this.entry = { ...this.entry, excerpt: false, ...stored };
    this.requestUpdate();
    this.emit("wamp-changed");
    this.focus();
  }

  async #forget() {
    const { id, text } = this.entry;
    if (await forget(this, [id], text)) this.emit("wamp-forgotten", { id });
  }

  /** It may have been moved to another space. */
  async #showSuccessor() {
    const detail = await this.tryRequest("history.show", { id: this.entry.id });
    const { id = this.entry.superseded_by, space = this.space } = detail?.successor ?? {};
    if (detail) this.showEntry(id, space);
  }

  /** @param {Entry} entry */
  #status({ id, relevance, superseded_by, conflict }) {
    const isFlagged = conflict && !this.alone;
    if (relevance === undefined && !superseded_by && !isFlagged) return nothing;
    const match =
      relevance !== undefined &&
      html`<span class="relevance">
        <progress aria-hidden="true" value=${relevance}></progress>
        ${t("{percent}% match", { percent: Math.round(relevance * 100) })}
      </span>`;
    const replaced = html`<span>
      ${t("Replaced by")}
      <button class="link" @click=${this.#showSuccessor}>${t("a newer entry")}</button>
    </span>`;
    const flag = html`<span class="conflict">
      ${icon("warning")} ${t("Edited in two places.")}
      <button class="link" @click=${() => this.showEntry(id, this.space)}>${t("Choose a wording")}</button>
    </span>`;
    return html`<p class="meta status">
      ${match || nothing} ${superseded_by && replaced} ${isFlagged ? flag : nothing}
    </p>`;
  }

  /** @param {string} tag */
  #tag(tag) {
    if (this.alone || this.fixedTags) return html`<span class="chip">${tag}</span>`;
    return html`<button
      class="chip"
      title=${t("Filter by this tag")}
      @click=${() => this.emit("wamp-tag", { tag })}
    >${tag}</button>`;
  }

  #actions() {
    const { id, pinned, superseded_by } = this.entry;
    const pin = () => this.change("entries.pin", { id, pinned: !pinned });
    const menu = menuButton(this, t("More"), () => [
      [pinned ? t("Unpin") : t("Pin"), "pin", pin],
      !this.alone && [t("History and relations"), "history", () => this.showEntry(id, this.space)],
      !superseded_by && [t("Replace"), "replace", () => (this.replacing = true)],
    ]);
    return html`<div class="actions">
      ${iconButton("edit", t("Edit"), this.#edit, "edit")} ${iconButton("bin", t("Forget"), this.#forget)} ${menu}
    </div>`;
  }

  /** @param {Entry} entry */
  #replacement(entry) {
    const { host, space } = this;
    if (!this.replacing) {
      return entry.newer
        ? html`<wamp-outdated .host=${host} .space=${space} .entry=${entry}></wamp-outdated>`
        : nothing;
    }
    const close = () => {
      this.replacing = false;
      tryFocus(this.find(".more"));
    };
    return html`<wamp-replace-form
      .host=${host} .space=${space} .entry=${entry} @wamp-replace-done=${close}
    ></wamp-replace-form>`;
  }

  /** @param {Entry} entry */
  #body(entry) {
    const { whole } = this;
    const { text, excerpt } =
      whole?.id === entry.id && whole.version === entry.version ? whole : entry;
    const more = html`<p><button class="link" @click=${this.#expand}>${t("Show all")}</button></p>`;
    const openName = this.offers("names") ? this.go.bind(this, "names") : undefined;
    return html`<div class="stack spacer">
      ${this.#status(entry)}
      ${entryText(excerpt ? `${text}…` : text, openName)} ${excerpt ? more : nothing}
      ${metadataList(entry, { whole: this.alone })}
      ${entry.source ? sourceLine(entry.source) : nothing} ${errorNotice(this.error)}
      <footer>
        <div class="meta spacer">
          ${entry.pinned ? html`<span class="pinned">${icon("pin")} ${t("Pinned")}</span>` : nothing}
          ${when(entry.created)} ${writers(entry)}
          ${entry.tags.map((tag) => this.#tag(tag))}
        </div>
        ${this.selecting ? nothing : this.#actions()}
      </footer>
      ${this.selecting || entry.superseded_by ? nothing : this.#replacement(entry)}
    </div>`;
  }

  render() {
    const { entry, selected } = this;
    const draft = draftsOf(this.host).get(this.space, entry.id);
    const name = gist(entry.text, 60);
    if (draft) {
      return html`<article class="card editing" aria-label=${name}>
        <wamp-editor
          class="spacer" .host=${this.host} .space=${draft.space} .draft=${draft}
          @wamp-edited=${this.#edited}
        ></wamp-editor>
      </article>`;
    }
    const checkbox = html`<input
      type="checkbox"
      aria-label=${t("Select: {entry}", { entry: name })}
      .checked=${selected}
      @change=${() => this.emit("wamp-select", { id: entry.id })}
    />`;
    return html`<article
      class="card ${selected ? "selected" : ""} ${entry.superseded_by ? "replaced" : ""}"
      aria-label=${name}
    >
      ${this.selecting ? checkbox : nothing} ${this.#body(entry)}
    </article>`;
  }
}

define("wamp-card", Card);
