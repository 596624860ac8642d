// A public site needs the person's permission to reach a server on their device or network.
// Browsers ask for it at a page's request, and never at a shared worker's.

/** @typedef {import("../base.js").Host} Host */

/** Chrome has had one permission, and then two in its place. */
const PERMISSIONS = ["local-network-access", "loopback-network", "local-network"];
const ANSWER_MS = 120_000;

/**
 * Calls a route that reaches the endpoint. If the engine finds no server there, the page makes the
 * request that lets the browser ask, and the route is called again.
 * @param {Host} host
 * @param {string} method
 * @param {Record<string, unknown>} params
 * @param {string} space
 */
export async function reachEndpoint(host, method, params, space) {
  const { store } = host;
  const reply = await host.request(method, { ...params, local_access: "unasked" }, { space });
  if (!reply.ask_access) return reply;
  const local_access = await askAccess(reply.ask_access);
  return host.store === store ? host.request(method, { ...params, local_access }, { space }) : {};
}

/** @param {string} url */
export async function askAccess(url) {
  try {
    await fetch(url, {
      method: "HEAD",
      mode: "no-cors",
      credentials: "omit",
      referrerPolicy: "no-referrer",
      cache: "no-store",
      signal: AbortSignal.timeout(ANSWER_MS),
    });
    return "asked";
  } catch {
    return (await Promise.all(PERMISSIONS.map(isDenied))).includes(true) ? "denied" : "asked";
  }
}

/** @param {any} name */
async function isDenied(name) {
  try {
    return (await navigator.permissions.query({ name })).state === "denied";
  } catch {
    return false; // This browser has no such permission.
  }
}
