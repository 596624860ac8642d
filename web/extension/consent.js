// The consent window. No site can open, frame or script it.

import { askConsent, askToAllow } from "../sdk/dialogs/consent.js";
import { element } from "../sdk/dialogs/dialog.js";
import { describe } from "../shim/errors.js";
import { copyDecisions, decisionsOf } from "./decisions.js";
import { extensionHost } from "./host.js";
import { chosenSpaces, spaceChoices } from "./spaces.js";

const NOTE =
  "Card numbers, keys and passwords are masked. You can take this back on the extension's page.";

const host = extensionHost();
const { origin, appName, description, capabilities, forAgents } = JSON.parse(
  new URLSearchParams(location.search).get("question") ?? "{}",
);

/** What the site asked for, if the person allows it. */
async function askForSite() {
  const allowed = await askConsent({
    origin,
    app: { appName, description },
    capabilities,
    note: NOTE,
    choices: (allow) => spaceChoices(host, origin, allow),
  });
  return allowed ? { app: appName, capabilities } : undefined;
}

/** The person asked for this one. No site can. */
async function askForAgents() {
  const writes = element("input", { type: "checkbox", checked: true });
  const warning = element("strong", {}, "This site's own scripts can call the same tools");
  const advice =
    ", and so can any that it loads from others. Allow this only on a site that you trust.";
  const allowed = await askToAllow(
    `Give assistants your memory on ${origin}?`,
    "Cancel",
    (allow) => [
      element(
        "p",
        {},
        "An assistant that works in this site's tabs gets tools to read your memory.",
      ),
      element("label", {}, writes, "It may also add, change and forget entries"),
      element("p", {}, warning, advice),
      spaceChoices(host, origin, allow),
      element("p", { className: "note" }, NOTE),
    ],
  );
  if (!allowed) return undefined;
  const tools = writes.checked ? "write" : "read";
  return { app: "Assistants' tools", capabilities: [...new Set(["read", tools])], tools };
}

async function ask() {
  const decision = await (forAgents ? askForAgents() : askForSite());
  if (decision) {
    await host.request("grants.allow", { origin, ...decision, spaces: chosenSpaces() });
    await copyDecisions(decisionsOf(host));
  }
  close();
}

ask().catch((error) => {
  document.body.append(element("p", { role: "alert" }, `Not allowed: ${describe(error).message}`));
});
