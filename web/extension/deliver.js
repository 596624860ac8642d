// The way to the service worker, from a content script or from one of the extension's small pages.

import { codedError } from "../shim/errors.js";
import { uniqueId } from "../shim/ids.js";

const MAX_ATTEMPTS = 3;
// The browser stops even a busy service worker after some minutes, and a person may take longer.
const HEALTHY_MS = 20e3;

/**
 * A call keeps its id, so repeating it after the service worker stopped has no second effect.
 * @param {"background" | "sites"} to The first takes a site's own calls, the second only ours.
 * @param {unknown} method
 * @param {unknown} params
 * @returns {Promise<import("./engine.js").Reply>}
 */
export async function deliver(to, method, params) {
  const message = { to, id: uniqueId(), method, params };
  for (let failures = 0; failures < MAX_ATTEMPTS; ) {
    const started = Date.now();
    const reply = await (async () => chrome.runtime.sendMessage(message))().catch(() => undefined);
    if (reply) return reply;
    if (Date.now() - started < HEALTHY_MS) failures += 1;
  }
  const advice = "It may have been updated or switched off: reload the page.";
  return { error: { code: "NOT_AVAILABLE", message: `The extension did not answer. ${advice}` } };
}

/** For the extension's own pages. @type {(method: string, params?: object) => Promise<any>} */
export async function request(method, params) {
  const { result, error } = await deliver("sites", method, params);
  if (error) throw codedError(error.message, error.code);
  return result;
}
