// The content script. It carries a site's calls to the service worker, and adds nothing that
// says who is calling: the browser does that.

import { isForeignFrame, listen, send } from "./channel.js";
import { decisionFor } from "./decisions.js";
import { deliver } from "./deliver.js";

async function tellDecision() {
  const decision = isForeignFrame ? undefined : await decisionFor(origin).catch(() => undefined);
  send("decision", { decision });
}

listen("request", async ({ call, method, params }) => {
  const reply = await deliver("background", method, params);
  await tellDecision();
  send("reply", { call, ...reply });
});

// Only a change of its own is passed on: even an empty event would tell a site that the person
// had just decided about another.
chrome.storage.local.onChanged.addListener(({ grants }) => {
  const [before, after] = /** @type {any[]} */ ([grants?.oldValue, grants?.newValue]);
  if (JSON.stringify(before?.[origin]) !== JSON.stringify(after?.[origin])) tellDecision();
});
addEventListener("pageshow", ({ persisted }) => persisted && tellDecision());
// Not at once: page.js may be injected after this script.
setTimeout(tellDecision);
