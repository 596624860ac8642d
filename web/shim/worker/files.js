// The large files: downloaded once, checked, inflated, and kept in Cache Storage, so that a
// later visit needs neither the network nor the host's cache headers.

import { codedError } from "../errors.js";
import { isShortOfRoom, keep, urlOf, withCache } from "./cache.js";

/** @typedef {import("./manifest.js").Part} Part */
/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

const STALL_MS = 30e3;

/** @template {string} Name */
export class FileSet {
  #files;
  #onProgress;
  /** @type {Promise<Record<Name, Bytes>> | undefined} */
  #loading;
  loaded = 0;
  isDownloading = false;

  /** @param {Record<Name, Part[]>} files @param {() => void} onProgress */
  constructor(files, onProgress) {
    this.#files = /** @type {[Name, Part[]][]} */ (Object.entries(files));
    this.#onProgress = onProgress;
    this.parts = this.#files.flatMap(([, parts]) => parts);
    this.total = this.parts.reduce((sum, part) => sum + part.size, 0);
  }

  load() {
    this.#loading ??= this.#loadAll().finally(() => {
      this.#loading = undefined;
    });
    return this.#loading;
  }

  /** The next load downloads them again. */
  forget() {
    return withCache((cache) =>
      Promise.all(this.parts.map(({ path }) => cache.delete(urlOf(path)))),
    );
  }

  /** @returns {Promise<Record<Name, Bytes>>} */
  async #loadAll() {
    this.loaded = 0;
    const loading = this.#files.map(async ([name, parts]) => {
      const pieces = await Promise.all(parts.map((part) => this.#loadPart(part)));
      const whole = pieces.length === 1 ? pieces[0] : await new Blob(pieces).arrayBuffer();
      return [name, new Uint8Array(whole)];
    });
    await Promise.allSettled(loading); // So that the next try finds the others in the cache.
    if (isShortOfRoom) await this.forget();
    return Object.fromEntries(await Promise.all(loading));
  }

  /** @param {Part} part @returns {Promise<ArrayBuffer>} */
  async #loadPart(part) {
    const url = urlOf(part.path);
    const cached = await withCache(async (cache) => (await cache.match(url))?.arrayBuffer());
    if (cached) {
      this.#count(part.size);
      return cached;
    }
    this.isDownloading = true;
    const packed = await download(url, part, (bytes) => this.#count(bytes));
    const inflating = packed.stream().pipeThrough(new DecompressionStream("gzip"));
    const content = await new Response(inflating).arrayBuffer();
    await keep(url, new Response(content));
    return content;
  }

  /** @param {number} bytes */
  #count(bytes) {
    this.loaded = Math.min(this.total, this.loaded + bytes);
    this.#onProgress();
  }
}

/**
 * Where there is no Cache Storage the HTTP cache stands in, and its copy may be the bad one.
 *
 * @param {string} url @param {Part} part @param {(bytes: number) => void} count
 */
function download(url, part, count) {
  if (globalThis.caches) return fetchChecked(url, part, count, "no-store");
  return fetchChecked(url, part, count, "force-cache").catch(() =>
    fetchChecked(url, part, count, "reload"),
  );
}

/**
 * @param {string} url @param {Part} part @param {(bytes: number) => void} count
 * @param {RequestCache} cache
 */
async function fetchChecked(url, { integrity }, count, cache) {
  const stalled = new AbortController();
  // Plain-HTTP pages cannot hash. There `fetch` does, at the price of showing no progress.
  const canHash = Boolean(crypto.subtle);
  const watch = () => setTimeout(() => stalled.abort(), canHash ? STALL_MS : 10 * STALL_MS);
  let timer = watch();
  try {
    const response = await fetch(url, {
      signal: stalled.signal,
      cache,
      integrity: canHash ? undefined : integrity,
    });
    if (!response.ok || !response.body) throw new Error(`the host answered ${response.status}`);
    const reader = response.body.getReader();
    const chunks = [];
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      chunks.push(read.value);
      count(read.value.length);
      clearTimeout(timer);
      timer = watch();
    }
    const packed = new Blob(chunks);
    if (canHash && (await integrityOf(packed)) !== integrity) {
      throw new Error("it is corrupt: its hash is not the one it was built with");
    }
    return packed;
  } catch (error) {
    const cause = stalled.signal.aborted ? "it stalled" : /** @type {Error} */ (error).message;
    throw codedError(
      `${url} could not be downloaded (${cause}). ` +
        "Check the connection, or upload the whole built folder again.",
    );
  } finally {
    clearTimeout(timer);
  }
}

/** @param {Blob} blob */
async function integrityOf(blob) {
  const digest = await crypto.subtle.digest("SHA-256", await blob.arrayBuffer());
  return `sha256-${btoa(String.fromCharCode(...new Uint8Array(digest)))}`;
}
