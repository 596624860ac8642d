// The person's token. It arrives in the address, and is kept for this browser's later visits.

import { Remembered } from "../shim/remembered.js";

const kept = new Remembered("localStorage", "wamp-py.hub:");

export const token = () => /** @type {string} */ (kept.get("token") ?? "");

/** @param {string} value */
export const keepToken = (value) => kept.set("token", value);

/** Clears the address of a token or a ticket, and says whether it held one. */
export async function takeTokenFromAddress() {
  const [, kind, value] = /^#(token|ticket)=([\w-]+)/.exec(location.hash) ?? [];
  if (!kind) return false;
  history.replaceState(null, "", location.pathname);
  const headers = { Authorization: `Bearer ${value}` };
  try {
    // An old link from the history must not replace a token that works.
    const path = kind === "ticket" ? "/ticket" : "/api/hub.show";
    const reply = await fetch(path, { method: "POST", headers, body: '{"params":{}}' });
    if (reply.ok) keepToken(kind === "ticket" ? (await reply.json()).result.token : value);
  } catch {
    // The hub has stopped, which the first request will say.
  }
  return true;
}
