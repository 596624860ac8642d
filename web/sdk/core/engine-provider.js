import { buildProvider } from "./provider.js";

/** @import * as Wamp from "../sdk.js" */

/**
 * This product's provider, in a page or from the extension: each call is a route in the engine.
 * @param {{providerId: string, providerName: string, version: string}} identity
 * @param {Wamp.Permissions} permissions
 * @param {(method: string, params: object) => Promise<any>} request
 */
export const engineProvider = (identity, permissions, request) =>
  buildProvider({
    ...identity,
    description: "Memory that lives in this browser, where its owner can read and correct it.",
    // A first call also starts Python and the model, on whatever phone this is.
    timeoutMs: 60_000,
    permissions,
    read: (options) => request("wamp.get_context", { options }),
    write: (context, options) => request("wamp.provide_context", { context, options }),
    contribute: ({ memories, agentId }) =>
      request("wamp.contribute_memory", { memories, source: agentId }),
  });
