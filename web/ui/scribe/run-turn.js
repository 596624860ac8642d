import { reachEndpoint } from "./local-network.js";
import { endpointParams } from "./visit-key.js";

/** @typedef {import("../base.js").Host} Host */

/** The latest run in each space. The next one waits for it. @type {Map<string, Promise<void>>} */
const runs = new Map();

/**
 * Carries tool calls between the loop, which is Python, and the page's tools, until the turn is
 * over or waits for the person. It keeps to `space` whichever one is open meanwhile.
 * @param {Host} host
 * @param {string} space
 */
export function runTurn(host, space) {
  const run = () => carryCalls(host, space);
  const next = (runs.get(space) ?? Promise.resolve()).then(run, run);
  runs.set(space, next);
  return next;
}

/** @param {Host} host @param {string} space */
async function carryCalls(host, space) {
  const { store, purpose, persona } = host;
  while (host.store === store) {
    const params = { ...endpointParams(host), purpose, persona };
    const { call } = await reachEndpoint(host, "scribe.advance", params, space);
    // After a logout or a login, the call must not reach the next person's store.
    if (!call || host.store !== store) return;
    const result = await host.runTool(call.name, call.arguments, { space, caller: "scribe" });
    await host.request("scribe.report", { key: call.key, result }, { space });
  }
}
