// Starts Python, and hands it the browser's storage and the model.

import { codedError, describe } from "../errors.js";
import { keepOnly, urlOf } from "./cache.js";
import { Database } from "./database.js";
import { FileSet } from "./files.js";
import { manifest } from "./manifest.js";
import { Model } from "./model.js";
import { progressReporter } from "./progress.js";
import { cacheRuntimes, importRuntime } from "./runtimes.js";

/**
 * @typedef {object} App See wamp_py.browser.boot.
 * @property {(message: string, origin: string, blob?: Blob) => Promise<Reply>} handle
 * @property {(event: string, data: string) => void} hear
 * @property {() => void} model_arrived
 * @typedef {[reply: string, attachment?: Uint8Array<ArrayBuffer>[]]} Reply
 */

/**
 * @typedef {object} Outlets
 * @property {(event: string, data: unknown) => void} emit
 * @property {(progress: import("../host.js").Progress) => void} report
 * @property {(url: string) => void} needServiceWorker Only a page can register one.
 * @property {() => void} onFatal
 */

export class Engine {
  #outlets;
  #database;
  #report;
  /** @type {FileSet<keyof typeof manifest.engineFiles>} */
  #files = new FileSet(manifest.engineFiles, () => this.#report());
  /** @type {Promise<App> | undefined} */
  #starting;
  #failures = 0;
  /** @type {App | undefined} */
  app;

  /** @param {string} name @param {Outlets} outlets */
  constructor(name, outlets) {
    this.#outlets = outlets;
    this.#report = progressReporter("engine", () => this.#files, outlets.report);
    this.#database = new Database(name, () => outlets.emit("reset", {}));
    this.model = new Model(outlets.report, () => {
      this.app?.model_arrived();
      this.#tidyCache();
    });
  }

  /** After a failure, the next call tries again. */
  start() {
    this.#starting ??= this.#boot().catch((error) => {
      this.#starting = undefined;
      this.#failures += 1;
      this.#report("failed", describe(error).message);
      throw error;
    });
    return this.#starting;
  }

  async #tidyCache() {
    const parts = [manifest.engineFiles, manifest.modelFiles].flatMap(Object.values).flat();
    await keepOnly([...parts.map(({ path }) => path), ...Object.values(manifest.runtimes)]);
    if (await cacheRuntimes()) this.#outlets.needServiceWorker(urlOf(manifest.serviceWorker));
  }

  async #boot() {
    this.#report("loading");
    await this.#database.open(); // First, so that nobody downloads an engine that cannot store.
    /** @type {[typeof import("./runtime/python.js"), Record<string, Uint8Array<ArrayBuffer>>]} */
    const [runtime, files] = await Promise.all([
      importRuntime("python", this.#failures > 0),
      this.#files.load(),
    ]);
    this.model.prepare(); // Only now, so that on a slow line the engine comes first.
    try {
      const pyodide = await runtime.startPython(files, manifest, this.#files.isDownloading);
      Reflect.get(pyodide, "_api").on_fatal = this.#outlets.onFatal;
      /** @type {App} */
      const app = pyodide.pyimport("wamp_py.browser.boot").Bridge({
        database: this.#database,
        model: this.model,
        modelId: manifest.model.id,
        dimensions: manifest.model.dimensions,
        origin: location.origin,
        emit: (/** @type {string} */ event, /** @type {string} */ data) =>
          this.#outlets.emit(event, JSON.parse(data)),
      });
      this.app = app;
      this.#report("ready");
      return app;
    } catch (error) {
      if (!this.#failures) await this.#files.forget();
      throw codedError(
        `Python did not start (${describe(error).message.trim()}). It needs WebAssembly, and ` +
          "'wasm-unsafe-eval' in the script-src of a Content Security Policy.",
      );
    }
  }
}
