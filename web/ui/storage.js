export const inExtension = location.protocol.endsWith("-extension:");

/**
 * What the browser says of this origin's storage. Outside a secure context it says nothing.
 * @returns {Promise<{persisted: boolean, usage?: number, quota?: number}>}
 */
export async function storageState() {
  try {
    const { storage } = navigator;
    // The extension's unlimitedStorage exempts it from eviction, whatever `persisted()` says.
    const persisted = inExtension || (await storage.persisted());
    return { persisted, ...(await storage.estimate()) };
  } catch {
    return { persisted: false };
  }
}

/** Asks the browser not to evict this origin. Says whether it agreed. */
export async function askToPersist() {
  try {
    return await navigator.storage.persist();
  } catch {
    return false;
  }
}
