import { callbackChannel } from "./channel.js";

/** @typedef {import("../base.js").Host} Host */

/**
 * A way to show MemCode's sign-in. The extension's Host has its own, as `oauth`.
 * @typedef {object} SignInWindow
 * @property {string} redirectUri
 * @property {(url: string) => Promise<string>} authorize Resolves to the callback's address.
 */

/**
 * Connects MemCode, and rejects when `signal` aborts. Call it straight from the click: a popup
 * that opens after an `await` is blocked.
 * @param {Host & {oauth?: SignInWindow}} host
 * @param {AbortSignal} signal
 */
export async function signIn(host, signal) {
  const cancelled = new Promise((_, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
  });
  const { redirectUri, authorize } = host.oauth ?? openPopup(host, signal);
  const begun = host.request("remote.begin", { redirect_uri: redirectUri });
  const { url } = await Promise.race([begun, cancelled]);
  const callback = await Promise.race([authorize(url), cancelled]);
  await host.request("remote.finish", { callback });
}

/** @param {Host} host @param {AbortSignal} signal Closes the popup. @returns {SignInWindow} */
function openPopup(host, signal) {
  const popup = window.open("", "_blank", "popup,width=520,height=720");
  if (!popup) throw new Error("The sign-in window was blocked. Allow pop-ups here and try again.");
  popup.opener = null;
  const channel = callbackChannel();
  signal.addEventListener("abort", () => {
    channel.close();
    popup.close();
  });
  return {
    redirectUri: new URL("oauth-callback.html", host.base).href,
    authorize: (url) =>
      new Promise((resolve, reject) => {
        if (popup.closed) return reject(new Error("The sign-in window was closed. Try again."));
        channel.onmessage = (event) => resolve(event.data);
        popup.location.href = url;
      }),
  };
}
