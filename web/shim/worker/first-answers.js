// Gives the answers that Python left for a visit's first request (wamp_py/app/first_answers.py).

import { uniqueId } from "../ids.js";
import { SCRIPT_URL } from "./cache.js";

/** @typedef {(name: string) => import("./database.js").Writable} Stores */

/**
 * @typedef {object} Answer
 * @property {string} reply
 * @property {number} since When it was made.
 * @property {number} until When an entry in its space expires.
 * @property {object} activity Its row in Privacy's list.
 * @property {{prefix: string, entries: string[]}} [given] What a conversation must note of it.
 * @property {string} watched
 * @property {string} basis
 */

const STORES = ["head", "vault", "answers"];
const PLAIN_ID = /^[!-~]{1,200}$/; // Python and JavaScript write these alike in JSON.

export class FirstAnswers {
  #database;

  /** @param {import("./database.js").Database} database */
  constructor(database) {
    this.#database = database;
  }

  /** @param {string} watched A prefix of the vault's keys. */
  basis(watched) {
    return this.#database.transact(STORES, (store) => basisOf(store, watched));
  }

  /** @param {string} watched @param {string} basis @param {string} answers JSON, by request. */
  leave(watched, basis, answers) {
    return this.#database.write(false, STORES, async (store) => {
      if ((await basisOf(store, watched)) !== basis) return false;
      const rows = Object.entries(JSON.parse(answers)).map(([key, answer]) =>
        store("answers").put(JSON.stringify({ ...answer, watched, basis }), key),
      );
      await Promise.all(rows);
      return true;
    });
  }

  /**
   * The reply, once the read has been noted. Undefined if only the engine can give it.
   * @param {string} message
   */
  async take(message) {
    const { space, method, params } = JSON.parse(message);
    const isContext = method === "loop.context";
    if (!isContext && params?.name !== "list_lore") return undefined;
    const { prompt, conversation, fresh, ...rest } = params;
    if ((prompt ?? "") !== "") return undefined;
    const key = JSON.stringify([space, method, isContext ? rest : params]);
    const named = conversation == null ? "" : await digestOf(conversation);

    /** @param {Stores} store */
    const take = async (store) => {
      /** @type {Answer | null} */
      const answer = JSON.parse((await store("answers").get(key)) ?? "null");
      const [vault, at] = [store("vault"), Date.now()];
      if (!answer || at < answer.since || at >= answer.until) return undefined;
      if (answer.basis !== (await basisOf(store, answer.watched))) return undefined;
      if (named) {
        const { prefix, entries } = answer.given ?? {};
        if (!entries || (fresh !== true && (await vault.count(prefix + named)))) return undefined;
        await vault.put(JSON.stringify({ at, entries }), prefix + named);
      }
      await vault.put(JSON.stringify([{ ...answer.activity, at }]), `activity:${at}:${uniqueId()}`);
      return answer.reply;
    };
    return this.#database.transact(STORES, take);
  }
}

/**
 * All that an answer was made from: the store's id and sequence, part of the vault, this build,
 * and the time zone, which decides an entry's day.
 *
 * @param {Stores} store @param {string} watched
 */
async function basisOf(store, watched) {
  const range = IDBKeyRange.bound(watched, `${watched}\uffff`);
  const stored = await Promise.all([
    store("head").getAll(),
    store("vault").getAllKeys(range),
    store("vault").getAll(range),
  ]);
  return JSON.stringify([...stored, SCRIPT_URL, new Date().getTimezoneOffset()]);
}

/** As in wamp_py/loop/given.py. It rejects on a plain-HTTP page. @param {unknown} conversation */
async function digestOf(conversation) {
  if (typeof conversation !== "string" || !PLAIN_ID.test(conversation)) throw new TypeError();
  const json = new TextEncoder().encode(JSON.stringify(conversation));
  const digest = new DataView(await crypto.subtle.digest("SHA-256", json));
  return digest.getBigUint64(0).toString(16).padStart(16, "0");
}
