// Finds the build's hashed scripts, also after the site has deployed another build.

import { copyOf } from "./copies.js";
import { codedError } from "./errors.js";
import { scripts } from "./generated.js";

export let folder = "";
let failedImports = 0;
/** @type {Record<string, Promise<string>>} */
const copies = {};

/** @param {string} base */
export function setFolder(base) {
  folder = base;
}

/** @param {string} name */
export function scriptUrl(name) {
  if (folder.startsWith("file:")) {
    throw codedError(
      "Memory cannot run in a page opened from file://. Serve the folder over HTTP, " +
        "for example with `wamp-py serve`.",
    );
  }
  return folder + scripts[name];
}

/** @param {string} url */
export function missingScript(url) {
  return codedError(
    `${url} did not load. Check the connection, and that the whole folder is served (with CORS, ` +
      "if from another origin) and allowed by the Content Security Policy.",
  );
}

/** Takes up the names of the build that the host serves now. True if that is another build. */
export async function followDeploy() {
  try {
    const options = { cache: /** @type {const} */ ("no-store"), signal: AbortSignal.timeout(10e3) };
    const deployed = (await (await fetch(`${folder}wamp-py.json`, options)).json()).scripts;
    const changed = Object.keys(scripts).some((name) => scripts[name] !== deployed[name]);
    Object.assign(scripts, deployed);
    return changed;
  } catch {
    return false;
  }
}

/** @param {string} name @returns {Promise<any>} */
export async function loadModule(name) {
  const url = scriptUrl(name);
  try {
    // Browsers remember that an import failed, so another try needs another URL.
    return await import(failedImports ? `${url}?try=${failedImports}` : url);
  } catch (cause) {
    failedImports += 1;
    if (await followDeploy()) return loadModule(name);
    return copyOf(url, copies)
      .then((copy) => import(copy))
      .catch(() => Promise.reject(Object.assign(missingScript(url), { cause })));
  }
}
