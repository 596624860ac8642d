// What follows a call of `wampPy.observe`: the notice, the prompt, and clearing what waited.

import { describe } from "./errors.js";
import { seal, unseal } from "./sealing.js";

/**
 * @typedef {import("./loop.js").Batch} Batch
 * @typedef {import("./loop.js").Loop} Loop
 * @typedef {Loop["host"]["local"]} Local A store's Web Storage, which may be open no longer.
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
export async function resume(loop) {
  const { host } = loop;
  const { local } = host;
  for (const left of loop.waiting().sort((a, b) => a.at - b.at || a.count - b.count)) {
    if (left.id === STOP) stopKeeping(loop).catch(() => {});
    else if (Date.now() - left.at > WAITS_MS) local.set(left.id);
    else {
      const batch = await opened(left);
      if (local !== host.local) return;
      if (!batch.messages || !local.get(batch.id)) continue;
      const waited = Date.now() - batch.at;
      settle(loop, batch, local, host.request("loop.observe", { ...batch, waited }, batch));
      if (!left.sealed) sealInPlace(local, batch);
    }
  }
}

/** @param {Loop} loop @param {Batch} batch @param {Local} local @param {Promise<any> | false} sent */
export async function follow(loop, batch, local, sent) {
  if (sent) settle(loop, batch, local, sent);
  const sealing = sealInPlace(local, batch);
  if (local !== loop.host.local || !batch.messages?.length) return;
  listen(loop);
  loop.passed ??= new Set();
  for (const message of batch.messages)
    loop.passed.add(JSON.stringify([batch.conversation, message]));
  if (!local.get(batch.id)) return;
  tell(loop, batch);
  await sealing;
  // A history that has only grown takes the place of the shorter one.
  const grown = openEnded(batch);
  for (const other of await Promise.all(loop.waiting().map(opened))) {
    const isShorter = other.messages?.length < batch.messages.length;
    if (isShorter && grown.startsWith(openEnded(other))) local.set(other.id);
  }
}

/** Unless it has been taken meanwhile. @param {Local} local @param {Batch} batch */
async function sealInPlace(local, batch) {
  const { messages, ...rest } = batch;
  const sealed = local.get(batch.id) && (await seal(messages).catch(() => {}));
  if (sealed && local.get(batch.id)) local.set(batch.id, { ...rest, sealed });
}

/** Without messages, if they cannot be unsealed now. @param {Batch} batch @returns {Promise<Batch>} */
async function opened({ sealed, ...batch }) {
  return sealed ? { ...batch, messages: await unseal(sealed).catch(() => {}) } : batch;
}

/** @param {Loop} loop @param {Batch} batch @param {Local} local @param {Promise<any>} sent */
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
    const { code, message } = describe(error);
    if (REFUSED.includes(code)) local.set(batch.id);
    // Sites do not await `observe`, so their developers would never see its result.
    if (code === "INVALID_INPUT") console.warn(`wampPy.observe stored nothing. ${message}`);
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
async function stopKeeping({ host }) {
  const { local } = host;
  local.clear("observed:");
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
    if (host.mirror("refuses_turns")) host.local.clear("observed:");
  });
  addEventListener("online", () => resume(loop));
}

/** Its JSON, open at the end of its messages. @param {Batch} batch */
function openEnded({ space, conversation, accept, messages }) {
  return JSON.stringify([space, conversation, accept, messages]).slice(0, -2);
}
