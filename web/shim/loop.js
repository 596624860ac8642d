// `wampPy.observe` and `wampPy.context`. Their rules are in wamp_py/loop. Only what cannot wait for
// a download is here, and the rest in ./observing.js.

import { failedResult } from "./errors.js";
import { uniqueId } from "./ids.js";

/**
 * @typedef {import("./host.js").Host} Host
 *
 * @typedef {object} Batch One call of `observe`. A page may be left long before its first engine has
 *   started, so this waits in the store's Web Storage, which erasing clears. Its messages are
 *   `sealed` a moment later, since Web Crypto would answer too late for a tab that is closing.
 * @property {any} [messages]
 * @property {string} [sealed]
 * @property {string} [conversation]
 * @property {boolean} [accept]
 * @property {string} space
 * @property {number} at
 * @property {number} count Orders the calls of one millisecond.
 * @property {string} id Its key there, and the request's id, so that the next page gets its answer.
 *
 * @typedef {object} Loop What this shares with ./observing.js.
 * @property {Host} host
 * @property {boolean} suggests Whether new facts are shown on the page.
 * @property {() => Batch[]} waiting
 * @property {Set<string>} [erased] As JSON, the messages that the person has erased on this page.
 * @property {Set<string>} [passed] Those that the page has passed since.
 */

/** Without pictures, files and what tools or the system said, which would only fill storage. */
function lightened(/** @type {any} */ message) {
  const { role, type, content, parts } = message ?? {};
  const said = /^(system|developer|tool|function)$/.test(role ?? type)
    ? ""
    : content || (parts ?? content);
  const isText = (/** @type {any} */ part) => typeof part === "string" || /text$/.test(part?.type);
  return { role, type, content: said?.filter?.(isText) ?? said };
}

/** @param {Host} host @param {() => Promise<{entries: number}>} status @param {boolean} suggests */
export function createLoop(host, status, suggests) {
  /** @returns {Batch[]} */
  const waiting = () => host.local.keys("observed:").flatMap((key) => host.local.get(key) ?? []);
  /** @type {Loop} */
  const loop = { host, suggests, waiting };
  const late = () => import("./observing.js");
  let count = 0;
  let abandoned = 0; // The count at the last erase.
  /** What earlier pages left goes first. @type {Promise<unknown> | undefined} */
  let resumed;
  const resume = () => {
    resumed = waiting()[0] && late().then((rest) => rest.resume(loop), failedResult);
  };
  resume();
  host.on("reset", resume);

  /** @type {(nothing: object, work: () => Promise<object>) => Promise<any>} */
  const answer = (nothing, work) =>
    work().then(
      (result) => ({ ok: true, ...nothing, ...result }),
      (error) => ({ ...failedResult(error), ...nothing }),
    );
  /** @param {object} params */
  const decide = (params) => answer({}, () => host.request("loop.decide", params));

  return {
    /** For the site's own `erase()`, after which it may start over as it likes. */
    abandon() {
      host.local.clear("observed:");
      abandoned = count;
      loop.passed = loop.erased = undefined;
    },

    /** @type {import("../sdk/wamp-py.js").WampPy["observe"]} */
    observe: (given, options) =>
      answer({ stored: 0, suggestions: [], accepted: 0 }, async () => {
        const { local, space } = host;
        const [at, conversation] = [Date.now(), options?.conversation];
        const messages = given
          ?.map?.(lightened)
          .filter((message) => !loop.erased?.has(JSON.stringify([conversation, message])));
        const batch = {
          ...options,
          messages,
          space,
          at,
          id: `observed:${uniqueId()}`,
          count: count++,
        };
        if (messages && !host.mirror("refuses_turns") && !local.get("observed:stop"))
          local.set(batch.id, batch);
        if (resumed) await resumed;
        const isWanted = local === host.local && batch.count >= abandoned;
        const waited = Date.now() - at; // So that the engine refuses it after an erase elsewhere.
        const sent = isWanted && host.request("loop.observe", { ...batch, waited }, batch);
        late().then((rest) => rest.follow(loop, batch, local, sent), failedResult);
        return sent || Promise.reject("The store was switched or erased during this call.");
      }),

    /** @type {import("../sdk/wamp-py.js").WampPy["context"]} */
    context: (prompt, options) =>
      answer({ text: "", entries: [] }, async () => {
        const { local, space } = host;
        // This conversation's own turns would be left out, so it need not wait for them.
        const isOwn = (/** @type {Batch} */ { conversation, accept }) =>
          conversation && conversation === options?.conversation && !accept;
        if (waiting().every(isOwn) && !(await status()).entries) return {};
        await resumed;
        const found = await host.request("loop.context", { ...options, prompt }, { space });
        return local === host.local
          ? found
          : Promise.reject("The store was switched or erased during this call.");
      }),

    /** @param {string} id @param {string} [text] */
    acceptSuggestion: (id, text) => decide({ id, text, keep: true }),
    /** @param {string} id */
    dismissSuggestion: (id) => decide({ id }),
  };
}
