// Counts a store's entries one by one, where the saved counts are missing or out of date: the first
// release saved none, and a tab may close before its engine has. The records' layout is that of
// wamp_py/packing.py and wamp_py/codex/store/records.py.

const PARTITION = "codex#";
const decoder = new TextDecoder();

/** The space of a record that holds a current entry. @param {Uint8Array} record */
function spaceOf(record) {
  const json = (/** @type {number} */ start, /** @type {number} */ length) =>
    JSON.parse(decoder.decode(record.subarray(start, start + length)));
  try {
    const headerLength = new DataView(record.buffer, record.byteOffset).getUint32(4, true);
    const [[table], [itemLength]] = json(8, headerLength);
    if (table !== "codex" || !itemLength) return undefined;
    const { pk, text, superseded_by, tab, expires } = json(8 + headerLength, itemLength);
    const isCurrent = text && !superseded_by && !tab && !(expires?.N <= Date.now());
    return isCurrent && pk.S.startsWith(PARTITION) ? pk.S.slice(PARTITION.length) : undefined;
  } catch {
    return undefined; // It is damaged, and the engine will leave it out too.
  }
}

/** @param {IDBDatabase} database @returns {Promise<Record<string, number>>} by space */
export function count(database) {
  const counts = new Map();
  const reading = database.transaction("records").objectStore("records").openCursor();
  return new Promise((resolve, reject) => {
    reading.onerror = () => reject(reading.error);
    reading.onsuccess = () => {
      const cursor = reading.result;
      if (!cursor) return resolve(Object.fromEntries(counts));
      const space = spaceOf(cursor.value);
      if (space) counts.set(space, (counts.get(space) ?? 0) + 1);
      cursor.continue();
    };
  });
}
