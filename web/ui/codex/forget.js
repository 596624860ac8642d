import { count } from "../format.js";
import { quoted } from "../markdown.js";
import { t } from "../words.js";

/**
 * Erases entries at once. The toast then holds the only copy, which goes when the toast does.
 * @param {import("../base.js").WampElement} element
 * @param {string[]} ids
 * @param {string} [text] the entry's, if it is one
 */
export function forget(element, ids, text) {
  const gone =
    ids.length === 1 && text
      ? t("Entry forgotten: {entry}", { entry: quoted(text) })
      : t("{entries} forgotten", { entries: count(ids.length) });
  /** @param {{current_again: string[]}} result the facts that these had replaced */
  function done({ current_again: texts }) {
    const what = texts.length === 1 ? quoted(texts[0]) : count(texts.length);
    return texts.length ? t("{gone}. Current again: {what}", { gone, what }) : gone;
  }
  return element.change("entries.forget", { ids }, done, "entries.unforget");
}
