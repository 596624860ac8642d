// `wampPy.observe` and `wampPy.context`. Their rules are in wamp_py/loop.

import { codedError, describe, failedResult } from "./errors.js";
import { dropWaiting, keepWaiting, newBatch, stopKeeping, waiting } from "./waiting.js";

/** The engine will never take a call that it has answered with one of these. */
const REFUSED = ["INVALID_INPUT", "PERMISSION_DENIED", "NOT_FOUND"];

/**
 * @typedef {import("./host.js").Host} Host
 * @typedef {import("./waiting.js").Batch} Batch
 */

/** Without pictures, files and what tools or the system said, which would only fill storage. */
function lightened(/** @type {any} */ message) {
  const { role, type, content, parts } = message ?? {};
  const said = /^(system|developer|tool|function)$/.test(role) ? "" : content || parts;
  const isText = (/** @type {any} */ part) => typeof part === "string" || /text$/.test(part?.type);
  return { role, type, content: Array.isArray(said) ? said.filter(isText) : said };
}

/** @param {Host} host @param {() => Promise<{entries: number}>} status @param {boolean} suggests */
export function createLoop(host, status, suggests) {
  /** @param {(prompts: typeof import("../ui/prompts.js")) => unknown} show */
  const draw = (show) => import("../ui/prompts.js").then(show).catch(() => {});

  /** @param {number} at When the first turn that the visitor has not been told of was said. */
  function tell(at) {
    const { local } = host;
    if (local.get("told")) return;
    local.set("untold_since", local.get("untold_since") ?? at);
    draw((prompts) => prompts.tellOfKeeping(host));
  }

  /** By their JSON, the messages that this page has passed, and whether they have been erased. */
  const passed = new Map();
  let passedTo = host.local;

  /**
   * Erasing everything leaves no marks, but the site's chat still has its history, and passes it again.
   * @param {object[]} messages
   * @param {unknown} conversation
   */
  function unerased(messages, conversation) {
    return messages.filter((message) => {
      const json = JSON.stringify([conversation, message]);
      return !passed.get(json) && passed.set(json, false);
    });
  }

  /** The key is the request's id, so sending it again from the next page repeats its answer. */
  async function deliver(/** @type {Batch} */ { key, space, at, ...params }) {
    const { local } = host;
    try {
      const waited = Date.now() - at;
      const seen = await host.request("loop.observe", { ...params, waited }, { space, id: key });
      local.set(key);
      if (local === host.local && seen.stored) {
        tell(at);
        if (suggests && seen.suggestions.length > seen.accepted) {
          draw((prompts) => prompts.suggest(host, space, seen.suggestions));
        }
      }
      return { ok: true, ...seen };
    } catch (error) {
      if (REFUSED.includes(describe(error).code)) local.set(key);
      throw error;
    }
  }

  function resume() {
    if (host.local.get("stopping")) stopKeeping(host).catch(() => {});
    for (const batch of waiting(host)) deliver(batch).catch(() => {});
  }
  resume();
  host.on("reset", () => {
    if (passedTo !== host.local) passed.clear(); // It is another store, and none was erased.
    passedTo = host.local;
    for (const json of passed.keys()) passed.set(json, true);
    resume();
  });
  host.on("mirror", () => host.mirror("refuses_turns") && dropWaiting(host));
  addEventListener("online", resume);

  return {
    /** For the site's own `erase()`, after which it may start over as it likes. */
    abandon() {
      dropWaiting(host);
      passed.clear();
    },

    /** @type {import("../sdk/wamp-py.js").WampPy["observe"]} */
    async observe(given, options) {
      try {
        if (host.local.get("stopping")) await stopKeeping(host);
        const { conversation, accept } = options ?? {};
        const messages = Array.isArray(given)
          ? unerased(given.map(lightened), conversation)
          : given;
        const batch = newBatch(host, { conversation, accept, messages });
        if (!host.mirror("refuses_turns") && Array.isArray(messages) && messages.length) {
          keepWaiting(host, batch);
          tell(batch.at);
        }
        return await deliver(batch);
      } catch (error) {
        return { ...failedResult(error), stored: 0, suggestions: [], accepted: 0 };
      }
    },

    /** @type {import("../sdk/wamp-py.js").WampPy["context"]} */
    async context(prompt, options) {
      const nothing = { text: "", entries: [] };
      try {
        const { local, space } = host;
        const { tokens, conversation, fresh } = options ?? {};
        // This conversation's own turns would be left out, so it need not wait for them.
        const mayHoldMore = waiting(host).some(
          (batch) => !conversation || batch.conversation !== conversation || batch.accept,
        );
        const isEmpty = !mayHoldMore && !(await status()).entries;
        if (isEmpty && typeof (prompt ?? "") === "string") return { ok: true, ...nothing };
        const params = { prompt, tokens, conversation, fresh };
        const found =
          local === host.local && (await host.request("loop.context", params, { space }));
        if (local !== host.local) throw codedError("The store was switched during this call.");
        return { ok: true, ...found };
      } catch (error) {
        return { ...failedResult(error), ...nothing };
      }
    },

    /** @param {string} id @param {string} [text] */
    acceptSuggestion: (id, text) => decide({ id, text, keep: true }),
    /** @param {string} id */
    dismissSuggestion: (id) => decide({ id }),
  };

  /** @param {object} params */
  function decide(params) {
    return host
      .request("loop.decide", { ...params, by_site: true })
      .then(() => ({ ok: true }), failedResult);
  }
}
