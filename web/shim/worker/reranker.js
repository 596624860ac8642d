// The cross-encoder of a build that has one. It loads after the sentence model, whose runtime it
// shares, and recall goes without it until then.

import { FileSet } from "./files.js";
import { manifest } from "./manifest.js";
import { importRuntime } from "./runtimes.js";

const RETRY_MS = 60e3;

export class Reranker {
  #files = new FileSet(manifest.rerankerFiles, () => {});
  #model;
  #nextTry = 0;
  /** @type {import("./runtime/onnx.js").Encoder | undefined} */
  #encoder;
  cacheKeys = this.#files.cacheKeys;

  /** @param {import("./model.js").Model} model Whose policy on downloads it obeys. */
  constructor(model) {
    this.#model = model;
  }

  /** Call it once the sentence model runs. */
  async load() {
    const isKept = (await this.#files.cachedBytes()) === this.#files.total;
    if (Date.now() < this.#nextTry || !(isKept || this.#model.mayDownload)) return;
    this.#nextTry = Number.POSITIVE_INFINITY;
    try {
      /** @type {[typeof import("./runtime/onnx.js"), Record<string, Uint8Array<ArrayBuffer>>]} */
      const [runtime, files] = await Promise.all([importRuntime("onnx"), this.#files.load()]);
      this.#encoder = runtime.addEncoder(files, manifest.rerankerTokens);
    } catch (error) {
      console.warn("wamp-py: recall goes without its reranker for now.", error);
      this.#nextTry = Date.now() + RETRY_MS;
    }
  }

  /** Undefined until it has loaded. @param {string} question @param {string} text */
  async score(question, text) {
    if (this.#encoder) return this.#encoder(question, text)[0];
    this.load();
    return undefined;
  }
}
