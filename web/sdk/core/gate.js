import { announce } from "./events.js";
import { asProtocolError, protocolError } from "./results.js";

/** @import * as Wamp from "../sdk.js" */

/** @type {Wamp.Capability[]} */
const BOTH = ["read", "write"];

/** @type {(capabilities: Wamp.Capability[]) => Wamp.PermissionType[]} */
const named = (capabilities) =>
  capabilities.map((each) => (each === "read" ? "context.read" : "context.write"));

/** @type {(app: Wamp.AppInfo) => Wamp.Capability[]} */
function wantedBy({ requestedCapabilities, permissions }) {
  const names = Array.isArray(permissions) ? permissions : [];
  const wanted = BOTH.filter(
    (capability) =>
      requestedCapabilities?.[capability] ??
      names.some(
        (name) => /\.write$/.test(name) === (capability === "write") || name === "context",
      ),
  );
  return wanted.length ? wanted : BOTH.filter((each) => requestedCapabilities?.[each] !== false);
}

/**
 * WAMP's side of permission, over a provider's own record of what the person decided.
 * @param {string} providerId
 * @param {Wamp.Permissions} permissions
 */
export function createGate(providerId, permissions) {
  const held = () => BOTH.filter((capability) => permissions.current()?.[capability]);
  const domain = globalThis.location?.hostname;

  let known = held();
  function announceChanges() {
    const before = known;
    known = held();
    const gained = named(known.filter((capability) => !before.includes(capability)));
    const lost = named(before.filter((capability) => !known.includes(capability)));
    if (gained.length) {
      const detail = { domain, permissions: gained, granted: true };
      announce("agentMemoryPermissionGranted", providerId, detail);
    }
    if (lost.length) {
      const detail = { domain, permissions: lost, granted: false };
      announce("agentMemoryPermissionRevoked", providerId, detail);
    }
  }
  permissions.watch?.(announceChanges);

  /** @type {(app: Wamp.AppInfo) => Promise<Wamp.PermissionResult>} */
  async function request(app) {
    await permissions.ready;
    const before = permissions.current();
    const wanted = wantedBy(app ?? {});
    const lacking = () => wanted.filter((capability) => !held().includes(capability));
    let error;
    try {
      if (typeof app?.appName !== "string" || !app.appName.trim() || !wanted.length) {
        throw protocolError("INVALID_OPTIONS", "Give an appName, and ask to read or to write.");
      }
      const quiet = (before?.quietUntil ?? 0) > Date.now();
      if (lacking().length && !quiet) await permissions.ask(app, lacking());
    } catch (thrown) {
      error = asProtocolError(thrown);
    }
    announceChanges();
    return {
      granted: !error && !lacking().length,
      isFirstTime: !before,
      domain,
      permissions: named(known),
      deniedPermissions: named(lacking()),
      capabilities: { read: known.includes("read"), write: known.includes("write") },
      ...(error && { error }),
    };
  }

  /** @type {Promise<unknown>} */
  let queue = Promise.resolve();
  return {
    /** @type {Wamp.MemoryProvider["isPermissionGranted"]} */
    isGranted: (site, capability) =>
      (!site || [domain, location.host, location.origin].includes(site)) &&
      held().some((each) => !capability || each === capability),

    /**
     * Requests take turns, so that one answer settles all that were made at once.
     * @param {Wamp.AppInfo} app
     */
    request(app) {
      const turn = queue.then(() => request(app));
      queue = turn.catch(() => {});
      return turn;
    },

    /** @param {Wamp.Capability} capability */
    async require(capability) {
      await permissions.ready;
      if (held().includes(capability)) return;
      permissions.refused?.(capability);
      throw protocolError("PERMISSION_DENIED", `This site has no permission to ${capability}.`);
    },
  };
}
