// `window.wampPy`, for the site's own code.

import { codedError, failedResult } from "./errors.js";
import { createLoop } from "./loop.js";
import { statusReader } from "./status.js";

/** @typedef {import("../sdk/wamp-py.js").WampPy} WampPy */

/**
 * @param {ReturnType<typeof import("./host.js").createHost>} host
 * @param {boolean} suggests Whether new facts are shown on the page.
 * @returns {WampPy}
 */
export function createApi(host, suggests) {
  // Kept now, since WebMCP replaces it: the site's own calls need no detour.
  const { runTool } = host;
  // First, so that it knows of a change before a listener asks.
  const status = statusReader(host);
  /** @type {Pick<WampPy, keyof EventTarget>} */
  const events = /** @type {any} */ (new EventTarget());
  // After `reset` and `resumed`, any space may have changed.
  for (const event of ["changed", "reset", "resumed"]) {
    host.on(event, ({ spaces = [host.space] }) =>
      events.dispatchEvent(new CustomEvent("change", { detail: { spaces } })),
    );
  }
  const { abandon, ...loop } = createLoop(host, status, suggests);
  return Object.assign(events, {
    ...loop,
    status,

    ready: () => host.request("store.ready").then(() => {}),

    /** @param {string} name @param {object} [args] @param {{space?: string}} [options] */
    callTool: (name, args, options) =>
      runTool(name, args ?? {}, { space: options?.space, caller: "site" }),

    /** @param {string} target @param {object} body */
    dispatch: (target, body) => host.request("site.dispatch", { target, body }),

    /** @param {object} [options] @returns {Promise<Blob>} */
    async exportFile(options) {
      const { blob, type } = await host.request("site.export_file", options ?? {});
      return blob.slice(0, blob.size, type);
    },

    /** @param {Blob} blob @param {object} [options] */
    async importFile(blob, options) {
      try {
        if (!(blob instanceof Blob)) {
          throw codedError("importFile takes a Blob or a File.", "INVALID_INPUT");
        }
        return await host.request("site.import_file", options ?? {}, { blob });
      } catch (error) {
        return { ...failedResult(error), imported: 0, skipped: 0, reasons: [] };
      }
    },

    /** @param {string} link */
    joinSync: (link) => host.request("site.join_sync", { link }).catch(failedResult),

    sync: () => host.request("site.sync").catch(failedResult),

    /** @param {unknown} [view] A site may have made this a listener, which gets an event. */
    async open(view) {
      const { openPanel } = await import("../ui/panel.js");
      await openPanel(host, typeof view === "string" ? view : undefined);
    },

    /** @param {import("../sdk/wamp-py.js").Words} words */
    async setWords(words) {
      if (words?.constructor !== Object) {
        throw codedError("setWords takes an object like words.json.", "INVALID_INPUT");
      }
      host.setWords({ ...words });
    },

    /** @param {string} name */
    async useStore(name) {
      if (typeof name !== "string" || !name.trim()) {
        throw codedError("useStore takes a store's name, as non-empty text.", "INVALID_INPUT");
      }
      host.useStore(name.trim());
    },

    async erase() {
      abandon();
      return host.request("store.erase");
    },
  });
}
