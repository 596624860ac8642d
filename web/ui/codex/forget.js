import { count } from "../format.js";

/**
 * Erases entries at once. The toast then holds the only copy, which goes when the toast does.
 * @param {import("../base.js").WampElement} element
 * @param {string} method a route that erases and returns `{undo}`
 * @param {Record<string, unknown>} [params]
 */
export async function forget(element, method, params) {
  const { host, space } = element;
  const erased = await element.attempt(() => element.request(method, params));
  if (!erased) return false;
  const { length } = erased.undo;
  element.emit("wamp-toast", {
    text: length > 1 ? `${count(length)} forgotten` : "Entry forgotten",
    undo: length ? () => host.request("entries.unforget", erased, { space }) : undefined,
  });
  element.emit("wamp-changed");
  return true;
}
