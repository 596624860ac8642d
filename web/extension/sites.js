// The service worker's part on picked sites: where their script runs, and what it may ask for.

import { pickedSites, stateOf } from "./decisions.js";
import { callEngine, inOpenSpace } from "./engine.js";
import { readPage, rememberPage } from "./remembering.js";
import { report, showState } from "./toolbar.js";

/** @typedef {{id: string, method: string, params: any}} Message */

const SCRIPT = { id: "site", js: ["site.js"] };
/** What the script on a site may call, and what has to be switched on for that. */
const NEEDS = new Map([
  ["sites.sent", "messages"],
  ["sites.moved", "messages"],
  ["sites.visited", "pages"],
]);

/**
 * @param {Message} message
 * @param {chrome.runtime.MessageSender} sender The only word on who is calling.
 * @returns {Promise<import("./engine.js").Reply>}
 */
export async function serveOwnScript({ id, method, params }, sender) {
  const { origin = "null", tab, frameId, documentId = "" } = sender;
  if (origin === location.origin) {
    if (method === "remember_page") return rememberPage(await chrome.tabs.get(params.tab));
    return callEngine(method, params, { id, ...(await inOpenSpace()) });
  }
  if (!tab?.id || tab.incognito || frameId !== 0) return {};
  if (method === "arrived") return showState(tab).then(() => ({}));
  const { keeping } = await stateOf(origin);
  if (!keeping.some((feature) => feature === NEEDS.get(method))) return {};
  const target = { tabId: tab.id, documentIds: [documentId] };
  const page = method === "sites.visited" ? await readPage(target) : undefined;
  if (page?.asksForPassword) return {};
  const reply = await callEngine(method, { ...params, ...page, origin }, { id });
  if (reply.error && reply.error.code !== "PERMISSION_DENIED") await report(tab, reply.error);
  return reply;
}

/** A site that is not picked gets no script. Its open tabs get one as soon as it is. */
export const followPicks = () =>
  navigator.locks.request("picks", registerScript).catch(reportError);

async function registerScript() {
  const matches = Object.keys(await pickedSites()).map(patternOf);
  const [registered] = await chrome.scripting.getRegisteredContentScripts();
  if (matches.length) {
    const change = registered ? "updateContentScripts" : "registerContentScripts";
    await chrome.scripting[change]([{ ...SCRIPT, matches, runAt: "document_start" }]);
    for (const tab of await chrome.tabs.query({ url: matches })) inject(tab);
  } else if (registered) {
    await chrome.scripting.unregisterContentScripts();
  }
  await Promise.all((await chrome.tabs.query({})).map(showState));
}

/** Not awaited, since a frozen tab answers only when it wakes. @param {chrome.tabs.Tab} tab */
function inject({ id: tabId = 0 }) {
  const injection = { target: { tabId }, files: SCRIPT.js, injectImmediately: true };
  chrome.scripting.executeScript(injection).catch(() => {}); // It shows an error, or has closed.
}

/** Without a port, a pattern would match every port. @param {string} origin */
function patternOf(origin) {
  const { protocol, hostname, port } = new URL(origin);
  return `${protocol}//${hostname}:${port || (protocol === "https:" ? 443 : 80)}/*`;
}
