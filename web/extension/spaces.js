// The choice of spaces in a consent window.

import { element } from "../sdk/dialogs/dialog.js";
import { describe } from "../shim/errors.js";

// A site that opens this window between the two halves of a double click must not get the second.
const GLANCE_MS = 600;
/** These hold what is kept from other sites, so only the person's own tick grants one. */
const CAPTURE_SPACES = ["wamp-py-chats", "wamp-py-browsing"];

/** @type {HTMLInputElement[]} */
const boxes = [];

export const chosenSpaces = () => boxes.filter((box) => box.checked).map((box) => box.value);

/**
 * @param {import("../shim/host.js").Host} host
 * @param {string} origin
 * @param {HTMLButtonElement} allow It is enabled once a space is chosen.
 */
export function spaceChoices(host, origin, allow) {
  const list = element("div", {}, element("p", { role: "status" }, "Opening your memory…"));

  async function listSpaces() {
    const [{ spaces }, { grants }] = await Promise.all([
      host.request("spaces.show"),
      host.request("grants.list"),
      new Promise((resolve) => setTimeout(resolve, GLANCE_MS)),
    ]);
    const held = grants.find((/** @type {any} */ grant) => grant.origin === origin)?.spaces;
    const usual = CAPTURE_SPACES.includes(host.space) ? "default" : host.space;
    const chosen = held?.length ? held : [usual];
    const labels = spaces.map((/** @type {{id: string, name: string}} */ { id, name }) => {
      const box = element("input", { type: "checkbox", value: id, checked: chosen.includes(id) });
      boxes.push(box);
      return element("label", {}, box, name);
    });
    list.replaceChildren(...labels);
    const update = () => {
      allow.disabled = !chosenSpaces().length;
    };
    list.addEventListener("change", update);
    update();
  }

  allow.disabled = true;
  listSpaces().catch((error) => {
    list.replaceChildren(element("p", { role: "alert" }, describe(error).message));
  });
  const legend = element("legend", {}, "In these spaces. What it adds goes into the first.");
  return element("fieldset", {}, legend, list);
}
