import { Remembered } from "../../shim/remembered.js";
import { element, openDialog } from "./dialog.js";

/** @import * as Wamp from "../sdk.js" */

const thisTab = new Remembered("sessionStorage", "wamp-py.install-prompt.");

/** @type {ReturnType<typeof openDialog> | undefined} */
let showing;

/** @type {(options: Wamp.InstallPromptOptions) => Node[]} */
function suggestions({ provider, providers, showAlternatives = true }) {
  const info = window.agentMemory?.getInstallationInfo();
  const offers = (info?.recommendedProviders ?? [])
    .filter(({ providerId }) => !providers || providers.includes(providerId))
    .map(({ providerName, storeUrl }) => ({ name: providerName, storeUrl }));
  const links = [...(provider ? [provider] : []), ...offers]
    .filter(({ storeUrl }) => /^https?:\/\//i.test(storeUrl))
    .map(({ name, storeUrl }) => element("a", { href: storeUrl, target: "_blank" }, name));
  const items = [...links, ...((showAlternatives && info?.alternativeOptions) || [])];
  return items.length ? [element("ul", {}, ...items.map((item) => element("li", {}, item)))] : [];
}

/** @type {typeof Wamp.showInstallPrompt} */
export function showInstallPrompt(options = {}) {
  if (showing) return;
  const {
    title = "Let this site remember you",
    message = "Install a browser extension that provides agent memory (WAMP). You decide what each site may see.",
    theme = "auto",
    position = "bottom",
    showCloseButton = true,
    autoHideDelay = 0,
  } = options;
  const dismiss = element("button", {}, "Not now");
  const dialog = openDialog({
    name: "wamp-install-prompt",
    title,
    body: [element("p", {}, message), ...suggestions(options)],
    buttons: showCloseButton ? [dismiss] : [],
    modal: false,
    className: `${theme} ${position}`,
  });
  showing = dialog;
  dialog.closed.then(() => {
    if (showing === dialog) showing = undefined;
  });
  if (autoHideDelay) setTimeout(dialog.close, autoHideDelay);
  dismiss.addEventListener("click", () => {
    dialog.close();
    thisTab.set("dismissed", true);
  });
}

/** @type {typeof Wamp.hideInstallPrompt} */
export function hideInstallPrompt() {
  showing?.close();
  showing = undefined;
}

/** Whether the person has already said "Not now" in this tab. */
export const wasDismissed = () => Boolean(thisTab.get("dismissed"));
