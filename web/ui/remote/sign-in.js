import { callbackChannel } from "./channel.js";

/** @typedef {import("../base.js").Host} Host */

/**
 * A way to show MemCode's sign-in. The extension's Host has its own, as `oauth`.
 * @typedef {object} SignInWindow
 * @property {string} redirectUri
 * @property {(url: string) => Promise<string>} authorize Resolves to the callback's address.
 */

/**
 * The sign-in's window is open, seems to be gone, or has answered.
 * @typedef {"open" | "gone" | "answered"} Stage
 */

const WATCH_MS = 250;

/**
 * Connects MemCode, and rejects when `attempt` is aborted. Call it straight from the click: a popup
 * that opens after an `await` is blocked.
 * @param {Host & {oauth?: SignInWindow}} host
 * @param {AbortController} attempt
 * @param {(stage: Stage) => void} onStage
 */
export async function signIn(host, attempt, onStage) {
  const { signal } = attempt;
  const cancelled = new Promise((_, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
  });
  const { redirectUri, authorize } = host.oauth ?? openPopup(host, attempt, () => onStage("gone"));
  const begun = host.request("remote.begin", { redirect_uri: redirectUri });
  const { url } = await Promise.race([begun, cancelled]);
  const callback = await Promise.race([authorize(url), cancelled]);
  onStage("answered");
  await host.request("remote.finish", { callback });
}

/**
 * @param {Host} host
 * @param {AbortController} attempt Aborting it closes the popup.
 * @param {() => void} onGone
 * @returns {SignInWindow}
 */
function openPopup(host, attempt, onGone) {
  // The page that it returns to would be a CDN's, which shares no channel with this one.
  if (new URL(host.base).origin !== location.origin) {
    throw new Error(
      "This site loads its memory from another origin, where signing in cannot work.",
    );
  }
  const popup = window.open("", "_blank", "popup,width=520,height=720");
  if (!popup) throw new Error("The sign-in window was blocked. Allow pop-ups here and try again.");
  popup.opener = null;
  // A window that Cross-Origin-Opener-Policy has cut off also looks closed. So it counts as gone
  // only when the person is back here, and its answer is still awaited after that.
  const watch = setInterval(() => popup.closed && document.hasFocus() && onGone(), WATCH_MS);
  const channel = callbackChannel();
  // The engine keeps only the latest sign-in, so each one tells the earlier ones to give up.
  channel.postMessage(null);
  /** @type {Promise<string>} */
  const answered = new Promise((resolve) => {
    channel.onmessage = ({ data }) => {
      clearInterval(watch);
      if (data) resolve(data);
      else attempt.abort();
    };
  });
  attempt.signal.addEventListener("abort", () => {
    clearInterval(watch);
    channel.close();
    popup.close();
  });
  return {
    redirectUri: new URL("oauth-callback.html", host.base).href,
    async authorize(url) {
      if (popup.closed) throw new Error("MemCode's window was closed. Try again.");
      popup.location.href = url;
      return answered;
    },
  };
}
