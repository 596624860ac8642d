// IndexedDB, as numbered bytes and one conditional commit. What they mean is Python's business.

import { openDB, unwrap } from "idb";
import { codedError } from "../errors.js";

/** @typedef {import("idb").IDBPDatabase} Connection */
/** @typedef {import("idb").IDBPObjectStore<unknown, string[], string, "readwrite">} Writable */

/**
 * @typedef {object} Commit See wamp_py.codex.store.port.
 * @property {string | undefined} expected
 * @property {string} head
 * @property {Uint8Array} put The new records, end to end.
 * @property {string} putSizes Each one's number and size, as JSON.
 * @property {number[]} delete
 * @property {[number, Uint8Array][]} putSegments
 * @property {number[]} dropSegments
 * @property {boolean} wipe
 * @property {boolean} freesSpace
 */

const STORES = ["head", "records", "segments", "vault", "reserve", "answers"];
// A build that opens version 1 would erase an entry and leave its text in `answers`.
const VERSION = 2;
const ONLY = 0; // The key in a store that holds one value.
const RESERVE_BYTES = 1 << 20;
const OPEN_MS = 20e3;
const CONNECTION_LOST = ["InvalidStateError", "UnknownError", "AbortError"];
const NOTHING = new Uint8Array();

export class Database {
  #name;
  #onCleared;
  /** @type {Promise<Connection> | undefined} */
  #connection;
  #hasOpened = false;

  /** @param {string} name @param {() => void} onCleared */
  constructor(name, onCleared) {
    this.#name = name;
    this.#onCleared = onCleared;
  }

  async open() {
    await this.#use(async () => {});
  }

