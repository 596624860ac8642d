// The service worker's way to the engine. It cannot start a worker, so an offscreen page does.

import { copyDecisions } from "./decisions.js";

/** @typedef {{result?: any, error?: {code: string, message: string}}} Reply */

async function openOffscreenPage() {
  if (await chrome.offscreen.hasDocument()) return;
  await chrome.offscreen.createDocument({
    url: "offscreen.html",
    reasons: ["WORKERS"],
    justification: "The memory engine runs in a worker.",
  });
}

/**
 * @param {string} method
 * @param {unknown} params
 * @param {import("../shim/host.js").RequestOptions} [options]
 * @returns {Promise<Reply>}
 */
export async function callEngine(method, params, options) {
  await navigator.locks.request("offscreen", openOffscreenPage);
  const message = { to: "offscreen", method, params, options };
  const { decisions, ...reply } = await chrome.runtime.sendMessage(message);
  await copyDecisions(decisions);
  return reply;
}

/** As options for a call: the space that the extension's page last had open. */
export const inOpenSpace = () =>
  /** @type {Promise<{space?: string}>} */ (chrome.storage.local.get("space"));
