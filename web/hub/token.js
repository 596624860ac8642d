// The person's token arrives in the address, and stays in this tab's memory. What is stored and sent
// is a pass made from it, which ends when the hub stops: another program may serve this port next.
// wamp_py/native/hub/home.py is the other end.

import { Remembered } from "../shim/remembered.js";

const kept = new Remembered("localStorage", "wamp-py.hub:");
let token = "";

const storedPass = () => /** @type {string} */ (kept.get("token") ?? "");

/** @param {string} value */
const bearing = (value) => ({ Authorization: `Bearer ${value}` });

/** @param {string} path @param {string} secret @returns {Promise<string | undefined>} */
async function tokenFor(path, secret) {
  const request = { method: "POST", headers: bearing(secret), body: '{"params":{}}' };
  const reply = await fetch(path, request);
  return reply.ok ? (await reply.json()).result.token : undefined;
}

/** @param {string} secret */
async function passFor(secret) {
  const run = await (await fetch("/run")).text();
  const bytes = (/** @type {string} */ text) => new TextEncoder().encode(text);
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", bytes(secret), algorithm, false, ["sign"]);
  const signature = await crypto.subtle.sign("HMAC", key, bytes(`${location.port || 80} ${run}`));
  return [...new Uint8Array(signature)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Says whether it works. An old link must not replace one that does. @param {string} [given] */
export async function keepToken(given) {
  const pass = given && (await passFor(given));
  if (!pass || !(await tokenFor("/api/hub.token", pass))) return false;
  token = given;
  kept.set("token", pass);
  return true;
}

/** From the pass that another tab has stored. */
const catchUp = () => tokenFor("/api/hub.token", storedPass()).then(keepToken);
addEventListener("storage", ({ key }) => key?.endsWith(":token") && catchUp().catch(() => {}));

/** As the person, also when the hub has been restarted. @param {string} path @param {RequestInit} request */
export async function fetchAsPerson(path, request) {
  const attempt = () => fetch(path, { ...request, headers: bearing(storedPass()) });
  const reply = await attempt();
  return reply.status === 401 && (await keepToken(token)) ? attempt() : reply;
}

/** Clears the address of a token or a ticket. Without one, it goes by the stored pass. */
export async function takeTokenFromAddress() {
  const [, kind, value] = /^#(token|ticket)=([\w-]+)/.exec(location.hash) ?? [];
  if (kind) history.replaceState(null, "", location.pathname);
  try {
    const given = kind === "ticket" ? await tokenFor("/ticket", value) : value;
    if (!(await keepToken(given)) && storedPass()) await catchUp();
  } catch {
    // The hub has stopped, which the first request will say.
  }
}
