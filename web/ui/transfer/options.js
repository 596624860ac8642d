import { css, html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { notice } from "../base.js";
import { count } from "../format.js";
import { t } from "../words.js";
import { sample } from "./report.js";

/**
 * @typedef {object} Options
 * @property {string} [dateOrder]
 * @property {string} [encoding]
 * @property {string | string[]} [textColumn]
 * @property {boolean} [header]
 * @property {string} [split]
 * @property {boolean} [onlyMyMessages]
 * @property {boolean | "auto"} [maskSecrets]
 * @property {boolean} [intoThisSpace]
 * @property {boolean} [replace]
 * @property {boolean} [skipForgotten]
 * @property {string} [source]
 * @property {boolean} [binGone]
 */
/** @typedef {(options: Options) => void} Change */
/** @typedef {import("./report.js").Choice} Choice */
/** @typedef {Partial<Record<keyof Options, Choice>>} Choices */

/** @returns {Array<[string, string]>} */
const dateOrders = () => [
  ["dmy", t("Day first")],
  ["mdy", t("Month first")],
];
/** @returns {Array<[string, string]>} */
const encodings = () => [
  ["utf-8", "UTF-8"],
  ["windows-1252", t("Western (Windows)")],
  ["mac-roman", t("Western (Mac)")],
  ["cp850", t("Western (DOS)")],
  ["windows-1250", t("Central European")],
  ["windows-1251", t("Cyrillic")],
  ["windows-1253", t("Greek")],
  ["windows-1254", t("Turkish")],
  ["windows-1255", t("Hebrew")],
  ["windows-1256", t("Arabic")],
  ["cp932", t("Japanese")],
  ["gb18030", t("Chinese, simplified")],
  ["big5", t("Chinese, traditional")],
  ["cp949", t("Korean")],
];

const selects = () => ({
  dateOrder: { label: t("Dates"), values: dateOrders() },
  encoding: { label: t("Encoding"), values: encodings() },
  split: {
    label: t("An entry for each"),
    values: [
      ["lines", t("Line")],
      ["paragraphs", t("Paragraph")],
    ],
  },
});
/** @returns {Array<["header" | "onlyMyMessages" | "maskSecrets" | "intoThisSpace", string]>} */
const switchLabels = () => [
  ["header", t("The first row names the columns")],
  ["onlyMyMessages", t("Only my messages")],
  ["maskSecrets", t("Mask keys and passwords")],
  ["intoThisSpace", t("Put every entry into the open space")],
];

/** @param {Event} event */
const control = (event) => /** @type {HTMLInputElement} */ (event.target);

/** The two answers to a date that can be read both ways. @param {Change} change */
export function dateQuestion(change) {
  return dateOrders().map(
    ([dateOrder, name]) => html`<button @click=${() => change({ dateOrder })}>${name}</button>`,
  );
}

/** @param {unknown} label @param {boolean} checked @param {(checked: boolean) => void} set */
function checkbox(label, checked, set, disabled = false) {
  return html`<label class="choice">
    <input
      type="checkbox"
      .checked=${live(checked)}
      ?disabled=${disabled}
      @change=${(/** @type {Event} */ event) => set(control(event).checked)}
    />
    <span>${label}</span>
  </label>`;
}

/** @param {keyof ReturnType<typeof selects>} key @param {Options} options @param {Change} change */
function select(key, options, change) {
  const { label, values } = selects()[key];
  return html`<label class="field">${label}
    <select @change=${(/** @type {Event} */ event) => change({ [key]: control(event).value })}>
      <option value="">${t("Automatic")}</option>
      ${values.map(
        ([value, name]) =>
          html`<option value=${value} ?selected=${options[key] === value}>${name}</option>`,
      )}
    </select>
  </label>`;
}

/** @param {Choice} choice @param {Options} options @param {Change} change */
function columns({ value, among }, options, change) {
  /** @type {string[]} */
  const chosen = Array.isArray(options.textColumn) ? options.textColumn : value;
  /** @param {string} name @param {boolean} on */
  const toggle = (name, on) =>
    change({ textColumn: among.filter((each) => (each === name ? on : chosen.includes(each))) });
  return html`<fieldset>
    <legend>${t("Columns in an entry's text")}</legend>
    <div class="columns">
      ${among.map((name) => {
        const on = chosen.includes(name);
        const isLast = on && chosen.length === 1;
        return checkbox(html`<bdi>${name}</bdi>`, on, (to) => toggle(name, to), isLast);
      })}
    </div>
    <p class="muted small">${t("The others stay with the entry, as its tags, date or details.")}</p>
  </fieldset>`;
}

/** What this file leaves to the person. @param {Choices} choices @param {Options} options @param {Change} change */
export function fileOptions(choices, options, change) {
  const switches = switchLabels().map(([key, label]) => {
    if (!choices[key]) return nothing;
    const on = typeof options[key] === "boolean" ? options[key] : choices[key].value;
    // With another first row, the columns have other names.
    const reset = key === "header" ? { textColumn: "" } : {};
    return checkbox(label, on, (to) => change({ [key]: to, ...reset }));
  });
  return html`${choices.textColumn ? columns(choices.textColumn, options, change) : nothing}
  ${choices.split ? select("split", options, change) : nothing} ${switches}`;
}

/**
 * For a file that was read wrongly, or not at all.
 * @param {Choices} choices @param {Options} options @param {Change} change
 * @param {string | null} [source] the name in use
 */
export function readingOptions(choices, options, change, source) {
  const sourceName = html`<label class="field">${t("Name of its source")}
    <input
      placeholder=${source ?? t("Automatic")}
      .value=${options.source ?? ""}
      @change=${(/** @type {Event} */ event) => change({ source: control(event).value })}
    />
  </label>`;
  const textColumn = html`<label class="field">${t("Text column")}
    <input
      placeholder=${t("Automatic")}
      .value=${options.textColumn ?? ""}
      @change=${(/** @type {Event} */ event) => change({ textColumn: control(event).value })}
    />
  </label>`;
  return html`<details ?open=${Boolean(choices.encoding)}>
    <summary>${t("How the file is read")}</summary>
    <div class="reading">
      ${select("dateOrder", options, change)} ${select("encoding", options, change)}
      ${choices.split ? nothing : select("split", options, change)}
      ${choices.textColumn ? nothing : textColumn} ${sourceName}
    </div>
  </details>`;
}

/** @param {import("./report.js").Report} report @param {Options} options @param {Change} change */
export function goneOptions({ gone, goneSample }, options, change) {
  if (!gone || options.replace) return nothing;
  const entries = count(
    gone,
    "entry of the earlier import is",
    "entries of the earlier import are",
  );
  return notice(
    "info",
    html`<div class="stack">
      <p>${t("{entries} no longer in the source.", { entries })}</p>
      ${sample(goneSample, t("Gone"))}
      ${checkbox(t("Move what is gone to the bin"), Boolean(options.binGone), (binGone) => change({ binGone }))}
    </div>`,
  );
}

/** @param {import("./report.js").Report} report @param {Options} options @param {Change} change */
export function mergeOptions(report, options, change) {
  /** @param {"replace" | "skipForgotten"} key @param {unknown} label */
  const option = (key, label) =>
    checkbox(label, Boolean(options[key]), (on) => change({ [key]: on }));
  const forgotten = html`<div class="stack">
    <p>
      ${t("{entries} forgotten here.", { entries: count(report.forgotten, "entry in this file was", "entries in this file were") })}
      ${options.skipForgotten ? "" : t("Importing brings back what was forgotten.")}
    </p>
    ${sample(report.forgottenSample, t("Forgotten here"))}
    ${option("skipForgotten", t("Leave them forgotten"))}
  </div>`;
  const namesSpaces = report.isBackup || (report.into?.length ?? 0) > 1;
  const scope = namesSpaces
    ? t("Entries in the file's spaces that the file lacks go to the bin.")
    : t("Entries in this space that the file lacks go to the bin.");
  return html`${report.forgotten ? notice("warning", forgotten) : nothing}
  ${option(
    "replace",
    html`${t("Replace instead of merging")}<br />
      <span class="muted small">${scope}</span>`,
  )}`;
}

export const optionStyles = css`
  .reading {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(140px, 1fr));
    gap: 10px;
    margin-top: 10px;
  }
  .columns {
    display: flex;
    flex-wrap: wrap;
    gap: 6px 18px;
    margin-block: 6px;
    overflow-wrap: anywhere;
  }
`;
