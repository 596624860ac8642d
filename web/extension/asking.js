// Opens the consent window, and tells when it has been answered. What is under way is kept in
// session storage, since the service worker may be stopped while the person reads.

import { decisionFor } from "./decisions.js";
import { callEngine } from "./engine.js";
import { openConsent } from "./picking.js";

/** @import { Capability } from "../sdk/sdk.js" */
/** @typedef {{origin: string, appName: string, capabilities: Capability[], tab?: number}} Question */

/** @type {Capability[]} */
const CAPABILITIES = ["read", "write"];
const MAX_WORDS_CHARACTERS = 500;
const keyOf = (/** @type {string} */ origin) => `asking:${origin}`;

/** One step at a time, so that a burst of requests opens one window. */
const inTurn = (/** @type {() => Promise<unknown>} */ step) =>
  navigator.locks.request("asking", step);

const isAsking = async (/** @type {string} */ origin) =>
  keyOf(origin) in (await chrome.storage.session.get(keyOf(origin)));

/**
 * Resolves once the person has answered, or at once if there is nothing to ask.
 * @param {string} origin
 * @param {any} params As the site sent them.
 */
export async function askPerson(origin, params) {
  await inTurn(() => openWindow(origin, params));
  await new Promise((resolve) => {
    async function check() {
      if (await isAsking(origin)) return;
      chrome.storage.session.onChanged.removeListener(check);
      resolve(undefined);
    }
    chrome.storage.session.onChanged.addListener(check);
    check();
  });
}

/** @type {(origin: string, params: any) => Promise<void>} */
async function openWindow(origin, params) {
  const decision = await decisionFor(origin);
  const wanted = Array.isArray(params?.capabilities) ? params.capabilities : [];
  const capabilities = CAPABILITIES.filter((each) => wanted.includes(each) && !decision?.[each]);
  const isQuiet = (decision?.quietUntil ?? 0) > Date.now();
  if (!capabilities.length || isQuiet || (await isAsking(origin))) return;

  const [appName, description] = [params.appName, params.description].map((words) =>
    typeof words === "string" ? words.trim().slice(0, MAX_WORDS_CHARACTERS) : "",
  );
  const question = { origin, appName: appName || origin, capabilities };
  const opened = await openConsent({ ...question, description });
  await chrome.storage.session.set({ [keyOf(origin)]: { ...question, tab: opened?.tabs?.[0].id } });
}

/**
 * The window records an "Allow" itself. Any other way of closing it is a denial.
 * @param {number} closedTab
 */
export const settleQuestion = (closedTab) =>
  inTurn(async () => {
    const stored = /** @type {Question[]} */ (Object.values(await chrome.storage.session.get()));
    const question = stored.find(({ tab }) => tab === closedTab);
    if (!question) return;
    const { origin, appName, capabilities } = question;
    try {
      const decision = await decisionFor(origin);
      if (capabilities.every((capability) => decision?.[capability])) return;
      await callEngine("grants.deny", { origin, app: appName });
    } finally {
      await chrome.storage.session.remove(keyOf(origin));
    }
  });
