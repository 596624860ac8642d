import { css, html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import { define, emptyState, notice } from "../base.js";
import { differenceStyles, differences } from "../difference.js";
import { byline, count, when } from "../format.js";
import { quoted } from "../markdown.js";
import { keepBoth, replace } from "../recall/replacing.js";
import { heading, View } from "../view.js";
import { t } from "../words.js";

/** @typedef {import("../codex/card.js").Entry} Entry */
/** @typedef {import("../base.js").WampElement} Element */
/** @typedef {{entries: [Entry, Entry], similarity: number}} Pair */
/** @typedef {{pairs: Pair[], waiting: number}} Comparison */

/** @param {Pair} pair */
const keyOf = ({ entries }) => entries.map(({ id }) => id).join();

/** @param {Pair} pair */
function likeness({ entries: [one, other], similarity }) {
  if (one.text === other.text) return t("The same text.");
  return t("{percent}% alike.", { percent: Math.min(99, Math.round(similarity * 100)) });
}

/** @param {HTMLFormElement} form @param {Entry[]} entries */
const chosenFirst = (form, entries) =>
  entries[0].id === new FormData(form).get("keep") ? entries : entries.toReversed();

export const pairStyles = [
  differenceStyles,
  css`
    .pair legend { margin-bottom: 10px; }
    .pair .choice {
      padding: 10px 12px;
      border: 1px solid var(--line);
      border-radius: var(--small-radius);
    }
    .pair .choice + .choice { margin-top: 8px; }
    .pair .choice:has(:checked) {
      border-color: var(--accent);
      background: color-mix(in srgb, var(--accent) 5%, var(--surface));
    }
    .pair .choice .stack { --gap: 4px; }
  `,
];

/** @param {Element} view @param {Pair[]} pairs */
export const drawPairs = (view, pairs) => repeat(pairs, keyOf, (pair) => drawPair(view, pair));

/** @param {Element} view @param {SubmitEvent} event @param {Pair} pair */
function merge(view, event, { entries }) {
  event.preventDefault();
  const [keep, other] = chosenFirst(/** @type {HTMLFormElement} */ (event.target), entries);
  const done = t("Entries merged: {entry}", { entry: quoted(keep.text) });
  view.change("duplicates.merge", { keep: keep.id, other: other.id }, done, "duplicates.unmerge");
}

/** @param {Element} view @param {HTMLFormElement} form @param {Pair} pair */
function replaceOther(view, form, { entries }) {
  const [keep, other] = chosenFirst(form, entries);
  replace(view, other, keep);
}

/** @param {Pair} pair */
function options({ entries }) {
  const wordings = differences(entries[0].text, entries[1].text, { fold: true });
  return entries.map((entry, index) => option(entry, wordings[index], index === 0));
}

/** @param {Entry} entry @param {unknown} wording @param {boolean} first */
function option({ id, tags, created, author, client }, wording, first) {
  return html`<label class="choice">
    <input type="radio" name="keep" value=${id} ?checked=${first} />
    <span class="stack spacer">
      <span class="prose" dir="auto">${wording}</span>
      <span class="meta">
        ${when(created)} ${byline(author, client)} ${tags.map((tag) => html`<span>#${tag}</span>`)}
      </span>
    </span>
  </label>`;
}

/** @param {Element} view @param {Pair} pair */
function drawPair(view, pair) {
  return html`<form
    class="card stack pair"
    @submit=${(/** @type {SubmitEvent} */ event) => merge(view, event, pair)}
  >
    <fieldset>
      <legend class="small">
        <strong>${likeness(pair)}</strong>
        <span class="muted">${t("Which wording should stay?")}</span>
      </legend>
      ${guard([pair], () => options(pair))}
    </fieldset>
    <div class="row end">
      <button type="button" class="quiet" @click=${() => keepBoth(view, pair.entries)}>${t("Keep both")}</button>
      <button type="button" @click=${(/** @type {any} */ { target }) => replaceOther(view, target.form, pair)} title=${t("The other is kept as what used to be true")}>${t("Replace the other")}</button>
      <button class="primary">${t("Merge")}</button>
    </div>
  </form>`;
}

/**
 * Entries that seem to say the same. Only the person merges them.
 * @extends {View<Comparison>}
 */
class DuplicatesView extends View {
  static styles = pairStyles;

  get mayBeStale() {
    return Boolean(this.data?.waiting);
  }

  load() {
    return this.request("duplicates.show");
  }

  #pairs() {
    const { data } = this;
    if (!data)
      return this.error
        ? nothing
        : html`<progress aria-label=${t("Comparing entries")}></progress>`;
    return html`
      ${data.waiting ? notice("info", t("{entries} cannot be compared until the model has read them.", { entries: count(data.waiting) })) : nothing}
      ${
        data.pairs.length
          ? drawPairs(this, data.pairs)
          : emptyState(
              "check",
              t("No likely duplicates"),
              t("Entries that say nearly the same show up here."),
            )
      }
    `;
  }

  render() {
    return html`<div class="column">
      ${heading(
        t("Duplicates"),
        t(
          "Merging keeps one wording, with the earlier date and the tags and relations of both. The other goes to its history.",
        ),
      )}
      ${this.failure()} ${this.#pairs()}
    </div>`;
  }
}

define("wamp-duplicates-view", DuplicatesView);
