import { html, nothing } from "lit";
import { notice } from "../base.js";
import { count } from "../format.js";
import { sample } from "./report.js";

/**
 * @typedef {object} Options
 * @property {string} [dateOrder]
 * @property {string} [encoding]
 * @property {string} [textColumn]
 * @property {boolean} [replace]
 * @property {boolean} [skipForgotten]
 */
/** @typedef {(options: Options) => void} Change */

/** @type {Array<[string, string]>} */
const DATE_ORDERS = [
  ["dmy", "Day first"],
  ["mdy", "Month first"],
];
/** @type {Array<[string, string]>} */
const ENCODINGS = [
  ["utf-8", "UTF-8"],
  ["windows-1252", "Western (Windows)"],
  ["mac-roman", "Western (Mac)"],
  ["cp850", "Western (DOS)"],
  ["windows-1250", "Central European"],
  ["windows-1251", "Cyrillic"],
  ["windows-1253", "Greek"],
  ["windows-1254", "Turkish"],
  ["windows-1255", "Hebrew"],
  ["windows-1256", "Arabic"],
  ["cp932", "Japanese"],
  ["gb18030", "Chinese, simplified"],
  ["big5", "Chinese, traditional"],
  ["cp949", "Korean"],
];

/** @param {Event} event */
const control = (event) => /** @type {HTMLInputElement} */ (event.target);

/** The two answers to a date that can be read both ways. @param {Change} change */
export function dateQuestion(change) {
  return DATE_ORDERS.map(
    ([dateOrder, name]) => html`<button @click=${() => change({ dateOrder })}>${name}</button>`,
  );
}

/** For a file that was read wrongly, or not at all. @param {Options} options @param {Change} change @param {boolean} open */
export function readingOptions(options, change, open) {
  /** @param {string} label @param {"dateOrder" | "encoding"} key @param {Array<[string, string]>} choices */
  const select = (label, key, choices) => html`<label class="field">${label}
    <select @change=${(/** @type {Event} */ event) => change({ [key]: control(event).value })}>
      <option value="">Automatic</option>
      ${choices.map(
        ([value, name]) =>
          html`<option value=${value} ?selected=${options[key] === value}>${name}</option>`,
      )}
    </select>
  </label>`;
  return html`<details ?open=${open}>
    <summary>How the file is read</summary>
    <div class="reading">
      ${select("Dates", "dateOrder", DATE_ORDERS)} ${select("Encoding", "encoding", ENCODINGS)}
      <label class="field">Text column
        <input
          placeholder="Automatic"
          .value=${options.textColumn ?? ""}
          @change=${(/** @type {Event} */ event) => change({ textColumn: control(event).value })}
        />
      </label>
    </div>
  </details>`;
}

/** @param {import("./report.js").Report} report @param {Options} options @param {Change} change */
export function mergeOptions(report, options, change) {
  /** @param {"replace" | "skipForgotten"} key @param {unknown} label */
  const checkbox = (key, label) => html`<label class="choice">
    <input
      type="checkbox"
      .checked=${Boolean(options[key])}
      @change=${(/** @type {Event} */ event) => change({ [key]: control(event).checked })}
    />
    <span>${label}</span>
  </label>`;
  const forgotten = html`<div class="stack">
    <p>
      ${count(report.forgotten, "entry in this file was", "entries in this file were")} forgotten
      here. ${options.skipForgotten ? "" : "Importing brings back what was forgotten."}
    </p>
    ${sample(report.forgottenSample, "Forgotten here")}
    ${checkbox("skipForgotten", "Leave them forgotten")}
  </div>`;
  const scope = report.isBackup ? "the file's spaces" : "this space";
  return html`${report.forgotten ? notice("warning", forgotten) : nothing}
  ${checkbox(
    "replace",
    html`Replace instead of merging<br />
      <span class="muted small">Entries in ${scope} that the file lacks go to the bin.</span>`,
  )}`;
}
