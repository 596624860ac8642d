// The sentence model. It loads beside the engine, which works by keywords without it.

import { codedError, describe } from "../errors.js";
import { FileSet } from "./files.js";
import { manifest } from "./manifest.js";
import { progressReporter } from "./progress.js";
import { importRuntime } from "./runtimes.js";

const FIRST_RETRY_MS = 2e3;
const LAST_RETRY_MS = 60e3;
const UNASKED_RETRIES = 4;
const SAMPLE_MS = 250;
const WORTH_WAITING_MS = 2e3;

export class Model {
  /** @type {FileSet<keyof typeof manifest.modelFiles>} */
  #files = new FileSet(manifest.modelFiles, () => this.#report());
  #report;
  #onArrived;
  /** @type {Promise<import("./runtime/onnx.js").Encoder | undefined> | undefined} */
  #loading;
  #isSlow = false;
  #failure = "";
  #failures = 0;
  #allowStart = () => {};
  #startAllowed = new Promise((resolve) => {
    this.#allowStart = () => resolve(undefined);
  });

  /**
   * @param {(progress: import("../host.js").Progress) => void} report
   * @param {() => void} onArrived
   */
  constructor(report, onArrived) {
    this.#report = progressReporter("model", () => this.#files, report);
    this.#onArrived = onArrived;
  }

  /** Fetches and compiles, which happens off this thread. */
  prepare() {
    this.#loading ??= this.#load();
    return this.#loading;
  }

  /** Starting holds this thread for a while, so it waits until it is wanted or all is quiet. */
  start() {
    this.#allowStart();
    return this.prepare();
  }

  /** Why the model cannot be had without waiting for the network, if that is so. */
  get fault() {
    const { loaded, total, isDownloading } = this.#files;
    if (this.#failure || !isDownloading || loaded === total) return this.#failure || undefined;
    return `The model is still being downloaded (${Math.floor((100 * loaded) / total)}%).`;
  }

  /** Waits for a model that is at hand, and says why not otherwise. */
  async unavailable() {
    const loading = this.start();
    while (!this.#failure && this.#files.loaded < this.#files.total) {
      if (this.#isSlow) return this.fault;
      await this.#judgeSpeed(loading);
    }
    if (!this.#failure) await loading;
    return this.#failure || undefined;
  }

  /** @param {string} text */
  async tokenVectors(text) {
    const encoder = await this.start();
    if (!encoder) throw codedError(this.#failure);
    return encoder(text);
  }

  /** Files that will be here in a moment count as at hand. */
  async #judgeSpeed(/** @type {Promise<unknown>} */ loading) {
    const before = this.#files.loaded;
    await Promise.race([loading, new Promise((resolve) => setTimeout(resolve, SAMPLE_MS))]);
    const { loaded, total, isDownloading } = this.#files;
    const expectedMs = ((total - loaded) / (loaded - before)) * SAMPLE_MS;
    if (isDownloading && expectedMs > WORTH_WAITING_MS) this.#isSlow = true;
  }

  async #load() {
    this.#report("loading");
    try {
      /** @type {[typeof import("./runtime/onnx.js"), Record<string, Uint8Array<ArrayBuffer>>]} */
      const [runtime, files] = await Promise.all([
        importRuntime("onnx", this.#failures > 0),
        this.#files.load(),
      ]);
      const encoder = await runtime
        .createEncoder(files, manifest.model.maxTokens, this.#startAllowed)
        .catch(async (error) => {
          // Once only: a model that this browser cannot run is not worth downloading for ever.
          if (!this.#failures) await this.#files.forget();
          throw error;
        });
      this.#failure = "";
      this.#report("ready");
      this.#onArrived();
      return encoder;
    } catch (error) {
      this.#failure = `The model failed to load: ${describe(error).message}`;
      this.#report("failed", this.#failure);
      const delay = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LAST_RETRY_MS);
      setTimeout(() => {
        this.#loading = undefined;
        // A broken host would otherwise cost a download a minute for as long as a tab is open.
        if (this.#failures <= UNASKED_RETRIES) this.prepare();
      }, delay);
      return undefined;
    }
  }
}
