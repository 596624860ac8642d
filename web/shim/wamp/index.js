import { engineProvider } from "../../sdk/core/engine-provider.js";
import { installProvider } from "../../sdk/core/registry.js";
import { version } from "../generated.js";
import { pagePermissions } from "./permissions.js";

/**
 * Puts the site's store in `window.agentMemory`, joining a registry that is already there.
 * @param {import("../host.js").Host} host
 */
export function installWamp(host) {
  const identity = { providerId: "wamp-py", providerName: "wamp-py", version };
  const permissions = pagePermissions(host);
  const registry = installProvider(engineProvider(identity, permissions, permissions.request));
  // The extension registers before any script runs, but a site that brings a store means that one.
  if (registry.getProviders()[0].providerId === "wamp-py-extension") {
    registry.setDefaultProvider?.(identity.providerId);
  }
}
