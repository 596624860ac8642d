import { css, html, nothing } from "lit";
import { notice } from "../base.js";
import { count, when } from "../format.js";
import { filled, t } from "../words.js";

/**
 * What an import would do, or did; wamp_py/transfer/report.py makes it.
 * @typedef {object} Report
 * @property {string} format
 * @property {boolean} isBackup
 * @property {number} imported
 * @property {number} added
 * @property {number} changed
 * @property {number} renamed
 * @property {number} gone
 * @property {number} unlinked
 * @property {number} followed
 * @property {number} turns
 * @property {string | null} source
 * @property {boolean} isNewSource
 * @property {Sample[]} goneSample
 * @property {number} removed
 * @property {number} present
 * @property {number} forgotten
 * @property {number} revisions
 * @property {number} relations
 * @property {number} spaces
 * @property {number} items
 * @property {number} skipped
 * @property {boolean} changes
 * @property {string[]} reasons
 * @property {string[]} notices
 * @property {Sample[]} sample
 * @property {Sample[]} forgottenSample
 * @property {Choice[]} choices
 * @property {Array<{id: string, name: string | null, isNew: boolean}>} [into]
 * @property {string | null} batch
 */

/** An option that matters for this file. @typedef {{option: string, value: any, among: string[]}} Choice */
/** @typedef {{text: string, tags: string[], created: number | null}} Sample */

/** @param {Report} report */
export function counts(report) {
  /** @type {Array<[number, string]>} */
  const figures = [
    [report.changed, t("Changed")],
    [report.renamed, t("Renamed")],
    [report.gone, t("Gone")],
    [report.removed, t("Removed")],
    [report.present, t("Already here")],
    [report.followed, t("Followed from now on")],
    [report.relations, t("Relations")],
    [report.unlinked, t("Links removed")],
    [report.revisions, t("Revisions")],
    [report.spaces, t("New spaces")],
    [report.items, t("Site items")],
    [report.skipped - report.present, t("Skipped")],
  ];
  return html`<dl class="row counts">
    ${[[report.added, t("New entries")], ...figures.filter(([number]) => number > 0)].map(
      ([number, name]) =>
        html`<div><dt class="muted small">${name}</dt><dd>${number.toLocaleString()}</dd></div>`,
    )}
  </dl>`;
}

/** The spaces that receive the file's entries, and the source that it updates. @param {Report} report */
export function destination({ into, source, isNewSource }) {
  if (!into?.length) return nothing;
  const names = into.map(
    ({ id, name, isNew }, index) =>
      html`${index ? ", " : ""}<strong><bdi>${name ?? (id === "default" ? t("Default") : id)}</bdi></strong
        >${isNew ? ` ${t("(new)")}` : ""}`,
  );
  const line = into.length > 1 ? t("Into the spaces {names}") : t("Into the space {names}");
  const earlier = filled(t("Compared with the earlier import of {source}"), {
    source: html`<strong><bdi>${source}</bdi></strong>`,
  });
  return html`<p>${filled(line, { names })}</p>
    ${source && !isNewSource ? html`<p>${earlier}</p>` : nothing}`;
}

/** @param {Sample[]} entries @param {string} label */
export function sample(entries, label) {
  if (!entries.length) return nothing;
  return html`<ul class="plain sample" aria-label=${label}>
    ${entries.map(
      ({ text, tags, created }) => html`<li>
        <p class="text clamp" dir="auto">${text.replace(/\n\s*\n/g, "\n")}</p>
        <p class="row muted small">
          ${created === null ? t("No date in the file") : when(created)}
          ${tags.slice(0, 6).map((tag) => html`<span class="chip">${tag}</span>`)}
        </p>
      </li>`,
    )}
  </ul>`;
}

/** The guesses that were made, and what is skipped and why. @param {Report} report */
export function remarks(report) {
  const reasons = html`<details open>
    <summary>${t("{items} skipped, and why", { items: count(report.skipped, "item", "items") })}</summary>
    <ul class="reasons muted small">${report.reasons.map((reason) => html`<li>${reason}</li>`)}</ul>
  </details>`;
  return [
    report.notices.map((message) => notice("info", message)),
    report.reasons.length ? reasons : nothing,
  ];
}

export const reportStyles = css`
  .counts {
    gap: 8px 28px;
  }
  .counts dd {
    font: 600 1.35em / 1.3 var(--heading-font);
  }
  .sample > li {
    padding: 8px 0;
    border-top: 1px solid var(--line);
  }
  .sample .text {
    --lines: 4;
    white-space: pre-line;
  }
  .sample .row {
    margin-top: 2px;
  }
  .reasons {
    margin-top: 6px;
    padding-inline-start: 20px;
  }
`;
