// The content script. It carries a site's calls to the service worker, and adds nothing that
// says who is calling: the browser does that.

import { uniqueId } from "../shim/ids.js";
import { isForeignFrame, listen, send } from "./channel.js";
import { decisionFor } from "./decisions.js";

const MAX_ATTEMPTS = 3;
// The browser stops even a busy service worker after some minutes, and a person may take longer.
const HEALTHY_MS = 20e3;

async function tellDecision() {
  const decision = isForeignFrame ? undefined : await decisionFor(origin).catch(() => undefined);
  send("decision", { decision });
}

/**
 * A call keeps its id, so repeating it after the service worker stopped has no second effect.
 * @type {(method: unknown, params: unknown) => Promise<object>}
 */
async function deliver(method, params) {
  const message = { to: "background", id: uniqueId(), method, params };
  for (let failures = 0; failures < MAX_ATTEMPTS; ) {
    const started = Date.now();
    const reply = await Promise.resolve()
      .then(() => chrome.runtime.sendMessage(message))
      .catch(() => undefined);
    if (reply) return reply;
    if (Date.now() - started < HEALTHY_MS) failures += 1;
  }
  const advice = "It may have been updated or switched off: reload the page.";
  return { error: { code: "NOT_AVAILABLE", message: `The extension did not answer. ${advice}` } };
}

listen("request", async ({ call, method, params }) => {
  const reply = await deliver(method, params);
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
