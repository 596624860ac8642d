// One cache for each built folder on the origin, whichever stores use it.

const CACHE_NAME = `wamp-py:${new URL(".", location.href).pathname}`;

/** @param {string} path */
export function urlOf(path) {
  return new URL(path, location.href).href;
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

/** Drops what earlier builds left. @param {string[]} paths */
export function keepOnly(paths) {
  const current = new Set(paths.map(urlOf));
  return withCache(async (cache) => {
    for (const request of await cache.keys()) {
      if (!current.has(request.url)) await cache.delete(request);
    }
  });
}
