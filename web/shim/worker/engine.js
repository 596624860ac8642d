// Starts Python, and hands it the browser's storage and the model.

import { codedError, describe } from "../errors.js";
import { discard, isKept, isShortOfRoom, keepOnly } from "./cache.js";
import { Database } from "./database.js";
import { FileSet } from "./files.js";
import { FirstAnswers } from "./first-answers.js";
import { ImportLibraries } from "./import-libraries.js";
import { manifest } from "./manifest.js";
import { Model } from "./model.js";
import { copyKeys, keepCopies } from "./offline.js";
import { progressReporter } from "./progress.js";
import { Reranker } from "./reranker.js";
import { forgetRuntime, importRuntime } from "./runtimes.js";
import { readSnapshot, SNAPSHOT_KEY, startPython } from "./snapshot.js";

/**
 * @typedef {object} App See wamp_py.browser.boot.
 * @property {(message: string, origin: string, blob?: Blob, waited?: number) => Promise<Reply>} handle
 * @property {(event: string, data: string) => void} hear
 * @property {(message: string) => void} note_request
 * @property {() => void} model_arrived
 * @property {() => void} came_online
 * @typedef {[reply: string, attachment?: Uint8Array<ArrayBuffer>[]]} Reply
 */

/** @typedef {typeof import("./runtime/python.js")} Runtime */
/** @typedef {Record<string, Uint8Array<ArrayBuffer>>} Files */

/**
 * @typedef {object} Outlets
 * @property {(event: string, data: unknown) => void} emit
 * @property {(progress: import("../host.js").Progress) => void} report
 * @property {(copies: import("./offline.js").Copies) => void} onCopies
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
  /** @type {Reranker | undefined} */
  #reranker;
  #failures = 0;
  importLibraries = new ImportLibraries();
  /** @type {App | undefined} */
  app;

  /** @param {string} name @param {Outlets} outlets */
  constructor(name, outlets) {
    this.#outlets = outlets;
    this.#report = progressReporter("engine", () => this.#files, outlets.report);
    this.#database = new Database(name, () => outlets.emit("reset", {}));
    this.firstAnswers = new FirstAnswers(this.#database);
    this.model = new Model(outlets.report, () => {
      this.app?.model_arrived();
      this.#reranker?.load();
      this.importLibraries.fetchAhead();
    });
    if (manifest.rerankerFiles.weights) this.#reranker = new Reranker(this.model);
  }

  /** After a failure, the next call tries again. */
  start() {
    this.#starting ??= this.#boot().catch((error) => {
      this.#starting = undefined;
      this.#failures += 1;
      forgetRuntime("python");
      this.#report("failed", describe(error).message);
      throw error;
    });
    return this.#starting;
  }

  async #prepareForOffline() {
    const copies = await keepCopies();
    if (!copies) return; // Until this build is whole, an earlier one may be all that works offline.
    this.#outlets.onCopies(copies);
    const owners = [this.#files, this.model, this.#reranker, this.importLibraries];
    await keepOnly([...owners.flatMap((each) => each?.cacheKeys ?? []), ...copyKeys, SNAPSHOT_KEY]);
  }

  async #boot() {
    this.#report("loading");
    await this.#database.open(); // First, so that nobody downloads an engine that cannot store.
    /** @type {[Runtime, Files, Uint8Array<ArrayBuffer> | undefined]} */
    const [runtime, files, snapshot] = await Promise.all([
      importRuntime("python"),
      this.#files.load().catch(explainIfWasm),
      readSnapshot(),
    ]);
    // Only now, so that on a slow line the engine comes first.
    this.model.prepare();
    this.#prepareForOffline();
    try {
      const canKeep = await isKept(this.#files.cacheKeys[0]);
      const isNew = this.#files.isDownloading;
      const pyodide = await startPython(runtime, files, { isNew, canKeep, snapshot });
      this.importLibraries.canKeep = canKeep;
      this.importLibraries.addToPython = (zip) => runtime.addPackages(pyodide, manifest, zip);
      if (isShortOfRoom) await this.#files.forget();
      Reflect.get(pyodide, "_api").on_fatal = this.#outlets.onFatal;
      /** @type {App} */
      const app = pyodide.pyimport("wamp_py.browser.boot").Bridge({
        database: this.#database,
        firstAnswers: this.firstAnswers,
        dot: await runtime.dotProducts(pyodide),
        model: this.model,
        modelManifest: JSON.stringify(manifest.model),
        reranker: this.#reranker,
        origin: location.origin,
        emit: (/** @type {string} */ event, /** @type {string} */ data) =>
          this.#outlets.emit(event, JSON.parse(data)),
      });
      this.app = app;
      this.#report("ready");
      return app;
    } catch (error) {
      await discard([SNAPSHOT_KEY]);
      if (!this.#failures) await this.#files.forget();
      throw didNotStart(error);
    }
  }
}

/** Unpacking is the first thing to need WebAssembly. @param {Error} error @returns {never} */
function explainIfWasm(error) {
  throw "code" in error && typeof error.code === "string" ? error : didNotStart(error);
}

/** @param {unknown} error */
function didNotStart(error) {
  return codedError(
    `Python did not start (${describe(error).message.trim()}). It needs WebAssembly, and ` +
      "'wasm-unsafe-eval' in the script-src of a Content Security Policy.",
  );
}
