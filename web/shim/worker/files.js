// The large files: downloaded once, checked, unpacked, and kept in Cache Storage, so that a
// later visit needs neither the network nor the host's cache headers.

import { discard, isKept, isShortOfRoom, keep, kept, urlOf, withoutVersion } from "./cache.js";
import { download } from "./download.js";
import { importRuntime } from "./runtimes.js";

/** @typedef {import("./manifest.js").Part} Part */
/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

/** @template {string} Name */
export class FileSet {
  #files;
  #parts;
  #onProgress;
  /** @type {Promise<Record<Name, Bytes>> | undefined} */
  #loading;
  loaded = 0;
  isDownloading = false;

  /** @param {Record<Name, Part[]>} files @param {() => void} onProgress */
  constructor(files, onProgress) {
    this.#files = /** @type {[Name, Part[]][]} */ (Object.entries(files));
    this.#onProgress = onProgress;
    this.#parts = this.#files.flatMap(([, parts]) => parts);
    this.cacheKeys = this.#parts.map(cacheKey);
    this.total = totalSize(this.#parts);
  }

  /** @param {Name} [unneeded] A file that counts as loaded, and is left out. */
  load(unneeded) {
    this.#loading ??= this.#loadAll(unneeded).finally(() => {
      this.#loading = undefined;
    });
    return this.#loading;
  }

  /** How many of the `total` bytes need no download. */
  async cachedBytes() {
    const found = await Promise.all(this.cacheKeys.map(isKept));
    return totalSize(this.#parts.filter((_, position) => found[position]));
  }

  /** The next load downloads them again. */
  forget() {
    return discard(this.cacheKeys);
  }

  /** @param {Name} [unneeded] @returns {Promise<Record<Name, Bytes>>} */
  async #loadAll(unneeded) {
    const needed = this.#files.filter(([name]) => name !== unneeded);
    this.loaded = this.total - totalSize(needed.flatMap(([, parts]) => parts));
    const files = needed.map(([name, parts]) => ({
      name,
      pieces: parts.map((part) => this.#loadPart(part)),
    }));
    // All are awaited, so that after a failure the next try finds the others in the cache.
    await Promise.allSettled(files.flatMap(({ pieces }) => pieces));
    if (isShortOfRoom) await this.forget();
    const whole = files.map(async ({ name, pieces }) => [name, join(await Promise.all(pieces))]);
    return Object.fromEntries(await Promise.all(whole));
  }

  /** @param {Part} part @returns {Promise<Bytes>} */
  async #loadPart(part) {
    const cached = await kept(cacheKey(part));
    if (cached) {
      this.#count(part.size);
      return cached;
    }
    this.isDownloading = true;
    const packed = await download(urlOf(part.path), part, (bytes) => this.#count(bytes));
    const content = await unpack(packed, part);
    await keep(cacheKey(part), new Response(content));
    return content;
  }

  /** @param {number} bytes */
  #count(bytes) {
    this.loaded += bytes;
    this.#onProgress();
  }
}

/** @param {Blob} packed @param {Part} part */
async function unpack(packed, { packing }) {
  const unpacking =
    packing === "xz"
      ? new (await importRuntime("xz")).XzReadableStream(packed.stream())
      : packed.stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(unpacking).arrayBuffer());
}

/** @param {Part} part */
function cacheKey({ path }) {
  return withoutVersion(urlOf(path));
}

/** @param {Part[]} parts */
function totalSize(parts) {
  return parts.reduce((sum, part) => sum + part.size, 0);
}

/** @param {Bytes[]} pieces */
function join(pieces) {
  if (pieces.length === 1) return pieces[0];
  const whole = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}
