// The service worker's way to the engine. It cannot start a worker, so an offscreen page does.

import { copyDecisions } from "./decisions.js";

/** @type {Promise<void> | undefined} */
let opening;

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
 * @returns {Promise<{result?: any, error?: {code: string, message: string}}>}
 */
export async function callEngine(method, params, options) {
  opening ??= openOffscreenPage().finally(() => {
    opening = undefined;
  });
  await opening;
  const message = { to: "offscreen", method, params, options };
  const { grants, ...reply } = await chrome.runtime.sendMessage(message);
  await copyDecisions(grants);
  return reply;
}
