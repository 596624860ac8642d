// What the toolbar button says about each tab.

import { stateOf } from "./decisions.js";

const [GREEN, GREY, RED] = ["#17665a", "#5f6368", "#b02e23"];
const DONE_MS = 3000;

/** @param {chrome.tabs.Tab} tab */
export async function showState(tab) {
  const isOrdinary = !tab.incognito && URL.canParse(tab.url ?? "");
  const { on, keeping, paused } = await stateOf(isOrdinary ? new URL(tab.url ?? "").origin : "");
  const kept = keeping.map((each) => (each === "pages" ? "the pages you read" : "what you write"));
  if (kept.length) return show(tab, "on", GREEN, `Remembering ${kept.join(" and ")} here`);
  if (paused && on.some((each) => each !== "picker")) return show(tab, "off", GREY, "Paused");
  return show(tab, "", GREY, "");
}

/**
 * Says how remembering something went. A failure stays until the tab moves on.
 * @param {chrome.tabs.Tab} tab
 * @param {{message: string}} [error]
 */
export async function report(tab, error) {
  if (error) return show(tab, "!", RED, `Not remembered: ${error.message}`);
  await show(tab, "✓", GREEN, "Remembered");
  setTimeout(() => chrome.tabs.get(tab.id ?? 0).then(showState, () => {}), DONE_MS);
}

/** @type {(tab: chrome.tabs.Tab, text: string, color: string, title: string) => Promise<void>} */
async function show({ id: tabId }, text, color, title) {
  // These fail only if the tab has closed meanwhile.
  await Promise.allSettled([
    chrome.action.setBadgeBackgroundColor({ tabId, color }),
    chrome.action.setTitle({ tabId, title: title || chrome.runtime.getManifest().name }),
    chrome.action.setBadgeText({ tabId, text }),
  ]);
}
