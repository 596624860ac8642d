import { Connection } from "./connection.js";
import { codedError, failedResult } from "./errors.js";
import { qualifiedName, uniqueId } from "./ids.js";
import { setFolder } from "./modules.js";
import { Remembered } from "./remembered.js";

/**
 * What the page offers the registry and the UI. The extension supplies its own.
 *
 * @typedef {object} Host
 * @property {(method: string, params?: object, options?: RequestOptions) => Promise<any>} request
 *   Runs a route in the engine, starting it on first use. Rejects with a {@link HostError}.
 * @property {(event: string, listener: (data: any) => void) => () => void} on
 *   Listens without starting the engine, and returns a function that stops listening. Events:
 *   `progress` ({@link Progress}), `changed {spaces}`, `counted`, `erased {ids}`, `space {space}`,
 *   `mirror {key, value}`, `reset` (the store was switched, erased or cleared), `resumed` (the page
 *   is back from the back-forward cache, where it heard nothing), and whatever routes emit.
 * @property {string} store The open store's name.
 * @property {string} tab An id that survives navigation and ends with the tab.
 * @property {string} space The open space. Setting it is remembered and sends `space`.
 * @property {string} rememberedSpace The same, unless this page is showing the sample's.
 * @property {Remembered} local What all tabs keep for the open store, until it is erased.
 * @property {Remembered} session What this tab keeps for it, likewise.
 * @property {(key: string) => any} mirror
 *   The value the engine last published under `key`, or undefined. Needs no engine.
 * @property {() => void} allowModel The person's yes to a model that is `waiting`. It is remembered.
 * @property {string} [purpose] The site's sentence on what is worth remembering.
 * @property {string} [persona] The site's own instructions to the scribe.
 * @property {string} [views] The views that the site wants shown, comma-separated.
 * @property {import("../sdk/wamp-py.js").Words} [words] The site's own. Setting them sends `words`.
 * @property {{url?: string, model?: string}} [chat] The chat endpoint that the site offers.
 * @property {Record<"privacy" | "sync", (app: any) => unknown>} [hub] What the hub's page adds to views.
 * @property {Record<"privacy", (app: any) => unknown>} [extension] And what the extension's page adds.
 * @property {(address: string) => Promise<void>} [pickSite] In the extension: offers agents the tools there.
 * @property {string} base The URL of the built folder, with a trailing slash.
 * @property {(name: string, args: object, options?: ToolOptions) => Promise<any>} runTool
 *   A tool's result, through WebMCP where the tool is registered. Never rejects.
 */

/**
 * @typedef {object} RequestOptions
 * @property {string} [space] Defaults to the open space.
 * @property {Blob} [blob] A file for the route to read. A file it makes arrives as `result.blob`.
 * @property {string} [id] For a relay: the request's id, the tab's, and the site's origin, which
 *   the worker honours only inside the extension.
 * @property {string} [tab]
 * @property {string} [origin]
 */

/**
 * @typedef {object} ToolOptions
 * @property {string} [space] Defaults to the open space.
 * @property {"tool" | "scribe" | "site"} [caller]
 */

/**
 * @typedef {object} Progress
 * @property {"engine" | "model"} phase
 * @property {"loading" | "ready" | "failed" | "waiting" | "off"} state
 *   The last two say that the model is needed, and waits for `allowModel` or will never come.
 * @property {number} loaded Bytes.
 * @property {number} total Bytes.
 * @property {string} [message] Why it failed.
 */

/**
 * When the model is downloaded: with the engine, when a text first needs it, once the person has
 * also agreed, or never.
 * @typedef {"eager" | "auto" | "ask" | "off"} ModelPolicy
 */

/** @typedef {Error & {code: string}} HostError */

/** Only the page that opens it is in it, or a site's agents would go on to write there. */
export const SAMPLE_SPACE = "wamp-py-sample";

/**
 * @param {{base: string, store?: string, space?: string, purpose?: string, model?: ModelPolicy}} options
 * @returns {Host & {useStore: (name: string) => void, setWords: (words: Host["words"]) => void}}
 */
