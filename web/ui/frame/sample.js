import { preference } from "../preference.js";

/**
 * Python seeds only a store that has never held anything. The visit is noted here as well,
 * outside the store, so that the sample does not come back after "Erase everything".
 * @param {import("../base.js").Host} host
 */
export async function seedOnFirstVisit(host) {
  const visited = preference(host, "visited");
  if (visited.get()) return;
  try {
    await host.request("sample.seed");
    visited.set(Date.now());
  } catch (error) {
    // With no room for a sample, the person can still read, export and forget.
    if (/** @type {import("../base.js").Failure} */ (error).code !== "STORAGE_FULL") throw error;
  }
}
