// A page's line to one store's worker. Every request settles, whatever happens to the worker.

import { copyOf, scriptBlob } from "./copies.js";
import { codedError } from "./errors.js";
import { folder, followDeploy, missingScript, scriptUrl } from "./modules.js";

const MAX_ATTEMPTS = 3;
const GREETING_MS = 8e3;
const LAST_WORDS_MS = 250;

/**
 * @typedef {object} Envelope
 * @property {string} id
 * @property {string} message JSON, which only Python reads.
 * @property {import("./host.js").ModelPolicy} model
 * @property {Blob} [blob]
 * @property {number} [waited] Milliseconds since it was first sent, so that it cannot outlast an erase.
 * @property {string} [origin] Honoured only inside the extension.
 */

/**
 * @typedef {object} Pending
 * @property {Envelope} envelope
 * @property {number} attempts
 * @property {number} sent
 * @property {(result: any) => void} resolve
 * @property {(error: Error) => void} reject
 */

export class Connection {
  #name;
  #onEvent;
  /** @type {Map<string, Pending>} */
  #pending = new Map();
  /** @type {{port: MessagePort | Worker, ended: AbortController} | undefined} */
  #line;
  /** @type {BroadcastChannel | undefined} */
  #channel;
  #workerId = "";
  #retired = false;
  #suspended = false;

  /** @param {string} name @param {(event: string, data: any) => void} onEvent */
  constructor(name, onEvent) {
    this.#name = name;
    this.#onEvent = onEvent;
    this.resume();
  }

