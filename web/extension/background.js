// The service worker: the one door between sites and the engine. It may be stopped at any time,
// so it keeps nothing in memory that it cannot do without.

import { describe } from "../shim/errors.js";
import { askPerson, settleQuestion } from "./asking.js";
import { decisionFor } from "./decisions.js";
import { callEngine } from "./engine.js";
import { pickSite } from "./picking.js";

const REMEMBER = "remember";
const PICK = "pick";
const BADGE_MS = 3000;

/** @type {Promise<string> | undefined} */
let browserSession;

/** Tab numbers are used again after a restart, and a new tab must not inherit an old one's. */
async function tabName(/** @type {number | undefined} */ tabId) {
  browserSession ??= chrome.storage.session.get("session").then(async (stored) => {
    const session = String(stored.session ?? crypto.randomUUID());
    await chrome.storage.session.set({ session });
    return session;
  });
  return `${await browserSession}:${tabId}`;
}

const refusal = (/** @type {string} */ message) => ({
  error: { code: "PERMISSION_DENIED", message },
});

/**
 * @param {{id: string, method: string, params: unknown}} message
 * @param {chrome.runtime.MessageSender} sender The only word on who is calling.
 */
async function serveSite({ id, method, params }, { origin = "null", tab, frameId }) {
  const isSite = /^https?:/.test(origin);
  if (!isSite || (frameId !== 0 && origin !== new URL(tab?.url || "about:blank").origin)) {
    return refusal("A frame inside another site's page cannot use this memory.");
  }
  if (method === "consent") {
    await askPerson(origin, params);
    return { result: {} };
  }
  const decision = await decisionFor(origin);
  if (!decision?.read && !decision?.write) return refusal(`${origin} has not been allowed.`);
  return callEngine(method, params, { id, origin, tab: await tabName(tab?.id) });
}

/** @param {chrome.contextMenus.OnClickData} selection */
async function remember({ selectionText: text, pageUrl: url }) {
  const { space } = /** @type {{space?: string}} */ (await chrome.storage.local.get("space"));
  const { error } = await callEngine("wamp.remember", { text, url }, { space }).catch((thrown) => ({
    error: describe(thrown),
  }));
  await chrome.action.setBadgeBackgroundColor({ color: error ? "#b02e23" : "#17665a" });
  await chrome.action.setTitle({ title: error ? `Not remembered: ${error.message}` : "" });
  await chrome.action.setBadgeText({ text: error ? "!" : "✓" });
  if (!error) setTimeout(() => chrome.action.setBadgeText({ text: "" }), BADGE_MS);
}

chrome.runtime.onMessage.addListener((message, sender, respond) => {
  if (message.to !== "background") return false;
  serveSite(message, sender).then(respond, (error) => respond({ error: describe(error) }));
  return true;
});
chrome.tabs.onRemoved.addListener(settleQuestion);
chrome.action.onClicked.addListener(() => chrome.runtime.openOptionsPage());
chrome.contextMenus.onClicked.addListener((click, tab) => {
  if (click.menuItemId === REMEMBER) return remember(click);
  // On one of the browser's own pages there is no site, and the extension's page can take one.
  return pickSite(tab?.url ?? "").catch(() => chrome.runtime.openOptionsPage());
});
chrome.runtime.onInstalled.addListener(async () => {
  await chrome.contextMenus.removeAll();
  chrome.contextMenus.create({ id: REMEMBER, title: "Remember this", contexts: ["selection"] });
  chrome.contextMenus.create({
    id: PICK,
    title: "Give agents my memory on this site…",
    contexts: ["action"],
  });
});
