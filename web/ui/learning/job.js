import { reachEndpoint } from "../scribe/local-network.js";
import { endpointParams } from "../scribe/visit-key.js";

/**
 * As in wamp_py/learning/review.py.
 * @typedef {{id: string, total: number, done: number, problem: string}} Job
 */

/** @type {Map<string, Promise<void>>} */
const running = new Map();

/**
 * Sends a space's batches to the model until its job ends or pauses, whichever view is open.
 * The page drives it, because only this tab may hold the key.
 * @param {import("../base.js").Host} host
 * @param {string} space
 */
export function runJob(host, space) {
  const { store } = host;
  const name = JSON.stringify([store, space]);
  const send = async () => {
    while (host.store === store) {
      const { job } = await reachEndpoint(host, "learning.send", endpointParams(host), space);
      if (!job || job.problem) return;
    }
  };
  if (!running.has(name))
    running.set(
      name,
      send().finally(() => running.delete(name)),
    );
  return running.get(name);
}

/** Whether a job should go on here without being asked. @param {Job | null} job @param {{lacks_key: boolean} | null} endpoint */
export const goesOn = (job, endpoint) =>
  Boolean(job && !job.problem && endpoint && !endpoint.lacks_key);
