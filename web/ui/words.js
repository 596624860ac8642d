// The interface's words, which a site may replace with `wampPy.setWords`. Each is named by its
// English text. The build lists them in words.json, so `t` and `count` must be given literals.
// The builder adds the texts of sync's forms, which come from Python.

/** @typedef {import("../sdk/wamp-py.js").Words} Words */

/** The names under which sites replace two words, and what they stand for otherwise. */
export const PLAIN = new Map([
  ["Codex", "Entries"],
  ["Scribe", "Chat"],
]);
const PLACE = /\{(\w+)\}/g;

/** @type {Map<string, Words[string]>} */
let replaced = new Map();

/** Every element that is in a document. @type {Set<import("./base.js").WampElement>} */
export const connected = new Set();

/** @param {Words} [words] */
export function useWords(words = {}) {
  replaced = new Map(Object.entries(words));
  for (const element of connected) element.requestUpdate();
}

/** The language of the words, as a BCP 47 tag. */
export function language() {
  try {
    return new Intl.Locale(replacement("lang") ?? "en").toString();
  } catch {
    return "en";
  }
}

/** @param {string} english */
function replacement(english) {
  const text = replaced.get(english);
  return typeof text === "string" && text !== english ? text : undefined;
}

/**
 * A text in the site's words, with `values` put in its `{places}`.
 * @param {string} english
 * @param {Record<string, string | number>} [values]
 */
export function t(english, values = {}) {
  const text = replacement(english) ?? PLAIN.get(english) ?? english;
  return text.replace(PLACE, (place, name) =>
    Object.hasOwn(values, name) ? `${values[name]}` : place,
  );
}

/**
 * Puts templates, such as a link, in the places that `t` left open.
 * @param {string} text
 * @param {Record<string, unknown>} parts
 */
export function filled(text, parts) {
  return text.split(PLACE).map((piece, index) => (index % 2 ? parts[piece] : piece));
}

/** The form of a noun that goes with a number. @param {number} number @param {string} one @param {string} many */
export function plural(number, one, many) {
  const forms = replaced.get(many);
  if (!forms || typeof forms !== "object") return t(number === 1 ? one : many);
  return forms[new Intl.PluralRules(language()).select(number)] ?? forms.other ?? many;
}
