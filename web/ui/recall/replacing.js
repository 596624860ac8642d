// "This replaces that": the ways in which the person says that a fact has changed.
import { css, html, nothing } from "lit";
import {
  byId,
  choice,
  define,
  errorNotice,
  notice,
  property,
  state,
  submitted,
  valued,
  WampElement,
} from "../base.js";
import { when } from "../format.js";
import { gist, quoted } from "../markdown.js";
import { t } from "../words.js";

/** @typedef {import("../codex/card.js").Entry} Entry */

/**
 * Supersedes `old`, with an Undo. Gives undefined if that failed.
 * @param {WampElement} element
 * @param {Entry} old
 * @param {Entry} successor
 */
export function replace(element, old, successor) {
  const done = t("Replaced: {entry}", { entry: quoted(old.text) });
  const ids = { old: old.id, new: successor.id };
  return element.change("replacing.replace", ids, done, "replacing.undo");
}

/**
 * Says that neither replaces the other, so that they are not marked or compared again.
 * @param {WampElement} element
 * @param {Entry[]} entries
 */
export function keepBoth(element, entries) {
  const kept = t("Both entries kept: {entry}", { entry: quoted(entries[0].text) });
  const ids = entries.map(({ id }) => id);
  return element.change("duplicates.keep_apart", { ids }, kept, "duplicates.compare_again");
}

/** @param {Entry} entry */
const described = ({ text, created }) =>
  html`<span class="spacer"><bdi>${gist(text, 140)}</bdi> <span class="muted small">${when(created)}</span></span>`;

/** A form's field that holds the id of one of these. @param {string} name @param {Entry[]} entries */
export function entryChoices(name, entries) {
  const option = (/** @type {Entry} */ entry) =>
    choice(described(entry), { type: "radio", name, value: entry.id });
  return html`<div class="stack" role="radiogroup" aria-label=${t("Other entry")}>${byId(entries, option)}</div>`;
}

const styles = css`
  :host { display: contents; }
  .row > .spacer { flex-basis: 14em; }
  .stack { --gap: 8px; }
  .aside { padding: 8px 10px; border-radius: var(--small-radius); background: var(--wash); }
  time { white-space: nowrap; }
`;

/** Under the composer: the entries that the one just added resembles. */
class ReplaceOffer extends WampElement {
  /** @type {{entry: Entry, similar: Entry[]} | undefined} */
  @property() accessor added;

  static styles = styles;

  connectedCallback() {
    super.connectedCallback();
    this.listen("erased", () => this.emit("wamp-offer-done"));
  }

  /** @param {Entry} old @param {Entry} entry */
  async #replace(old, entry) {
    if (await replace(this, old, entry)) this.emit("wamp-offer-done");
  }

  render() {
    if (!this.added?.similar.length) return nothing;
    const { entry, similar } = this.added;
    const choices = html`<div class="stack">
      <strong>${t("Does {entry} replace an earlier entry?", { entry: quoted(entry.text) })}</strong>
      ${similar.map(
        (old) => html`<div class="row">
          ${described(old)}
          <button
            aria-label=${t("Replace {entry}", { entry: quoted(old.text) })}
            @click=${() => this.#replace(old, entry)}
          >${t("Replace")}</button>
        </div>`,
      )}
      <p><button class="link" @click=${() => this.emit("wamp-offer-done")}>${t("No, keep all")}</button></p>
    </div>`;
    return html`${notice("info", choices)} ${errorNotice(this.error)}`;
  }
}

/** On a search result that a newer entry seems to contradict. It is a guess, for them to settle. */
class OutdatedMark extends WampElement {
  @property() accessor entry = /** @type {Entry} */ ({});

  static styles = styles;

  render() {
    const { entry } = this;
    const { newer } = entry;
    if (!newer) return nothing;
    return html`<div class="aside stack small">
      <p class="spacer">
        <strong>${t("Possibly out of date.")}</strong> ${t("A newer entry says:")} ${described(newer)}
      </p>
      <div class="row">
        <button @click=${() => replace(this, entry, newer)}>${t("That replaces this")}</button>
        <button class="quiet" @click=${() => keepBoth(this, [entry, newer])}>${t("Both are true")}</button>
      </div>
      ${errorNotice(this.error)}
    </div>`;
  }
}

/** On a card: finds the other entry, and asks which replaces which. Sends `wamp-replace-done`. */
class ReplaceForm extends WampElement {
  @property() accessor entry = /** @type {Entry} */ ({});
  /** @type {Entry[] | undefined} */
  @state() accessor candidates;

  static styles = styles;

  firstUpdated() {
    this.focusOn("input");
    this.#search("");
  }

  /** @param {string} query */
  async #search(query) {
    const found = await this.tryRequest("replacing.candidates", { id: this.entry.id, query });
    if (found && this.find("input").value === query) this.candidates = found.entries;
  }

  /** @param {Record<string, string>} values */
  async #submit({ other: chosen, direction }) {
    const other = this.candidates?.find(({ id }) => id === chosen);
    if (!other) return;
    const [old, newer] = direction === "old" ? [this.entry, other] : [other, this.entry];
    if (await replace(this, old, newer)) this.emit("wamp-replace-done");
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.key === "Escape") this.emit("wamp-replace-done");
    // Enter in a field would press the first button, and so choose a direction unasked.
    const isInField = event.target instanceof HTMLInputElement;
    if (event.key === "Escape" || (event.key === "Enter" && isInField)) event.preventDefault();
  }

  render() {
    const { candidates } = this;
    return html`<form class="aside stack small" @submit=${submitted(this.#submit)} @keydown=${this.#onKey}>
      <label class="field">${t("Find the entry that this replaces, or that replaces it")}
        <input type="search" autocomplete="off" @input=${valued((query) => this.#search(query))} />
      </label>
      ${entryChoices("other", candidates ?? [])}
      ${candidates?.length === 0 ? html`<p class="muted">${t("No other entry matches.")}</p>` : nothing}
      ${errorNotice(this.error)}
      <div class="row">
        <button class="primary" name="direction" value="new" ?disabled=${!candidates?.length}>${t("This replaces that")}</button>
        <button name="direction" value="old" ?disabled=${!candidates?.length}>${t("That replaces this")}</button>
        <button type="button" class="quiet" @click=${() => this.emit("wamp-replace-done")}>${t("Cancel")}</button>
      </div>
    </form>`;
  }
}

define("wamp-replace-offer", ReplaceOffer);
define("wamp-outdated", OutdatedMark);
define("wamp-replace-form", ReplaceForm);
