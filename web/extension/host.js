import { createHost } from "../shim/host.js";
import { copyDecisions, decisionsOf } from "./decisions.js";
import { pickSite } from "./picking.js";

/** The Host of the extension's visible pages. It keeps the service worker told of their choices. */
export function extensionHost() {
  const host = createHost({ base: `${location.origin}/` });
  const copy = () => copyDecisions(decisionsOf(host));
  const copySpace = () => chrome.storage.local.set({ space: host.space });
  for (const event of ["mirror", "reset"]) host.on(event, copy);
  for (const event of ["space", "reset"]) host.on(event, copySpace);
  const oauth = {
    redirectUri: chrome.identity.getRedirectURL("memcode"),
    authorize: (/** @type {string} */ url) =>
      chrome.identity.launchWebAuthFlow({ url, interactive: true }),
  };
  return Object.assign(host, { oauth, pickSite });
}
