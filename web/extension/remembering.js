// "Remember this" and "Remember this page", in the service worker.

import { codedError, describe } from "../shim/errors.js";
import { callEngine, inOpenSpace } from "./engine.js";
import { report } from "./toolbar.js";

/** @type {(selection: chrome.contextMenus.OnClickData, tab: chrome.tabs.Tab) => Promise<unknown>} */
export const rememberSelection = ({ selectionText: text, pageUrl: url }, tab) =>
  reported(tab, async () => callEngine("wamp.remember", { text, url }, await inOpenSpace()));

/** @param {chrome.tabs.Tab} tab */
export const rememberPage = (tab) =>
  reported(tab, async () => {
    if (tab.incognito) throw codedError("No page is kept from a private window.");
    if (!tab.url?.startsWith("http")) throw codedError("Only a web page can be remembered.");
    const page = await readPage({ tabId: tab.id ?? 0 });
    const { origin } = new URL(tab.url);
    return callEngine("sites.keep_page", { ...page, origin }, await inOpenSpace());
  });

/**
 * Readability enters a page only now.
 * @param {chrome.scripting.InjectionTarget} target
 * @returns {Promise<import("./reader.js").ReadPage>}
 */
export async function readPage(target) {
  await chrome.scripting.executeScript({ target, files: ["reader.js"] });
  const func = () => Reflect.get(globalThis, "readPage")();
  const [{ result }] = await chrome.scripting.executeScript({ target, func });
  if (!result) throw codedError("This page could not be read. Reload it and try again.");
  return result;
}

/** @param {chrome.tabs.Tab} tab @param {() => Promise<import("./engine.js").Reply>} work */
async function reported(tab, work) {
  const reply = await work().catch((thrown) => ({ error: describe(thrown) }));
  await report(tab, reply.error);
  return reply;
}
