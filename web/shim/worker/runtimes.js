// Loads the two large scripts: Pyodide's and onnxruntime's.

import { codedError } from "../errors.js";
import { isShortOfRoom, keep, urlOf, withCache } from "./cache.js";
import { manifest } from "./manifest.js";

const IMPORT_MS = 120e3;
let retries = 0;

/** @param {keyof typeof manifest.runtimes} name @param {boolean} isRetry @returns {Promise<any>} */
export async function importRuntime(name, isRetry) {
  const url = urlOf(manifest.runtimes[name]);
  try {
    return await new Promise((resolve, reject) => {
      setTimeout(reject, IMPORT_MS, "it took too long");
      // A module remembers that it failed to load or to start, so a retry needs another URL.
      import(isRetry ? `${url}?try=${++retries}` : url).then(resolve, reject);
    });
  } catch (error) {
    throw codedError(
      `${url} did not load (${error}). Check the connection, or upload the whole folder again.`,
    );
  }
}

/**
 * Caches the scripts if the host gives the browser no way to. True if it did, and then
 * service-worker.js is needed, since nothing else can import a script from Cache Storage.
 */
export function cacheRuntimes() {
  return withCache(async (cache) => {
    for (const url of Object.values(manifest.runtimes).map(urlOf)) {
      if (await cache.match(url)) continue;
      const response = await fetch(url, { cache: "force-cache" });
      if (!response.ok || isCacheable(response.headers)) {
        await response.body?.cancel();
        return false;
      }
      await keep(url, response);
    }
    return !isShortOfRoom;
  });
}

/** @param {Headers} headers */
function isCacheable(headers) {
  const control = headers.get("Cache-Control") ?? "";
  if (control.includes("no-store")) return false;
  return /max-age=[1-9]/.test(control) || headers.has("ETag") || headers.has("Last-Modified");
}