  /** Every request starts with this, so it is spared the wrapper's proxies and promises. */
  head() {
    return this.#use((connection) => {
      const request = unwrap(connection).transaction("head").objectStore("head").get(ONLY);
      return new Promise((resolve, reject) => {
        request.onsuccess = () => resolve(request.result);
        request.onerror = () => reject(request.error);
      });
    });
  }

  /** Records come back in one buffer, since each value handed to Python has its price. */
  read(/** @type {number} */ first, /** @type {number} */ last) {
    return this.#use(async (connection) => {
      const transaction = connection.transaction(["head", "records"]);
      const records = transaction.objectStore("records");
      const range = IDBKeyRange.bound(first, last);
      const [head, numbers, stored] = await Promise.all([
        transaction.objectStore("head").get(ONLY),
        records.getAllKeys(range),
        records.getAll(range),
        transaction.done,
      ]);
      const values = stored.map((value) => (value instanceof Uint8Array ? value : NOTHING));
      const sizes = values.map((value) => value.length);
      const bytes = new Uint8Array(sizes.reduce((sum, size) => sum + size, 0));
      let offset = 0;
      for (const value of values) {
        bytes.set(value, offset);
        offset += value.length;
      }
      return { index: JSON.stringify([head ?? null, numbers, sizes]), bytes };
    });
  }

  /** @param {number} number */
  async segment(number) {
    const value = await this.#use((connection) => connection.get("segments", number));
    return value instanceof Uint8Array ? value : undefined;
  }

  /** @param {Commit} commit */
  commit(commit) {
    const stores = ["head", "records", "segments", "answers"];
    return this.write(commit.freesSpace, stores, async (store) => {
      const [head, records, segments] = [store("head"), store("records"), store("segments")];
      if ((await head.get(ONLY)) !== commit.expected) return false;
      await Promise.all([
        ...(commit.putSegments.length ? [] : [store("answers").clear()]),
        ...(commit.wipe ? [records.clear(), segments.clear()] : []),
        ...commit.delete.map((number) => records.delete(number)),
        ...commit.dropSegments.map((number) => segments.delete(number)),
        putAll(unwrap(records), commit),
        ...commit.putSegments.map(([number, value]) => segments.put(value, number)),
        head.put(commit.head, ONLY),
      ]);
      return true;
    });
  }

  /** @param {string} key @returns {Promise<string | undefined>} */
  vaultGet(key) {
    return this.#use((connection) => connection.get("vault", key));
  }

  /** @param {string} prefix @returns {Promise<string>} The keys and their values, as JSON. */
  vaultItems(prefix) {
    return this.#use(async (connection) => {
      const { store, done } = connection.transaction("vault");
      const range = IDBKeyRange.bound(prefix, `${prefix}\uffff\uffff`);
      const [keys, values] = await Promise.all([
        store.getAllKeys(range),
        store.getAll(range),
        done,
      ]);
      return JSON.stringify([keys, values]);
    });
  }

  /** Revoking a grant and erasing from a saved chat are both writes, and must work when full. */
  vaultSet(/** @type {string} */ key, /** @type {string} */ value) {
    return this.write(true, ["vault"], (store) => store("vault").put(value, key));
  }

  /** @param {string} key */
  vaultDelete(key) {
    return this.write(true, ["vault"], (store) => store("vault").delete(key));
  }

  /**
   * At the quota even a removal fails, because it also writes the head. So ordinary writes keep
   * a reserve, which a removal may give up, and they fail until there is room for it again.
   *
   * @template T
   * @param {boolean} mayUseReserve
   * @param {string[]} stores
   * @param {(store: (name: string) => Writable) => Promise<T>} change
   */
  async write(mayUseReserve, stores, change) {
    try {
      return await this.transact(stores, async (store) => {
        const reserve = store("reserve");
        const isMissing = !mayUseReserve && !(await reserve.count(ONLY));
        if (isMissing) await reserve.put(incompressible(RESERVE_BYTES), ONLY);
        return change(store);
      });
    } catch (error) {
      if (!mayUseReserve || /** @type {any} */ (error).code !== "STORAGE_FULL") throw error;
      await this.transact([], (store) => store("reserve").delete(ONLY));
      return this.transact(stores, change);
    }
  }

  /**
   * @template T
   * @param {string[]} stores
   * @param {(store: (name: string) => Writable) => Promise<T>} change
   */
  transact(stores, change) {
    return this.#use(async (connection) => {
      const names = [...stores, "reserve"];
      const transaction = connection.transaction(names, "readwrite", { durability: "strict" });
      const changing = change((name) => transaction.objectStore(name));
      // A throw between two requests would otherwise commit the first of them alone.
      changing.catch(() => transaction.abort()).catch(() => {});
      await Promise.allSettled([changing, transaction.done]);
      if (transaction.error) throw transaction.error;
      return (await Promise.all([changing, transaction.done]))[0];
    });
  }

  /**
   * Browsers drop connections: Safari at will, the others when site data is cleared. Running a
   * commit again is safe, since it is conditional.
   *
   * @template T
   * @param {(connection: Connection) => Promise<T>} operation
   * @returns {Promise<T>}
   */
  async #use(operation, mayRetry = true) {
    this.#connection ??= this.#connect();
    const connecting = this.#connection;
    try {
      return await operation(await connecting);
    } catch (error) {
      const isOpen = await connecting.then(Boolean, () => false);
      const isLost = CONNECTION_LOST.includes(/** @type {Error} */ (error).name);
      if ((isLost || !isOpen) && this.#connection === connecting) {
        this.#connection = undefined;
        if (isOpen) (await connecting).close();
      }
      if (isLost && mayRetry) return this.#use(operation, false);
      throw explain(/** @type {Error} */ (error));
    }
  }

  async #connect() {
    let isNew = false;
    const opening = openDB(this.#name, VERSION, {
      upgrade(connection, oldVersion) {
        isNew = !oldVersion;
        const missing = STORES.filter((name) => !connection.objectStoreNames.contains(name));
        for (const name of missing) connection.createObjectStore(name);
      },
      // Someone is deleting or upgrading the database, and waits for this connection.
      blocking: () => opening.then((connection) => connection.close()),
      // Reopening at once finds out whether site data was cleared, so that pages can be told.
      terminated: () => this.head().catch(() => {}),
    });
    const timeout = AbortSignal.timeout(OPEN_MS);
    /** @type {Connection} */
    const connection = await new Promise((resolve, reject) => {
      opening.then(resolve, reject);
      timeout.onabort = () => reject(timeout.reason);
    });
    if (isNew && this.#hasOpened) this.#onCleared();
    this.#hasOpened = true;
    return connection;
  }
}

/**
 * Without a promise for each record. One that fails aborts the transaction.
 *
 * @param {IDBObjectStore} records @param {Commit} commit
 */
function putAll(records, { put, putSizes }) {
  let offset = 0;
  for (const [number, size] of JSON.parse(putSizes)) {
    records.put(put.slice(offset, offset + size), number);
    offset += size;
  }
}

/** Browsers compress what they store, and zeros would reserve nothing. */
function incompressible(/** @type {number} */ size) {
  const bytes = new Uint8Array(size);
  const most = 65536; // getRandomValues fills no more at once.
  for (let at = 0; at < size; at += most) crypto.getRandomValues(bytes.subarray(at, at + most));
  return bytes;
}

/** @param {Error} error */
function explain({ name, message }) {
  if (name === "QuotaExceededError") {
    return codedError(
      "The browser has no room left for this site, and nothing was written. " +
        "Export a backup, then forget some entries or free disk space.",
      "STORAGE_FULL",
    );
  }
  if (name === "VersionError") {
    return codedError(
      "This store was written by a newer version of wamp-py, and was left untouched. " +
        "Reload the page, or ask the site to update.",
    );
  }
  return codedError(
    `The browser's storage (IndexedDB) is blocked or not working (${name}: ${message}). ` +
      "Allow this site to store data, then try again.",
  );
}
