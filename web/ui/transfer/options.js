import { css, html, nothing } from "lit";
import { choice, notice, valued } from "../base.js";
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

/** The two answers to a date that can be read both ways. @param {Change} change */
export function dateQuestion(change) {
  return dateOrders().map(
    ([dateOrder, name]) => html`<button @click=${() => change({ dateOrder })}>${name}</button>`,
  );
}

/** @param {keyof ReturnType<typeof selects>} key @param {Options} options @param {Change} change */
function select(key, options, change) {
  const { label, values } = selects()[key];
  return html`<label class="field">${label}
    <select @change=${valued((value) => change({ [key]: value }))}>
      <option value="">${t("Automatic")}</option>
      ${values.map(
        ([value, name]) =>
          html`<option value=${value} ?selected=${options[key] === value}>${name}</option>`,
      )}
    </select>
  </label>`;
}

/** @param {Choice} found @param {Options} options @param {Change} change */
function columns({ value, among }, options, change) {
  /** @type {string[]} */
  const chosen = Array.isArray(options.textColumn) ? options.textColumn : value;
  /** @param {string} name @param {boolean} on */
  const toggle = (name, on) =>
    change({ textColumn: among.filter((each) => (each === name ? on : chosen.includes(each))) });
  return html`<fieldset>
    <legend>${t("Columns in an entry's text")}</legend>
    <div class="row columns">
      ${among.map((name) => {
        const checked = chosen.includes(name);
        const disabled = checked && chosen.length === 1;
        return choice(html`<bdi>${name}</bdi>`, {
          checked,
          disabled,
          set: (on) => toggle(name, on),
        });
      })}
    </div>
    <p class="muted small">${t("The others stay with the entry, as its tags, date or details.")}</p>
  </fieldset>`;
}

/** What this file leaves to the person. @param {Choices} choices @param {Options} options @param {Change} change */
export function fileOptions(choices, options, change) {
  const switches = switchLabels().map(([key, label]) => {
    if (!choices[key]) return nothing;
    const checked = typeof options[key] === "boolean" ? options[key] : choices[key].value;
    // With another first row, the columns have other names.
    const reset = key === "header" ? { textColumn: "" } : {};
    return choice(label, { checked, set: (on) => change({ [key]: on, ...reset }) });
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
  /** @param {"source" | "textColumn"} key @param {string} label @param {string | null} [inUse] */
  const field = (key, label, inUse) => html`<label class="field">${label}
    <input placeholder=${inUse ?? t("Automatic")} .value=${options[key] ?? ""} @change=${valued((value) => change({ [key]: value }))} />
  </label>`;
  return html`<details ?open=${Boolean(choices.encoding)}>
    <summary>${t("How the file is read")}</summary>
    <div class="reading">
      ${select("dateOrder", options, change)} ${select("encoding", options, change)}
      ${choices.split ? nothing : select("split", options, change)}
      ${choices.textColumn ? nothing : field("textColumn", t("Text column"))}
      ${field("source", t("Name of its source"), source)}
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
      ${choice(t("Move what is gone to the bin"), { checked: options.binGone, set: (binGone) => change({ binGone }) })}
    </div>`,
  );
}

/** @param {import("./report.js").Report} report @param {Options} options @param {Change} change */
export function mergeOptions(report, options, change) {
  /** @param {"replace" | "skipForgotten"} key @param {string} label @param {string} [hint] */
  const option = (key, label, hint) =>
    choice(label, { hint, checked: options[key], set: (on) => change({ [key]: on }) });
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
  ${option("replace", t("Replace instead of merging"), scope)}`;
}

export const optionStyles = css`
  .reading {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(140px, 1fr));
    gap: 10px;
    margin-top: 10px;
  }
  .columns {
    gap: 6px 18px;
    margin-block: 6px;
  }
`;
