import { element, openDialog } from "./dialog.js";

/** @import * as Wamp from "../sdk.js" */

const POWERS = {
  read: "Read your memories",
  write: "Add memories, and replace those that it added",
};

/**
 * An app's own words, short enough that they cannot push the origin out of sight.
 * @type {(words: unknown, most: number, className?: string) => HTMLElement}
 */
function quoted(words, most, className = "") {
  const text = String(words);
  return element("bdi", { className }, text.length > most ? `${text.slice(0, most)}…` : text);
}

/**
 * @param {object} request
 * @param {string} request.origin From the browser, never from the app.
 * @param {Pick<Wamp.AppInfo, "appName" | "description">} request.app
 * @param {Wamp.Capability[]} request.capabilities
 * @param {string} request.note Whose memory this is, and how to take the answer back.
 * @param {(allow: HTMLButtonElement) => Node} [request.choices] Draws more to decide.
 */
export function askConsent({ origin, app, capabilities, note, choices }) {
  const words = element("blockquote", {}, quoted(app.appName, 100, "name"));
  if (app.description) words.append(quoted(app.description, 300));
  return askToAllow(`${origin} asks to use your memory`, "Deny", (allow) => [
    element("ul", {}, ...capabilities.map((each) => element("li", {}, POWERS[each]))),
    element("p", { className: "note" }, "In the site's own words:"),
    words,
    ...(choices ? [choices(allow)] : []),
    element("p", { className: "note" }, note),
  ]);
}

/**
 * Resolves to true on a real press of "Allow", and to false however else the dialog ends.
 * @param {string} title @param {string} refusal the other button's label
 * @param {(allow: HTMLButtonElement) => Node[]} body
 */
export async function askToAllow(title, refusal, body) {
  const allow = element("button", { className: "primary" }, "Allow");
  const buttons = [element("button", {}, refusal), allow];
  const dialog = openDialog({
    name: "wamp-consent",
    title,
    body: body(allow),
    buttons,
    modal: true,
  });
  let allowed = false;
  for (const button of buttons) {
    button.addEventListener("click", (event) => {
      if (!event.isTrusted) return;
      allowed = button === allow;
      dialog.close();
    });
  }
  await dialog.closed;
  return allowed;
}
