// The window in which the person lets an extension or a codex page pair. Any page can open it.

import { element, openDialog } from "../sdk/dialogs/dialog.js";
import { describe } from "../shim/errors.js";

// A page that opens this window between the two halves of a double click must not get the second.
const GLANCE_MS = 1000;

/** @param {string} title @param {string} text */
function say(title, text) {
  const note = element("main", { className: "unstarted" }, element("h1", {}, title));
  note.append(element("p", { role: "status" }, text));
  note.style.animation = "none";
  document.body.replaceChildren(note);
}

/** @returns {Promise<string>} The origin of the page that opened this window, from the browser. */
function asker() {
  return new Promise((resolve) => {
    addEventListener("message", ({ source, origin, data }) => {
      if (source === opener && data === "wamp-py:pair") resolve(origin);
    });
  });
}

/** @param {string} origin */
async function askPerson(origin) {
  const isSite = origin.startsWith("http");
  const cancel = element("button", {}, "Cancel");
  const pair = element("button", { className: "primary", disabled: true }, "Pair");
  const powers = "could then read, change and erase all of your memory, in every space.";
  const dialog = openDialog({
    name: "wamp-pair",
    title: isSite ? `Pair ${origin} with your memory?` : "Pair this extension with your memory?",
    body: [
      ...(isSite ? [] : [element("blockquote", {}, origin)]),
      element("p", {}, element("strong", {}, `${isSite ? "That site's scripts" : "It"} ${powers}`)),
      element("p", {}, "Go on only if you have just pressed “Pair with the hub” there."),
      element("p", { className: "note" }, "You can revoke this under Sync on the hub's page."),
    ],
    buttons: [cancel, pair],
    modal: true,
  });

  let glance = 0;
  const waitAGlance = () => {
    pair.disabled = true;
    clearTimeout(glance);
    glance = window.setTimeout(() => {
      pair.disabled = false;
    }, GLANCE_MS);
  };
  waitAGlance();
  addEventListener("focus", waitAGlance); // The opener can hide this window and bring it back.

  let agreed = false;
  cancel.onclick = dialog.close;
  pair.onclick = () => {
    agreed = true;
    dialog.close();
  };
  await dialog.closed;
  return agreed;
}

/** @param {import("../shim/host.js").Host} host */
export async function offerPairing(host) {
  try {
    say("Pairing", "Start from Sync in the extension or on a codex page.");
    await host.request("hub.show");
    const origin = await asker();
    document.body.replaceChildren();
    if (!(await askPerson(origin))) return close();
    say("Pairing…", "The hub is preparing your entries.");
    const { link } = await host.request("hub.pair", { origin });
    opener?.postMessage({ link }, origin);
    say("Paired", "Close this window, and press Join where you started.");
  } catch (error) {
    say("Nothing was paired", describe(error).message);
    // Opening the hub's address in another tab of this browser brings the token.
    addEventListener("storage", ({ key }) => key?.endsWith(":token") && location.reload());
  }
}
