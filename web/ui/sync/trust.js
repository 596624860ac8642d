import { nothing } from "lit";
import { notice } from "../base.js";
import { askAccess } from "../scribe/local-network.js";
import { inExtension } from "../storage.js";
import { t } from "../words.js";

/** @param {import("../base.js").Host} host */
export const isHub = (host) => Boolean(host.hub);

/** Whether the store is open to the scripts of a site. @param {import("../base.js").Host} host */
export const isSites = (host) => !inExtension && !isHub(host);

/** @param {import("../base.js").Host} host */
export function siteWarning(host) {
  if (!isSites(host)) return nothing;
  return notice(
    "warning",
    t(
      "The scripts of {site} could then read, change and erase this memory on every device, and use the storage password. Go on only if you trust this site.",
      { site: location.host },
    ),
  );
}

/**
 * A browser asks whether a public site may reach a local server only at a page's own request.
 * @param {import("../base.js").Host} host
 * @param {string} url
 */
export async function allowLocalTarget(host, url) {
  const isAcross = location.protocol === "https:" && url.startsWith("http://");
  if (isSites(host) && isAcross) await askAccess(url);
}