  /** @param {Envelope} envelope @returns {Promise<any>} */
  send(envelope) {
    return new Promise((resolve, reject) => {
      const line = this.#line ?? this.#connect();
      line.port.postMessage(envelope);
      this.#pending.set(envelope.id, { envelope, attempts: 1, sent: Date.now(), resolve, reject });
      // A site may save something as its page is left. The worker still gets that message.
      if (this.#suspended) this.#hangUp();
    });
  }

  /** For `pagehide`: a message would evict the page from the back-forward cache. */
  suspend() {
    this.#suspended = true;
    this.#channel?.close();
    this.#hangUp();
  }

  resume() {
    this.#suspended = false;
    try {
      this.#channel = new BroadcastChannel(this.#name);
      this.#channel.onmessage = ({ data }) => {
        // This page's own worker sends its events through the port, in order with its replies.
        if (data.worker !== this.#workerId) this.#receive(data);
      };
    } catch {
      // Firefox refuses the channel where storage is blocked. The first call will say so.
    }
    this.#resend();
  }

  /** Rejects every request under way. @param {Error} error */
  abandon(error) {
    this.#reject(error, () => true);
  }

  /** Closes once the requests under way have settled. */
  retire() {
    this.#retired = true;
    if (!this.#pending.size) this.suspend();
  }

  /**
   * @param {boolean} mayShare
   * @param {string} [copy] The URL of a copy of the worker's script, to start in its place.
   */
  #connect(mayShare = true, copy = undefined) {
    const url = scriptUrl("worker");
    const options = { name: this.#name, type: /** @type {const} */ ("module") };
    // A worker must be of the page's origin. A blob is, but no two tabs can share one.
    const isForeign = !url.startsWith(`${location.origin}/`);
    // Without Web Locks, a shared worker could die unnoticed.
    const isShared = mayShare && !isForeign && globalThis.SharedWorker && navigator.locks;
    let worker;
    try {
      worker = isShared
        ? new SharedWorker(url, Object.assign({ extendedLifetime: true }, options))
        : new Worker(copy ?? (isForeign ? scriptBlob(`import"${url}"`) : url), options);
    } catch {
      throw missingScript(url);
    }
    const line = { port: "port" in worker ? worker.port : worker, ended: new AbortController() };
    const { signal } = line.ended;
    const recover = () => signal.aborted || this.#recover();
    // Clearing the site's data takes a live worker's lock, unknown to it. It has to make way.
    const dismiss = () => {
      line.port.postMessage({ unlocked: true });
      setTimeout(recover, LAST_WORDS_MS);
    };
    // A worker that holds its lock is only busy. One that threw at its top level stays silent.
    const silence = setInterval(async () => {
      const locks = await navigator.locks?.query().catch(() => {});
      if (!locks?.held?.some(({ name }) => name?.startsWith(`${this.#name} ${url}`))) recover();
    }, GREETING_MS);
    signal.onabort = () => clearInterval(silence);
    worker.onerror = () => {
      if (signal.aborted) return;
      if (!isShared) return this.#failToStart(missingScript(url), copy ? "" : url);
      // Blocking a site's data blocks its shared workers too. A tab's own can tell the two apart.
      this.#reconnect();
    };
    line.port.onmessage = (/** @type {MessageEvent} */ { data }) => {
      if (signal.aborted) return;
      if (!data.greeting) return this.#receive(data);
      clearInterval(silence);
      worker.onerror = null;
      this.#workerId = data.greeting;
      // Ports have no close event, but the worker holds this lock for as long as it lives.
      // The request is shared, so that a frozen tab cannot stand in line before this one.
      if (!data.locked) return;
      navigator.locks.request(data.greeting, { mode: "shared", signal }, dismiss).catch(() => {});
    };
    this.#line = line;
    return line;
  }

  /** @param {any} data */
  #receive(data) {
    if (data.event) {
      if (!this.#retired) this.#onEvent(data.event, data.data);
    } else if (data.dying) {
      this.#recover();
    } else if (data.offline) {
      import("./offline.js")
        .then((offline) => offline.prepareForOffline(folder, data.offline))
        .catch(() => {});
    } else if (data.failed) {
      this.#failToStart(codedError(data.failed.message, data.failed.code));
    } else {
      const pending = this.#pending.get(data.id);
      this.#pending.delete(data.id);
      const { result, error } = JSON.parse(data.reply);
      if (error) pending?.reject(Object.assign(new Error(error.message), error));
      else pending?.resolve(data.blob ? { ...result, blob: data.blob } : result);
      if (this.#retired) this.retire();
    }
  }

  /** Chrome tells a worker nothing of that. It does not start one. */
  cameOnline() {
    this.#line?.port.postMessage({ online: true });
  }

  #hangUp() {
    if (!this.#line) return;
    const { port, ended } = this.#line;
    this.#line = undefined;
    this.#workerId = "";
    ended.abort();
    if ("terminate" in port) return port.terminate();
    port.postMessage({ leaving: true });
    port.close();
  }

  /** The worker died. A request keeps its id, so sending it again has no second effect. */
  #recover() {
    this.#hangUp();
    const error = codedError(
      `The worker ${scriptUrl("worker")} keeps stopping or does not answer. Reload the page; ` +
        "if that does not help, upload the whole built folder again.",
    );
    this.#reject(error, (pending) => ++pending.attempts > MAX_ATTEMPTS);
    this.#resend();
  }

  /**
   * Files go missing when the site deploys another build, and then that one is started.
   * @param {Error} error
   * @param {string} [script] The worker's URL, if it is that which did not load.
   */
  async #failToStart(error, script) {
    this.#hangUp();
    const affected = [...this.#pending.values()];
    if (await followDeploy()) return this.#recover();
    try {
      const copy = script && (await copyOf(script));
      if (copy) return this.#reconnect(copy);
    } catch {
      // There is no copy, or the policy forbids it.
    }
    this.#reject(error, (pending) => affected.includes(pending));
  }

  /** To a worker of this tab's own. @param {string} [copy] */
  #reconnect(copy) {
    this.#hangUp();
    this.#connect(false, copy);
    this.#resend();
  }

  #resend() {
    try {
      for (const { envelope, sent } of this.#pending.values()) {
        const waited = Math.max(0, Date.now() - sent);
        (this.#line ?? this.#connect()).port.postMessage({ ...envelope, waited });
      }
    } catch (error) {
      this.abandon(/** @type {Error} */ (error));
    }
  }

  /** @param {Error} error @param {(pending: Pending) => boolean} chosen */
  #reject(error, chosen) {
    for (const [id, pending] of this.#pending) {
      if (!chosen(pending)) continue;
      this.#pending.delete(id);
      pending.reject(error);
    }
    if (this.#retired) this.retire();
  }
}
