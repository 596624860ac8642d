// One cache for each built folder that the origin uses, whichever stores use it.

/** In a worker that was started from a blob, `location` is the blob's. */
export const SCRIPT_URL = import.meta.url;

const assets = new URL(".", SCRIPT_URL);
const CACHE_NAME = `wamp-py:${withoutVersion(assets.href.replace(`${location.origin}/`, "/"))}`;

/** @param {string} path Relative to the worker's script. */
export function urlOf(path) {
  return new URL(path, assets).href;
}

/**
 * A CDN has a folder for each version of a package, as in `wamp-py@1.2.3/`. They share a cache,
 * so that a new version replaces the old one and keeps the files that did not change.
 *
 * @param {string} url
 */
export function withoutVersion(url) {
  return url.replace(/(\w)@[^/]+/, "$1");
}

/**
 * The cache is a convenience: plain-HTTP pages, extensions and full disks go without.
 *
 * @template T
 * @param {(cache: Cache) => Promise<T>} use
 */
export async function withCache(use) {
  try {
    return await use(await caches.open(CACHE_NAME));
  } catch {
    return undefined;
  }
}

/** @param {string} url */
export async function isKept(url) {
  return Boolean(await withCache((cache) => cache.match(url)));
}

/** @param {string} url */
export function kept(url) {
  return withCache(async (cache) => {
    const response = await cache.match(url);
    return response && new Uint8Array(await response.arrayBuffer());
  });
}

/** Once a file has not fitted, what room there is belongs to the person's entries. */
export let isShortOfRoom = false;

/** @param {string} url @param {Response} response */
export function keep(url, response) {
  return withCache(async (cache) => {
    if (isShortOfRoom) return;
    await cache.put(url, response).catch((error) => {
      isShortOfRoom ||= error.name === "QuotaExceededError";
    });
  });
}

/** @param {string[]} urls */
export function discard(urls) {
  return withCache((cache) => Promise.all(urls.map((url) => cache.delete(url))));
}

/** Drops what earlier builds left. @param {string[]} urls */
export function keepOnly(urls) {
  return withCache(async (cache) => {
    for (const request of await cache.keys()) {
      if (!urls.includes(request.url)) await cache.delete(request);
    }
  });
}
