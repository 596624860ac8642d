// Encrypts the messages that wait for the engine, which alone can mask their secrets.

import { openDB } from "idb";

const CIPHER = { name: "AES-GCM", length: 256 };
const IV_BYTES = 12;

/** The origin's one key, which no script can export. */
async function ownKey() {
  const made = await crypto.subtle.generateKey(CIPHER, false, ["encrypt", "decrypt"]);
  const database = await openDB("wamp-py.sealing", 1, {
    upgrade: (created) => created.createObjectStore("key"),
  });
  try {
    await database.add("key", made, 0).catch(() => {}); // It fails if there is one already.
    return await database.get("key", 0);
  } finally {
    database.close();
  }
}

/** Rejects on a plain-HTTP page, and where IndexedDB is blocked. @param {unknown} value */
export async function seal(value) {
  const iv = crypto.getRandomValues(new Uint8Array(IV_BYTES));
  const plain = new TextEncoder().encode(JSON.stringify(value));
  const sealed = await crypto.subtle.encrypt({ ...CIPHER, iv }, await ownKey(), plain);
  return btoa([...iv, ...new Uint8Array(sealed)].map((byte) => String.fromCharCode(byte)).join(""));
}

/** @param {string} sealed */
export async function unseal(sealed) {
  const bytes = Uint8Array.from(atob(sealed), (byte) => byte.charCodeAt(0));
  const [iv, data] = [bytes.subarray(0, IV_BYTES), bytes.subarray(IV_BYTES)];
  const plain = await crypto.subtle.decrypt({ ...CIPHER, iv }, await ownKey(), data);
  return JSON.parse(new TextDecoder().decode(plain));
}
