/**
 * Sends one of WAMP's window events.
 * @param {keyof import("../sdk.js").ProtocolEventMap} type
 * @param {string} providerId
 * @param {object} [more]
 */
export function announce(type, providerId, more) {
  const detail = { providerId, timestamp: Date.now(), ...more };
  // Mock mode also runs where there is no window: in unit tests and server-side rendering.
  globalThis.dispatchEvent?.(new CustomEvent(type, { detail }));
}
