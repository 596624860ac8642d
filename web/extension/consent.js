// The consent window. No site can open, frame or script it.

import { askConsent } from "../sdk/dialogs/consent.js";
import { element } from "../sdk/dialogs/dialog.js";
import { describe } from "../shim/errors.js";
import { copyDecisions } from "./decisions.js";
import { extensionHost } from "./host.js";

// A site that opens this window between the two halves of a double click must not get the second.
const GLANCE_MS = 600;

const host = extensionHost();
const { origin, appName, description, capabilities } = JSON.parse(
  new URLSearchParams(location.search).get("question") ?? "{}",
);

/** @type {HTMLInputElement[]} */
const boxes = [];
const chosenSpaces = () => boxes.filter((box) => box.checked).map((box) => box.value);

/** @type {(list: HTMLElement, allow: HTMLButtonElement) => Promise<void>} */
async function listSpaces(list, allow) {
  const [{ spaces }, { grants }] = await Promise.all([
    host.request("spaces.show"),
    host.request("grants.list"),
    new Promise((resolve) => setTimeout(resolve, GLANCE_MS)),
  ]);
  const held = grants.find((/** @type {any} */ grant) => grant.origin === origin)?.spaces;
  const chosen = held?.length ? held : [host.space];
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

/** @param {HTMLButtonElement} allow */
function spaceChoices(allow) {
  const list = element("div", {}, element("p", { role: "status" }, "Opening your memory…"));
  allow.disabled = true;
  listSpaces(list, allow).catch((error) => {
    list.replaceChildren(element("p", { role: "alert" }, describe(error).message));
  });
  const legend = element("legend", {}, "In these spaces. What it adds goes into the first.");
  return element("fieldset", {}, legend, list);
}

async function ask() {
  const allowed = await askConsent({
    origin,
    app: { appName, description },
    capabilities,
    note: "Card numbers, keys and passwords are masked. You can take this back on the extension's page.",
    choices: spaceChoices,
  });
  if (allowed) {
    const spaces = chosenSpaces();
    await host.request("grants.allow", { origin, app: appName, capabilities, spaces });
    await copyDecisions(host.mirror("grants"));
  }
  close();
}

ask().catch((error) => {
  document.body.append(element("p", { role: "alert" }, `Not allowed: ${describe(error).message}`));
});
