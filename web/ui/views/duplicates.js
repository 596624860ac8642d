import { css, html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import { choice, define, emptyState, notice, submitted } from "../base.js";
import { differenceStyles, differences } from "../difference.js";
import { byline, count, hashTags, when } from "../format.js";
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

/** @param {Element} view @param {Entry} keep @param {Entry} other */
function merge(view, keep, other) {
  const done = t("Entries merged: {entry}", { entry: quoted(keep.text) });
  view.change("duplicates.merge", { keep: keep.id, other: other.id }, done, "duplicates.unmerge");
}

/** @param {Pair} pair */
function options({ entries }) {
  const wordings = differences(entries[0].text, entries[1].text, { fold: true });
  return entries.map(({ id, tags, created, author, client }, index) => {
    const label = html`<span class="stack">
      <span class="prose" dir="auto">${wordings[index]}</span>
      <span class="meta">${when(created)} ${byline(author, client)} ${hashTags(tags)}</span>
    </span>`;
    return choice(label, { type: "radio", name: "keep", value: id, checked: index === 0 });
  });
}

/** @param {Element} view @param {Pair} pair */
function drawPair(view, pair) {
  const { entries } = pair;
  /** @param {HTMLFormElement} form @returns {[Entry, Entry]} */
  const chosenFirst = (form) =>
    form.keep.value === entries[0].id ? entries : [entries[1], entries[0]];
  /** @param {{target: {form: HTMLFormElement}}} event */
  const replaceOther = ({ target }) => {
    const [keep, other] = chosenFirst(target.form);
    replace(view, other, keep);
  };
  return html`<form class="card stack pair" @submit=${submitted((_, form) => merge(view, ...chosenFirst(form)))}>
    <fieldset>
      <legend class="small">
        <strong>${likeness(pair)}</strong>
        <span class="muted">${t("Which wording should stay?")}</span>
      </legend>
      ${guard([pair], () => options(pair))}
    </fieldset>
    <div class="row end">
      <button type="button" class="quiet" @click=${() => keepBoth(view, pair.entries)}>${t("Keep both")}</button>
      <button type="button" @click=${replaceOther} title=${t("The other is kept as what used to be true")}>${t("Replace the other")}</button>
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

  /** @param {Comparison} comparison */
  #pairs({ pairs, waiting }) {
    const unread = t("{entries} cannot be compared until the model has read them.", {
      entries: count(waiting),
    });
    const hint = t("Entries that say nearly the same show up here.");
    return html`${waiting ? notice("info", unread) : nothing}
      ${pairs.length ? drawPairs(this, pairs) : emptyState("check", t("No likely duplicates"), hint)}`;
  }

  render() {
    return html`<div class="column">
      ${heading(
        t("Duplicates"),
        t(
          "Merging keeps one wording, with the earlier date and the tags and relations of both. The other goes to its history.",
        ),
      )}
      ${this.failure()} ${this.data ? this.#pairs(this.data) : this.stillLoading(t("Comparing entries"))}
    </div>`;
  }
}

define("wamp-duplicates-view", DuplicatesView);
