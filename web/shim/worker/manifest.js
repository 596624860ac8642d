/**
 * @typedef {object} Part A gzipped piece of a file, small enough for any host.
 * @property {string} path Relative to the worker's script.
 * @property {number} size As served.
 * @property {string} integrity Its SHA-256 as served, in Subresource Integrity's notation.
 */

/**
 * @typedef {object} Manifest
 * @property {Record<"python" | "onnx", string>} runtimes
 * @property {string} serviceWorker
 * @property {Record<"wasm" | "stdlib" | "packages" | "wheel", Part[]>} engineFiles
 * @property {Record<"wasm" | "weights" | "tokenizer", Part[]>} modelFiles
 * @property {{id: string, dimensions: number, maxTokens: number}} model
 * @property {string} wheelName
 * @property {any} pyodideInfo
 */

/** @type {Manifest} Filled in by the builder, before it names this script by its hash. */
export const manifest = JSON.parse("WAMP_MANIFEST");
