// For scripts that no service worker can serve offline: those of a site's own page, and of a CDN.

/**
 * A blob: URL for the copy of a script that worker/offline.js kept. Rejects if there is none.
 *
 * @param {string} url
 * @param {Record<string, Promise<string>>} [made] The copies so far, since a module runs only once.
 * @returns {Promise<string>}
 */
export async function copyOf(url, made = {}) {
  const response = /** @type {Response} */ (await caches.match(url));
  // A blob has no folder, so whatever the script locates by its own URL is spelled out.
  let source = (await response.text()).replace(/import\.meta\.url/g, JSON.stringify(url));
  for (const [chunk] of source.matchAll(/\.\/chunk-\w+\.js/g)) {
    made[chunk] ??= copyOf(new URL(chunk, url).href, made);
    source = source.replace(chunk, await made[chunk]);
  }
  return scriptBlob(source);
}

/** @param {string} source */
export function scriptBlob(source) {
  return URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
}
