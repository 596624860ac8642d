/**
 * @typedef {object} Part A piece of a file, small enough to download again if the line breaks.
 * @property {string} path Relative to the worker's script.
 * @property {"gzip" | "xz"} packing
 * @property {number} size As served.
 * @property {string} integrity Its SHA-256 as served, in Subresource Integrity's notation.
 */

/**
 * @typedef {object} Manifest
 * @property {Record<"python" | "onnx" | "xz", string>} runtimes
 * @property {string[]} pageScripts What pages import on demand.
 * @property {{paths: string[], digest: string}} entryPoints The files whose names never change.
 * @property {string[]} writingTools
 * @property {Record<"wasm" | "stdlib" | "packages" | "wheel", Part[]>} engineFiles
 * @property {Record<"packages", Part[]>} importFiles
 * @property {Record<"wasm" | "weights" | "tokenizer", Part[]>} modelFiles
 * @property {{id: string, dimensions: number, maxTokens: number, description: object}} model
 * @property {Record<string, Part[]>} rerankerFiles Empty in a build without one.
 * @property {number} rerankerTokens
 * @property {string} wheelName
 * @property {any} pyodideInfo
 */

/** @type {Manifest} Filled in by the builder, before it names this script by its hash. */
export const manifest = JSON.parse("WAMP_MANIFEST");
