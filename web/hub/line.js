// The page's line to the hub. wamp_py/native/hub/page.py is the other end.

import { codedError } from "../shim/errors.js";
import { fetchAsPerson } from "./token.js";

const RETRY_MS = 1000;

/**
 * @param {{id: string, method: string, params: object, space: string, tab: string}} message
 * @param {Blob} [blob]
 * @returns {Promise<any>}
 */
export async function send(message, blob) {
  const path = message.method.startsWith("hub.") ? message.method : "call";
  /** @type {string | FormData} */
  let body = JSON.stringify(message);
  if (blob) {
    const form = new FormData();
    form.set("message", body);
    form.set("name", blob instanceof File ? blob.name : "");
    form.set("file", blob, "file");
    body = form;
  }
  const { result, error } = await fetchAsPerson(`/api/${path}`, { method: "POST", body })
    .then(read)
    .catch(() => {
      const orFile = blob ? " If it is running, choose the file again." : "";
      const error = codedError(
        `The hub does not answer. Run wamp-py hub, then try again.${orFile}`,
      );
      throw Object.assign(error, { unanswered: true });
    });
  if (error) throw Object.assign(new Error(error.message), error);
  return result;
}

/** @param {Response} response */
async function read(response) {
  const beside = response.headers.get("Wamp-Reply");
  if (!beside) return response.json();
  const { result } = JSON.parse(beside);
  return { result: { ...result, blob: new Blob([await response.blob()], { type: result.type }) } };
}

/**
 * Hears the hub's events for all of this browser's tabs, when its turn comes. A browser allows a
 * host six connections, so one tab listens. It has to be in sight, or it might be frozen.
 * @param {(event: string, data: any) => void} onEvent
 */
export function listenForAllTabs(onEvent) {
  let turn = new AbortController();
  const queueUp = () => {
    turn.abort();
    if (document.hidden) return;
    turn = new AbortController();
    const { signal } = turn;
    navigator.locks
      .request("wamp-py.hub", { signal }, async () => {
        while (!signal.aborted) {
          await readEvents(signal, onEvent).catch(() => {});
          if (!signal.aborted) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        }
      })
      .catch(() => {});
  };
  document.addEventListener("visibilitychange", queueUp);
  queueUp();
}

/** @param {AbortSignal} signal @param {(event: string, data: any) => void} onEvent */
async function readEvents(signal, onEvent) {
  const { ok, body } = await fetchAsPerson("/api/events", { signal });
  if (!ok || !body) return;
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = (unfinished + piece.value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const { event, data } of lines.map((line) => JSON.parse(line))) onEvent(event, data);
  }
}
