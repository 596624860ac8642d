// Downloads one part of a large file, and goes on where a broken connection left off.

import { codedError } from "../errors.js";

/** @typedef {import("./manifest.js").Part} Part */

const STALL_MS = 30e3;
const FRUITLESS_TRIES = 5;
const CORRUPT = "it is corrupt or cut short: its hash is not the one it was built with";
// Plain-HTTP pages cannot hash. There `fetch` does, at the price of showing no progress.
const canHash = Boolean(crypto.subtle);

/** A failure that asking again at once would not mend. */
class Refusal extends Error {}

let freeLanes = 2;
/** @type {(() => void)[]} */
const queue = [];

/**
 * Few parts are under way at once, so that a broken line loses little on a host without ranges.
 *
 * @param {string} url @param {Part} part @param {(bytes: number) => void} count
 */
export async function download(url, part, count) {
  if (freeLanes) freeLanes -= 1;
  else await new Promise((resolve) => queue.push(() => resolve(undefined)));
  try {
    return await new Download(url, part, count).run();
  } catch (error) {
    throw codedError(
      `${url} could not be downloaded (${/** @type {Error} */ (error).message}). ` +
        "Check the connection, or upload the whole built folder again.",
    );
  } finally {
    const next = queue.shift();
    if (next) next();
    else freeLanes += 1;
  }
}

class Download {
  #url;
  #part;
  #count;
  /** @type {Uint8Array<ArrayBuffer>[]} */
  #chunks = [];
  #received = 0;
  #furthest = 0;

  /** @param {string} url @param {Part} part @param {(bytes: number) => void} count */
  constructor(url, part, count) {
    this.#url = url;
    this.#part = part;
    this.#count = count;
  }

  /** Tries for as long as it gets further. */
  async run() {
    for (let fruitless = 0; ; ) {
      const before = this.#furthest;
      try {
        // Where there is no Cache Storage the HTTP cache stands in. Its copy may be the bad one.
        await this.#fetchRest(
          globalThis.caches ? "no-store" : fruitless ? "reload" : "force-cache",
        );
        return await this.#checked();
      } catch (error) {
        if (this.#furthest === before) fruitless += 1;
        if (error instanceof Refusal || fruitless === FRUITLESS_TRIES) throw error;
      }
    }
  }

  /** @param {RequestCache} cache */
  async #fetchRest(cache) {
    const stalled = new AbortController();
    const watch = () => setTimeout(() => stalled.abort(), canHash ? STALL_MS : 10 * STALL_MS);
    const before = this.#furthest;
    let timer = watch();
    try {
      const response = await fetch(this.#url, {
        signal: stalled.signal,
        cache,
        headers: this.#received ? { Range: `bytes=${this.#received}-` } : {},
        integrity: canHash ? undefined : this.#part.integrity,
      });
      if (!response.ok || !response.body) throw new Refusal(`the host answered ${response.status}`);
      if (response.status !== 206) this.#startOver();
      const reader = response.body.getReader();
      for (let read = await reader.read(); !read.done; read = await reader.read()) {
        this.#add(read.value);
        clearTimeout(timer);
        timer = watch();
      }
    } catch (error) {
      if (!stalled.signal.aborted) throw error;
      throw new (this.#furthest > before ? Error : Refusal)("it stalled");
    } finally {
      clearTimeout(timer);
    }
  }

  /** @param {Uint8Array<ArrayBuffer>} chunk */
  #add(chunk) {
    this.#chunks.push(chunk);
    this.#received += chunk.length;
    const gained = Math.min(this.#received, this.#part.size) - this.#furthest;
    if (gained <= 0) return;
    this.#furthest += gained;
    this.#count(gained);
  }

  #startOver() {
    this.#chunks = [];
    this.#received = 0;
  }

  async #checked() {
    if (this.#received < this.#part.size) throw new Error(CORRUPT);
    const packed = new Blob(this.#chunks);
    if (!canHash || (await integrityOf(packed)) === this.#part.integrity) return packed;
    this.#startOver();
    throw new (globalThis.caches ? Refusal : Error)(CORRUPT);
  }
}

/** @param {Blob} blob */
async function integrityOf(blob) {
  const digest = await crypto.subtle.digest("SHA-256", await blob.arrayBuffer());
  return `sha256-${btoa(String.fromCharCode(...new Uint8Array(digest)))}`;
}
