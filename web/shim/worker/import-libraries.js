// The libraries that only an import needs. They are no part of the engine's download.

import { isKept } from "./cache.js";
import { FileSet } from "./files.js";
import { manifest } from "./manifest.js";

export class ImportLibraries {
  #files = new FileSet(manifest.importFiles, () => {});
  #isInstalled = false;
  /** @type {Promise<unknown> | undefined} */
  #fetching;
  /** Set once Python runs. @type {(zip: Uint8Array<ArrayBuffer>) => void} */
  addToPython = () => {};
  canKeep = false;
  cacheKeys = this.#files.cacheKeys;

  async install() {
    if (this.#isInstalled) return;
    const { packages } = await this.#files.load();
    if (!this.#isInstalled) this.addToPython(packages);
    this.#isInstalled = true;
  }

  /** For a store that is in use, so that a later import works offline. */
  async fetchAhead() {
    if (!this.canKeep || (await isKept(this.cacheKeys[0]))) return;
    this.#fetching ??= this.#files.load().catch(() => {}); // An import tries again, and says why.
  }
}
