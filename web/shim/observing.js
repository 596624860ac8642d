// What follows a call of `wampPy.observe`: the notice, the prompt, and clearing what waited.

import { describe } from "./errors.js";

/**
 * @typedef {import("./loop.js").Batch} Batch
 * @typedef {import("./loop.js").Loop} Loop
 */

const WAITS_MS = 7 * 864e5;
/** The visitor's no, which waits for the engine among the batches. */
const STOP = "observed:stop";
/** The engine will never take a batch that it has answered with one of these. */
const REFUSED = ["INVALID_INPUT", "PERMISSION_DENIED", "NOT_FOUND"];

let isListening = false;

/** @param {(prompts: typeof import("../ui/prompts.js")) => unknown} show */
const draw = (show) => import("../ui/prompts.js").then(show).catch(() => {});

/** Sends what earlier pages left, or what failed. @param {Loop} loop */
export function resume(loop) {
  const { host } = loop;
  const { local } = host;
  for (const batch of loop.waiting().sort((a, b) => a.at - b.at || a.count - b.count)) {
    const waited = Date.now() - batch.at;
    if (batch.id === STOP) stopKeeping(loop).catch(() => {});
    else if (waited > WAITS_MS) local.set(batch.id);
    else settle(loop, batch, local, host.request("loop.observe", { ...batch, waited }, batch));
  }
}

/**
 * @param {Loop} loop
 * @param {Batch} batch
 * @param {Loop["host"]["local"]} local That of the batch's store, which may be open no longer.
 * @param {Promise<any> | false} sent
 */
export function follow(loop, batch, local, sent) {
  if (sent) settle(loop, batch, local, sent);
  if (local !== loop.host.local || !batch.messages?.length) return;
  listen(loop);
  loop.passed ??= new Set();
  for (const message of batch.messages)
    loop.passed.add(JSON.stringify([batch.conversation, message]));
  if (!local.get(batch.id)) return;
  tell(loop, batch);
  // A history that has only grown takes the place of the shorter one.
  const grown = openEnded(batch);
  for (const other of loop.waiting()) {
    const isShorter = other.messages?.length < batch.messages.length;
    if (isShorter && grown.startsWith(openEnded(other))) local.set(other.id);
  }
}

/** @param {Loop} loop @param {Batch} batch @param {Loop["host"]["local"]} local @param {Promise<any>} sent */
async function settle(loop, batch, local, sent) {
  try {
    const { stored, suggestions, accepted } = await sent;
    local.set(batch.id);
    if (!stored || local !== loop.host.local || local.get(STOP)) return;
    tell(loop, batch);
    if (loop.suggests && suggestions.length > accepted) {
      draw((prompts) => prompts.suggest(loop.host, batch.space, suggestions));
    }
  } catch (error) {
    if (REFUSED.includes(describe(error).code)) local.set(batch.id);
  }
}

/** @param {Loop} loop @param {Batch} batch */
function tell(loop, { at }) {
  const { local } = loop.host;
  if (local.get("told")) return;
  local.set("untold_since", Math.min(at, local.get("untold_since") ?? at));
  draw((prompts) => prompts.tellOfKeeping(loop.host, () => stopKeeping(loop)));
}

/**
 * It also erases what was kept before the visitor could answer, and holds from this moment on,
 * even if the engine only hears of it from a later page.
 * @param {Loop} loop
 */
async function stopKeeping({ host, waiting }) {
  const { local } = host;
  for (const { id } of waiting()) local.set(id);
  local.set(STOP, { id: STOP, at: 0 });
  await host.request("privacy.keep_turns", { keep: false, erase_since: local.get("untold_since") });
  local.set(STOP);
}

/** @param {Loop} loop */
function listen(loop) {
  if (isListening) return;
  isListening = true;
  const { host } = loop;
  let { store } = host;
  // Erasing everything leaves no marks, but the site's chat still has its history, and passes it again.
  host.on("reset", () => {
    const erased = [...(loop.erased ?? []), ...(loop.passed ?? [])];
    loop.erased = new Set(store === host.store ? erased : []);
    [loop.passed, store] = [undefined, host.store];
  });
  host.on("mirror", () => {
    if (host.mirror("refuses_turns")) for (const { id } of loop.waiting()) host.local.set(id);
  });
  addEventListener("online", () => resume(loop));
}

/** Its JSON, open at the end of its messages. @param {Batch} batch */
function openEnded({ space, conversation, accept, messages }) {
  return JSON.stringify([space, conversation, accept, messages]).slice(0, -2);
}
