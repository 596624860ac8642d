// Keeps a copy of the scripts and of the codex page, for when the host cannot be reached.
// The service worker serves the copies where it can, and ../copies.js elsewhere.

import { isKept, keep, SCRIPT_URL, urlOf, withCache } from "./cache.js";
import { manifest } from "./manifest.js";

const pageScripts = manifest.pageScripts.map(urlOf);
const entryPoints = manifest.entryPoints.paths.map(urlOf);

export const copyKeys = [
  SCRIPT_URL,
  ...pageScripts,
  ...entryPoints,
  ...Object.values(manifest.runtimes).map(urlOf),
];

/**
 * @typedef {object} Copies
 * @property {string[]} pageScripts What a page may import later, such as the panel.
 * @property {boolean} areNew They were made just now.
 * @property {boolean} hostCaches The host's headers spare a browser a second download.
 */

/** @returns {Promise<Copies | undefined>} Undefined if they could not all be made. */
export function keepCopies() {
  return withCache(async (cache) => {
    const areNew = !(await isKept(SCRIPT_URL));
    if (areNew) {
      await Promise.all([
        ...[...pageScripts, urlOf(manifest.runtimes.python)].map(keepScript),
        ...entryPoints.map((url) => copy(url, "no-cache")),
      ]);
      await keepScript(SCRIPT_URL); // Last, since it stands for all of them.
    }
    const own = await cache.match(SCRIPT_URL);
    return own && { pageScripts, areNew, hostCaches: isCacheable(own.headers) };
  });
}

/** @param {string} url A script that is named by its hash. */
export async function keepScript(url) {
  if (!(await isKept(url))) await copy(url, "force-cache");
}

/** @param {string} url @param {RequestCache} cache */
async function copy(url, cache) {
  const response = await fetch(url, { cache });
  const headers = new Headers(response.headers);
  // A host that rewrites every path to its home page answers 200 for a file that it lacks.
  const isThere =
    response.ok && !(url.endsWith(".js") && /html/.test(`${headers.get("Content-Type")}`));
  if (!isThere && cache === "force-cache") throw new Error(`${url} is missing.`);
  if (!isThere) return; // A site may leave the codex page out.
  headers.delete("Vary");
  // A new response, since a page cannot be opened from one that followed a redirect.
  await keep(url, new Response(await response.blob(), { headers }));
}

/** @param {Headers} headers */
function isCacheable(headers) {
  const control = headers.get("Cache-Control") ?? "";
  if (control.includes("no-store")) return false;
  return /max-age=[1-9]/.test(control) || headers.has("ETag") || headers.has("Last-Modified");
}
