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
  const done =
    ids.length === 1 && text
      ? t("Entry forgotten: {entry}", { entry: quoted(text) })
      : t("{entries} forgotten", { entries: count(ids.length) });
  return element.change("entries.forget", { ids }, done, "entries.unforget");
}
