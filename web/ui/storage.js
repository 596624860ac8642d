/**
 * What the browser says of this origin's storage. Outside a secure context it says nothing.
 * @returns {Promise<{persisted: boolean, usage?: number, quota?: number}>}
 */
export async function storageState() {
  try {
    const { storage } = navigator;
    return { persisted: await storage.persisted(), ...(await storage.estimate()) };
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
