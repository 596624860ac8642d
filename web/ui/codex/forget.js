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
  const done = (/** @type {Consequences} */ result) => withConsequences(gone, result);
  return element.change("entries.forget", { ids }, done, "entries.unforget");
}

/**
 * Forgetting several entries asks first, since some may be out of sight.
 * @param {import("../base.js").WampElement} element
 * @param {string[]} ids
 * @param {() => Promise<unknown>} run
 */
export function askIfSeveral(element, ids, run) {
  if (ids.length === 1) return run();
  return element.ask({
    title: t("Forget {entries}?", { entries: count(ids.length) }),
    body: t("They are erased, with their history. You can undo that for ten seconds."),
    confirm: t("Forget"),
    danger: true,
    run,
  });
}

/** @typedef {{current_again?: string[], replaced_again?: string[]}} Consequences Texts of other entries. */

/** Says too which facts have become current, or have stopped being so. @param {string} done @param {Consequences} result */
export function withConsequences(done, { current_again = [], replaced_again = [] }) {
  const what = (/** @type {string[]} */ texts) =>
    texts.length === 1 ? quoted(texts[0]) : count(texts.length);
  return [
    done,
    current_again.length && t("Current again: {what}", { what: what(current_again) }),
    replaced_again.length && t("Replaced again: {what}", { what: what(replaced_again) }),
  ]
    .filter(Boolean)
    .join(". ");
}
