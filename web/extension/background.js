// The service worker: the one door between sites and the engine. It may be stopped at any time,
// so it keeps nothing in memory that it cannot do without.

import { describe } from "../shim/errors.js";
import { askPerson, settleQuestion } from "./asking.js";
import { decisionFor, watchStates } from "./decisions.js";
import { callEngine } from "./engine.js";
import { pickSite } from "./picking.js";
import { rememberPage, rememberSelection } from "./remembering.js";
import { followPicks, serveOwnScript } from "./sites.js";

const REMEMBER = "remember";
const REMEMBER_PAGE = "remember-page";
const PICK = "pick";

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

/** @param {chrome.contextMenus.OnClickData} click @param {chrome.tabs.Tab | undefined} tab */
function onMenu(click, tab) {
  if (tab && click.menuItemId === REMEMBER) return rememberSelection(click, tab);
  if (tab && click.menuItemId === REMEMBER_PAGE) return rememberPage(tab);
  // On one of the browser's own pages there is no site, and the extension's page can take one.
  return pickSite(tab?.url ?? "").catch(() => chrome.runtime.openOptionsPage());
}

chrome.runtime.onMessage.addListener((message, sender, respond) => {
  const serve = message.to === "background" ? serveSite : message.to === "sites" && serveOwnScript;
  if (!serve) return false;
  serve(message, sender).then(respond, (error) => respond({ error: describe(error) }));
  return true;
});
chrome.tabs.onRemoved.addListener(settleQuestion);
chrome.contextMenus.onClicked.addListener(onMenu);
chrome.commands.onCommand.addListener((command, tab) => {
  if (tab && command === REMEMBER_PAGE) rememberPage(tab);
  // On a site that is not picked, nothing listens.
  else chrome.tabs.sendMessage(tab?.id ?? 0, { command }).catch(() => {});
});
watchStates(followPicks);
chrome.runtime.onInstalled.addListener(async () => {
  followPicks(); // An update takes away the scripts that were registered.
  await chrome.contextMenus.removeAll();
  chrome.contextMenus.create({ id: REMEMBER, title: "Remember this", contexts: ["selection"] });
  chrome.contextMenus.create({
    id: REMEMBER_PAGE,
    title: "Remember this page",
    documentUrlPatterns: ["http://*/*", "https://*/*"],
  });
  chrome.contextMenus.create({
    id: PICK,
    title: "Give assistants my memory on this site…",
    contexts: ["action"],
  });
});
