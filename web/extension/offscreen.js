import { describe } from "../shim/errors.js";
import { createHost } from "../shim/host.js";
import { decisionsOf } from "./decisions.js";

// Python and the model hold hundreds of megabytes, which a person who is done should get back.
const IDLE_MS = 5 * 60e3;

const host = createHost({ base: `${location.origin}/` });
let running = 0;
let idleTimer = 0;

/** @param {{method: string, params: object, options?: object}} message */
async function answer({ method, params, options }) {
  running += 1;
  clearTimeout(idleTimer);
  const reply = await host.request(method, params, options).then(
    (result) => ({ result }),
    (error) => ({ error: describe(error) }),
  );
  running -= 1;
  if (!running) idleTimer = window.setTimeout(close, IDLE_MS);
  return { ...reply, decisions: decisionsOf(host) };
}

chrome.runtime.onMessage.addListener((message, sender, respond) => {
  // Content scripts' messages arrive here too, and must go through the service worker.
  const isServiceWorker = !sender.tab && sender.url === chrome.runtime.getURL("background.js");
  if (message.to !== "offscreen" || !isServiceWorker) return false;
  answer(message).then(respond);
  return true;
});
