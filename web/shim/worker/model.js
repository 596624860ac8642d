// The sentence model. It is downloaded when a text first needs it, and loads beside the engine,
// which works by keywords without it.

import { codedError, describe } from "../errors.js";
import { discard, isKept, isShortOfRoom, keep, kept, urlOf, withoutVersion } from "./cache.js";
import { FileSet } from "./files.js";
import { manifest } from "./manifest.js";
import { keepScript } from "./offline.js";
import { progressReporter } from "./progress.js";
import { importRuntime } from "./runtimes.js";

const FIRST_RETRY_MS = 2e3;
const LAST_RETRY_MS = 60e3;
const UNASKED_RETRIES = 4;
const SAMPLE_MS = 500;
const WORTH_WAITING_MS = 2e3;
const REFUSALS = {
  ask: "The model has not been downloaded: the person can allow that in the panel.",
  off: "This site does not download the model.",
};
// Most of the model's start is spared by a snapshot of its runtime's memory. The weights stay in
// the cache too, so that another version of the runtime needs no download of them.
const { weights, wasm } = manifest.modelFiles;
const takenOf = [manifest.runtimes.onnx, ...[...wasm, ...weights].map(({ path }) => path)];
const SNAPSHOT_KEY = withoutVersion(urlOf(`model-snapshot?${takenOf}`));

/** @typedef {import("../host.js").ModelPolicy} Policy */

export class Model {
  /** @type {FileSet<keyof typeof manifest.modelFiles>} */
  #files = new FileSet(manifest.modelFiles, () => this.#report());
  #report;
  #onArrived;
  /** @type {Promise<import("./runtime/onnx.js").Encoder | undefined> | undefined} */
  #loading;
  /** @type {Policy} */
  #policy = "ask";
  #isWanted = false;
  #refusal = "";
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
    this.cacheKeys = [...this.#files.cacheKeys, SNAPSHOT_KEY];
  }

  /** @param {Policy} policy That of the page which made the latest request. */
  obey(policy) {
    this.#policy = policy;
    if (policy === "eager") this.want();
  }

  get mayDownload() {
    return this.#policy !== "ask" && this.#policy !== "off";
  }

  /** From now on it may be downloaded, if the policy allows. */
  want() {
    this.#isWanted = true;
  }

  /** Fetches its files, which hardly takes this thread. */
  async prepare() {
    if (!this.#loading && (await this.#mayLoad())) this.#loading ??= this.#load();
  }

  /** Starting holds this thread for a while, so it waits until it is wanted or all is quiet. */
  start() {
    this.#allowStart();
    return this.prepare();
  }

  /** For a request that will need it: it starts in the gaps in Python's start. */
  async hurry() {
    this.#allowStart();
    if (await isKept(SNAPSHOT_KEY)) await this.prepare(); // A download would hold up Python's.
  }

  /** Why the model cannot be had without waiting for the network, if that is so. */
  get fault() {
    const { loaded, total, isDownloading } = this.#files;
    const fault = this.#refusal || this.#failure;
    if (fault || !isDownloading || loaded === total) return fault || undefined;
    return `The model is still being downloaded (${Math.floor((100 * loaded) / total)}%).`;
  }

  /** Waits for a model that is at hand, and says why not otherwise. */
  async unavailable() {
    this.want();
    await this.start();
    const loading = this.#loading;
    if (!loading) return this.fault;
    while (!this.#failure && this.#files.loaded < this.#files.total) {
      if (this.#isSlow) return this.fault;
      await this.#judgeSpeed(loading);
    }
    if (!this.#failure) await loading;
    return this.#failure || undefined;
  }

  /** @param {string} text */
  async tokenVectors(text) {
    this.want();
    await this.start();
    const encoder = await this.#loading;
    if (!encoder) throw codedError(this.#refusal || this.#failure);
    return encoder(text);
  }

  /** A model that this browser already has costs nothing, and is used under any policy. */
  async #mayLoad() {
    const cached = await this.#files.cachedBytes();
    const policy = this.#policy;
    if (this.#loading) return false;
    if (cached < this.#files.total) {
      if (!this.#isWanted) return false;
      if (policy === "ask" || policy === "off") {
        this.#files.loaded = cached;
        if (this.#refusal !== REFUSALS[policy]) this.#report(policy === "ask" ? "waiting" : "off");
        this.#refusal = REFUSALS[policy];
        return false;
      }
    }
    this.#refusal = "";
    this.#files.loaded = 0;
    return true;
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
      const encoder = await this.#createEncoder(await isKept(SNAPSHOT_KEY));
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

  /** @param {boolean} hasSnapshot @returns {Promise<import("./runtime/onnx.js").Encoder>} */
  async #createEncoder(hasSnapshot) {
    /** @type {[typeof import("./runtime/onnx.js"), import("./runtime/onnx.js").Files, any]} */
    const [runtime, files, snapshot] = await Promise.all([
      importRuntime("onnx"),
      this.#files.load(hasSnapshot ? "weights" : undefined),
      hasSnapshot ? kept(SNAPSHOT_KEY) : undefined,
    ]);
    keepScript(urlOf(manifest.runtimes.onnx)).catch(() => {});
    const canKeep = !isShortOfRoom && (await isKept(this.cacheKeys[0]));
    const keepSnapshot = (/** @type {Blob} */ taken) => keep(SNAPSHOT_KEY, new Response(taken));
    await this.#startAllowed;
    try {
      const { maxTokens } = manifest.model;
      return await runtime.createEncoder(
        { ...files, snapshot },
        maxTokens,
        canKeep ? keepSnapshot : undefined,
      );
    } catch (error) {
      await discard([SNAPSHOT_KEY]);
      if (hasSnapshot) return this.#createEncoder(false);
      // Once only: a model that this browser cannot run is not worth downloading for ever.
      if (!this.#failures) await this.#files.forget();
      throw error;
    }
  }
}
