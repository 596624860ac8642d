import { Remembered } from "../../shim/remembered.js";
import { QUIET_MS } from "../constants.js";
import { buildProvider } from "../core/provider.js";
import { askConsent } from "../dialogs/consent.js";

/** @import * as Wamp from "../sdk.js" */

/** @type {typeof Wamp.localPermissions} */
export function localPermissions(providerId, providerName) {
  const decisions = new Remembered("localStorage", "wamp-provider:");
  let changed = () => {};
  return {
    current: () => decisions.get(providerId),
    async ask(app, capabilities) {
      const note = `This memory is kept by ${providerName}.`;
      const allowed = await askConsent({ origin: location.origin, app, capabilities, note });
      const decision = allowed
        ? Object.fromEntries(capabilities.map((capability) => [capability, true]))
        : { quietUntil: Date.now() + QUIET_MS };
      decisions.set(providerId, { ...decisions.get(providerId), ...decision });
    },
    watch(listener) {
      changed = listener;
      addEventListener("storage", listener);
    },
    revoke() {
      decisions.set(providerId);
      changed();
    },
  };
}

/** @type {typeof Wamp.createProvider} */
export function createProvider(definition) {
  const { providerId, providerName, read, permissions } = definition ?? {};
  if (!providerId || !providerName || typeof read !== "function") {
    throw new TypeError("A provider needs a providerId, a providerName and a read function.");
  }
  return buildProvider({
    ...definition,
    permissions: permissions ?? localPermissions(providerId, providerName),
  });
}
