// The review's guesses about stored entries: conflicts, possible replacements and likely duplicates.
import { html, nothing } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { amount, when } from "../format.js";
import { gist } from "../markdown.js";
import { keepBoth, replace } from "../recall/replacing.js";
import { drawPairs } from "../views/duplicates.js";
import { t } from "../words.js";
import { drawFacts, drawWishes } from "./proposals.js";

/**
 * As wamp_py/app/routes/review.py lists them: the first few of each kind.
 * @typedef {import("../codex/card.js").Entry} Entry
 * @typedef {import("../base.js").WampElement} Element
 * @typedef {object} Guesses
 * @property {import("./proposals.js").Proposal[]} wishes
 * @property {import("./proposals.js").Proposal[]} project_facts
 * @property {Entry[]} conflicts
 * @property {Array<{older: Entry, newer: Entry}>} replacements
 * @property {import("../views/duplicates.js").Pair[]} duplicates
 * @property {Record<string, number>} totals
 */

/** @param {Element} view @param {Guesses} guesses */
export function drawGuesses(
  view,
  { wishes, project_facts, conflicts, replacements, duplicates, totals },
) {
  const rows = (/** @type {unknown} */ items) => html`<ul class="card rows">${items}</ul>`;
  const pairs = repeat(
    replacements,
    ({ older }) => older.id,
    (pair) => replacement(view, pair),
  );
  return [
    section(t("Proposed standing wishes"), totals.wishes, rows(drawWishes(view, wishes))),
    section(
      t("About you, from projects"),
      totals.project_facts,
      rows(drawFacts(view, project_facts)),
    ),
    section(
      t("Edited in two places"),
      totals.conflicts,
      rows(conflicts.map((entry) => conflict(view, entry))),
    ),
    section(t("Possible replacements"), totals.replacements, rows(pairs)),
    section(t("Likely duplicates"), totals.duplicates, drawPairs(view, duplicates)),
  ];
}

/** @param {string} title @param {number} total @param {unknown} content */
function section(title, total, content) {
  if (!total) return nothing;
  return html`<section class="stack guesses" aria-label=${title}>
    <h3>${title} ${amount(total)}</h3>${content}
  </section>`;
}

/** @param {Element} view @param {Entry} entry */
function conflict(view, { id, text }) {
  return html`<li class="row">
    <bdi class="spacer">${gist(text, 140)}</bdi>
    <button aria-description=${gist(text, 60)} @click=${() => view.showEntry(id)}
      >${t("Choose a wording")}</button>
  </li>`;
}

/** @param {Element} view @param {Guesses["replacements"][number]} pair */
function replacement(view, { older, newer }) {
  /** @param {string} label @param {Entry} entry */
  const dated = (label, { text, created }) => html`<p>
    <span class="meta">${label} ${when(created)}</span> <bdi>${gist(text, 400)}</bdi>
  </p>`;
  const about = gist(older.text, 60);
  return html`<li class="stack">
    ${dated(t("Earlier"), older)} ${dated(t("Later"), newer)}
    <div class="row end">
      <button class="quiet" aria-description=${about} @click=${() => keepBoth(view, [older, newer])}
        >${t("Both are true")}</button>
      <button aria-description=${about} @click=${() => replace(view, older, newer)}
        >${t("Replace the earlier")}</button>
    </div>
  </li>`;
}