export function createHost({
  base,
  store = "default",
  space: siteSpace = "default",
  purpose,
  model = "eager",
}) {
  /** @type {Record<string, Set<(data: any) => void>>} */
  const listeners = {};
  /** @type {Record<string, Progress>} */
  let progress = {};
  /** @type {Connection} */ let connection;
  /** @type {Remembered} */ let local;
  /** @type {Remembered} */ let session;
  /** @type {Remembered} */ let mirrored;
  /** How things stood when this page was left. @type {{erasure: unknown, keys: string[]}} */
  let left;
  let isInSample = false;

  function open() {
    const name = qualifiedName(store);
    local = new Remembered("localStorage", `${name}:`);
    session = new Remembered("sessionStorage", `${name}:`);
    mirrored = new Remembered("localStorage", `${name}:mirror:`);
    connection = new Connection(name, hear);
    progress = {};
    catchUpWithErasure();
    // The empty name holds this tab to the site's space when another tab picks its own.
    session.set("space", session.get("space") ?? local.get("space") ?? "");
  }

  /** Only running pages hear of an erasure. They leave a mark, by which other tabs learn of it. */
  function catchUpWithErasure() {
    if (session.get("erasure") !== local.get("erasure")) session.clear();
    return noteErasure();
  }

  function noteErasure() {
    session.set("erasure", local.get("erasure"));
    return local.get("erasure");
  }

  /** @param {string} event @param {unknown} [data] */
  function emit(event, data) {
    if (event === "reset") isInSample = false;
    for (const listener of [...(listeners[event] ?? [])]) {
      try {
        listener(data);
      } catch (error) {
        reportError(error);
      }
    }
  }

  /** @param {string} event @param {any} data */
  function hear(event, data) {
    if (event === "published") return mirrorAll(data);
    if (event === "progress") progress[data.phase] = data;
    if (event === "mirror") mirrored.set(data.key, data.value);
    if (event === "reset") {
      mirrorAll({});
      local.clear();
      local.set("erasure", uniqueId());
      session.clear();
      noteErasure();
    }
    if (event === "erased")
      dropDrafts(({ name, value }) =>
        [name, value.from].flat().some((id) => data.ids.includes(id)),
      );
    emit(event, data);
  }

  /**
   * The interface saves drafts, but erasing has to reach them where it was never loaded.
   * @param {(draft: import("../ui/saved-drafts.js").SavedDraft) => boolean} erased
   */
  function dropDrafts(erased) {
    session.set(
      "drafts",
      session.get("drafts")?.filter((/** @type {any} */ draft) => !erased(draft)),
    );
  }

  /** For when anything may have changed. @param {string} event @param {string[]} earlierKeys */
  function startOver(event, earlierKeys) {
    for (const key of new Set([...earlierKeys, ...mirrored.keys()])) {
      emit("mirror", { key, value: mirrored.get(key) });
    }
    emit(event, {});
  }

  /** @param {Record<string, unknown>} values */
  function mirrorAll(values) {
    for (const key of new Set([...mirrored.keys(), ...Object.keys(values)])) {
      const value = values[key] ?? undefined;
      const same = JSON.stringify(value) === JSON.stringify(mirrored.get(key));
      if (!same) hear("mirror", { key, value });
    }
  }

  /** @type {ReturnType<typeof createHost>} */
  const host = {
    base,
    purpose,
    get store() {
      return store;
    },
    get local() {
      return local;
    },
    get session() {
      return session;
    },
    get tab() {
      if (!tabs.get("tab")) tabs.set("tab", uniqueId());
      return tabs.get("tab");
    },
    get rememberedSpace() {
      return session.get("space") || siteSpace;
    },
    get space() {
      return isInSample ? SAMPLE_SPACE : host.rememberedSpace;
    },
    set space(space) {
      const changed = space !== host.space;
      isInSample = space === SAMPLE_SPACE;
      if (!isInSample) for (const place of [session, local]) place.set("space", space);
      if (changed) emit("space", { space });
    },
    mirror: (key) => mirrored.get(key),

    allowModel() {
      local.set("model", true);
      host.request("store.ready").catch(() => {}); // A failure reaches the page as `progress`.
    },

    on(event, listener) {
      listeners[event] ??= new Set();
      listeners[event].add(listener);
      // A panel that opens in mid-download still has to learn where things stand.
      if (event === "progress") queueMicrotask(() => Object.values(progress).map(listener));
      return () => listeners[event].delete(listener);
    },

    async request(method, params = {}, options = {}) {
      const space = options.space ?? host.space;
      const { id = uniqueId(), tab = host.tab, origin, blob } = options;
      if (typeof space !== "string") throw codedError("`space` must be text.", "INVALID_INPUT");
      let message;
      try {
        message = JSON.stringify({ id, method, params, space, tab });
      } catch (error) {
        throw codedError(`The arguments must be plain JSON values. ${error}`, "INVALID_INPUT");
      }
      const policy = model === "ask" && local.get("model") ? "auto" : model;
      return connection.send({ id, message, origin, blob, model: policy });
    },

    runTool: (name, args, { space, caller = "tool" } = {}) =>
      host.request("tools.call", { name, arguments: args, caller }, { space }).catch(failedResult),

    setWords(words) {
      host.words = words;
      emit("words");
    },

    useStore(name) {
      if (name === store) return;
      const keys = mirrored.keys();
      connection.retire();
      noteErasure();
      store = name;
      open();
      startOver("reset", keys);
    },
  };

  const tabs = new Remembered("sessionStorage", "wamp-py.");
  setFolder(base);
  open();
  addEventListener("online", () => connection.cameOnline());
  addEventListener("pagehide", () => {
    connection.suspend();
    left = { erasure: noteErasure(), keys: mirrored.keys() };
  });
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted) return;
    const erased = catchUpWithErasure() !== left.erasure;
    // Sent again, what was asked before the erasure would be stored after it.
    if (erased) connection.abandon(codedError("The memory was erased during this call."));
    connection.resume();
    startOver(erased ? "reset" : "resumed", left.keys);
  });
  return host;
}
