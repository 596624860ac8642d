// Loads the scripts of Pyodide, onnxruntime and the xz decoder.

import { copyOf } from "../copies.js";
import { codedError } from "../errors.js";
import { urlOf } from "./cache.js";
import { manifest } from "./manifest.js";

/** @typedef {keyof typeof manifest.runtimes} Name */

const IMPORT_MS = 120e3;
/** @type {Partial<Record<Name, Promise<any>>>} */
const imported = {};
let imports = 0;
/** @type {Set<Name>} */
const spoiled = new Set();

/** @param {Name} name */
export function importRuntime(name) {
  imported[name] ??= load(name).catch((error) => {
    forgetRuntime(name);
    throw error;
  });
  return imported[name];
}

/** A module remembers that it failed to load or to start, so the next import gets a new one. @param {Name} name */
export function forgetRuntime(name) {
  delete imported[name];
  spoiled.add(name);
}

/** @param {Name} name */
async function load(name) {
  const url = urlOf(manifest.runtimes[name]);
  try {
    return await new Promise((resolve, reject) => {
      setTimeout(reject, IMPORT_MS, "it took too long");
      import(spoiled.has(name) ? `${url}?try=${++imports}` : url).then(resolve, reject);
    });
  } catch (error) {
    return copyOf(url)
      .then((copy) => import(copy))
      .catch(() => {
        throw codedError(
          `${url} did not load (${error}). Check the connection, or upload the whole folder again.`,
        );
      });
  }
}
