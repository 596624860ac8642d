import { html, nothing } from "lit";
import { icon } from "./icons.js";
import { plural, t } from "./words.js";

const MINUTE = 60_000;
const DAY = 86_400_000;

/**
 * Making a formatter costs far more than using one, so it is made once, in a task of its own.
 * @param {() => {format: (value: any) => string}} make
 */
function formatter(make) {
  /** @type {ReturnType<typeof make> | undefined} */
  let made;
  /** @param {Date | number} value */
  const format = (value) => {
    made ??= make();
    return made.format(value);
  };
  setTimeout(() => format(0));
  return format;
}

const figures = formatter(() => new Intl.NumberFormat());

/** "1 entry", "1,200 entries". @param {number} number */
export function count(number, one = "entry", many = "entries") {
  return `${figures(number)} ${plural(number, one, many)}`;
}

/** A number beside a control's name, and no part of that name. @param {number | undefined} number */
export function amount(number) {
  if (!number) return nothing;
  return html`<span class="amount" aria-hidden="true">${figures(number)}</span>`;
}

/** @param {number} bytes */
export function size(bytes) {
  const units = ["kB", "MB", "GB"];
  const power = Math.max(1, Math.min(units.length, Math.floor(Math.log10(bytes) / 3)));
  const amount = bytes / 1000 ** power;
  return `${amount.toFixed(amount < 10 && power > 1 ? 1 : 0)} ${units[power - 1]}`;
}

/** @param {Intl.DateTimeFormatOptions} options @returns {(date: Date | number) => string} */
export function dateFormat(options) {
  return formatter(() => new Intl.DateTimeFormat(undefined, options));
}

const clockTime = dateFormat({ timeStyle: "short" });
const shortDate = dateFormat({ dateStyle: "medium" });
const fullDate = dateFormat({ dateStyle: "full", timeStyle: "medium" });
const shortDay = dateFormat({ dateStyle: "medium", timeZone: "UTC" });
const fullDay = dateFormat({ dateStyle: "full", timeZone: "UTC" });

/** @param {Date} date */
function friendly(date) {
  const now = Date.now();
  const day = date.toDateString();
  if (Math.abs(now - date.getTime()) < MINUTE) return t("Just now");
  if (day === new Date(now).toDateString()) return t("Today, {time}", { time: clockTime(date) });
  if (day === new Date(now - DAY).toDateString())
    return t("Yesterday, {time}", { time: clockTime(date) });
  return shortDate(date);
}

/** @param {number} milliseconds */
export function when(milliseconds) {
  const date = new Date(milliseconds);
  if (Number.isNaN(date.getTime())) return html`<span>${t("Undated")}</span>`;
  // Midnight UTC stands for a day with no time, which is the same day in every time zone.
  if (milliseconds % DAY === 0) {
    const [day] = date.toISOString().split("T");
    return html`<time datetime=${day} title=${fullDay(date)}>${shortDay(date)}</time>`;
  }
  return html`<time datetime=${date.toISOString()} title=${fullDate(date)}
    >${friendly(date)}</time
  >`;
}

/** The day that `when` shows, as a date field takes it. @param {number} milliseconds */
export function dayOf(milliseconds) {
  const offset = milliseconds % DAY ? new Date(milliseconds).getTimezoneOffset() * MINUTE : 0;
  return new Date(milliseconds - offset).toJSON()?.slice(0, 10) ?? "";
}

/** @param {string} author @returns {[name: string, icon: import("./icons.js").IconName]} */
function describeAuthor(author) {
  if (author === "person") return [t("You"), "person"];
  if (author === "tool") return [t("Assistant"), "spark"];
  if (author === "site_tool") return [t("This site's assistant"), "spark"];
  if (author === "scribe") return [t("Scribe"), "chat"];
  if (author === "import") return [t("Import"), "file"];
  if (author === "page") return [t("Web page"), "file"];
  if (author === "elsewhere") return [t("Another device"), "transfer"];
  if (author === "site") return [t("This site's code"), "code"];
  if (author.startsWith("client:"))
    return [t("Assistant: {name}", { name: author.slice(7) }), "spark"];
  return [author.startsWith("app:") ? t("App: {name}", { name: author.slice(4) }) : author, "app"];
}

/**
 * Who wrote or read something. An app names itself, so it is always marked as one.
 * @param {string} author
 * @param {string} [client] an MCP client, which names itself too
 */
export function byline(author, client) {
  const [name, symbol] = describeAuthor(author);
  return html`<span>${icon(symbol)} <bdi>${client ? t("Assistant: {name}", { name: client }) : name}</bdi></span>`;
}

/** Who wrote an entry's present wording. @param {{author: string, editor?: string, client?: string}} entry */
export const writer = ({ author, editor = author, client }) => byline(editor, client);

/** @param {string[]} tags */
export const hashTags = (tags) => tags.map((tag) => html`<span>#${tag}</span>`);

/** "led_by" as "led by". @param {string} type */
export function relationName(type) {
  return type.replaceAll("_", " ").toLowerCase();
}

/** The start of a text, on one line. @param {string} text @param {number} length */
export function opening(text, length) {
  const characters = [...text.replace(/\s+/g, " ").trim()];
  if (characters.length <= length) return characters.join("");
  return `${characters
    .slice(0, length)
    .join("")
    .replace(/[\s,.;:]+\S{0,8}$/, "")}…`;
}
