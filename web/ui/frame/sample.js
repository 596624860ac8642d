import { SAMPLE_SPACE } from "../../shim/host.js";
import { preference } from "../preference.js";

/**
 * Seeds the sample on a first visit, and opens its space while the store holds nothing else.
 * The visit is noted outside the store, so that the sample does not come back after an eviction.
 * @param {import("../base.js").Host} host
 */
export async function showSample(host) {
  const visited = preference(host, "visited");
  try {
    const { alone } = await host.request("sample.seed", { only_look: Boolean(visited.get()) });
    visited.set(Date.now());
    if (alone && !host.session.get("space")) host.space = SAMPLE_SPACE;
  } catch (error) {
    // With no room for a sample, the person can still read, export and forget.
    if (/** @type {import("../base.js").Failure} */ (error).code !== "STORAGE_FULL") throw error;
  }
}

/** @param {import("../base.js").Host} host */
export function leaveSample(host) {
  if (host.space === SAMPLE_SPACE) host.space = host.rememberedSpace;
}
