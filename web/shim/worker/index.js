// One store's worker: shared by its tabs, or a tab's own where the browser has no SharedWorker.
// Nothing here awaits at the top level, since that would lose the first connection.

import { describe } from "../errors.js";
import { uniqueId } from "../ids.js";
import { SCRIPT_URL } from "./cache.js";
import { Engine } from "./engine.js";
import { manifest } from "./manifest.js";

/** @typedef {Pick<MessagePort, "postMessage" | "onmessage">} Port */

const QUIET_MS = 100;
// Only the extension's own pages can reach its worker, and they relay the origin that the
// browser gave them. On a site, any script could claim one.
const trustsRelays = location.protocol.endsWith("-extension:");
const workerId = `${self.name} ${SCRIPT_URL} ${uniqueId()}`;
/** @type {Set<Port>} */
const ports = new Set();
/** @type {Record<string, import("../host.js").Progress>} */
const progress = {};
/** @type {Map<string, Promise<import("./engine.js").Reply>>} */
const underWay = new Map();
/** @type {ReturnType<typeof setTimeout> | undefined} */
let quiet;
/** @type {import("./offline.js").Copies | undefined} */
let copies;
/** Once a request waits for the engine, no later one may overtake it. */
let isEngineAsked = false;
/** @type {Promise<unknown>} */
let lookingUp = Promise.resolve();
const channel = new BroadcastChannel(self.name);

/** @param {object} message */
function tellPages(message) {
  for (const port of ports) port.postMessage(message);
}

/**
 * A page loads its later scripts ahead of need, unless every visit would download them anew.
 * @param {import("./offline.js").Copies} copies
 */
function offlineMessage({ pageScripts, areNew, hostCaches }) {
  return { offline: areNew || hostCaches ? pageScripts : [] };
}

function die() {
  tellPages({ dying: true });
  close();
}

const engine = new Engine(self.name, {
  emit(event, data) {
    tellPages({ event, data });
    channel.postMessage({ worker: workerId, event, data });
    if (event === "changed") engine.importLibraries.fetchAhead();
  },
  report(data) {
    progress[data.phase] = data;
    tellPages({ event: "progress", data });
  },
  onCopies(made) {
    tellPages(offlineMessage(made));
    copies = { ...made, areNew: false };
  },
  onFatal: die,
});

channel.onmessage = ({ data: { event, data } }) => engine.app?.hear(event, JSON.stringify(data));

/** Pages wait on this lock to learn of the worker's death. */
const holdingLock = new Promise((resolve) => {
  const hold = () => new Promise(() => resolve(true));
  if (navigator.locks) navigator.locks.request(workerId, hold).catch(() => resolve(false));
  else resolve(false);
});

/** @param {Port} port */
async function greet(port) {
  port.postMessage({ greeting: workerId, locked: await holdingLock });
  for (const data of Object.values(progress)) {
    if (data.state !== "failed" || data.phase === "model") {
      port.postMessage({ event: "progress", data });
    }
  }
}

/** @param {Port} port */
function connect(port) {
  ports.add(port);
  const greeted = greet(port);
  /** @type {Promise<import("./engine.js").App> | undefined} */
  let welcomed;
  let missedCopies = copies;
  port.onmessage = async ({ data }) => {
    if (data.leaving) return ports.delete(port);
    if (data.unlocked) return die();
    if (data.online) return engine.app?.came_online();
    engine.model.obey(data.model);
    if (!engine.app) anticipate(data.message);
    const reply = engine.app ? undefined : await firstAnswer(data);
    await greeted;
    if (reply) port.postMessage({ id: data.id, reply });
    // The engine starts either way, for its upkeep and for the next request.
    welcomed ??= welcome(port);
    // A page that is told of a failed start hangs up, and tries again on a new port.
    await welcomed
      .then(async (app) => {
        if (!reply) await answer(app, port, data);
        if (callerOf(data) === location.origin) app.note_request(data.message);
      })
      .then(startModelWhenQuiet, () => {});
    // Only now, since loading those scripts would hold up the page's first answer.
    if (missedCopies) port.postMessage(offlineMessage(missedCopies));
    missedCopies = undefined;
  };
}

/** @param {import("../connection.js").Envelope} envelope */
function callerOf({ origin }) {
  return (trustsRelays && origin) || location.origin;
}

/** @param {import("../connection.js").Envelope} envelope */
function firstAnswer({ message, origin }) {
  const found = lookingUp.then(async () => {
    const isOwn = !origin || origin === location.origin;
    const mayHaveOne = isOwn && !isEngineAsked;
    const reply = mayHaveOne && (await engine.firstAnswers.take(message).catch(() => {}));
    isEngineAsked ||= !reply && JSON.parse(message).method !== "store.ready";
    return reply;
  });
  lookingUp = found;
  return found;
}

/** Lets the model's download or start overlap Python's, if the request will need it. */
function anticipate(/** @type {string} */ message) {
  const { name, prompt, arguments: args } = JSON.parse(message).params ?? {};
  const isWrite = manifest.writingTools.includes(name);
  if (isWrite) engine.model.want();
  if (isWrite || prompt || args?.query) engine.model.hurry();
}

/** Starts the engine, and brings the page's mirror up to date before its first reply. */
async function welcome(/** @type {Port} */ port) {
  try {
    const app = await engine.start();
    const message = { id: uniqueId(), method: "store.ready", params: {} };
    const [reply] = await app.handle(JSON.stringify(message), location.origin);
    const { result } = JSON.parse(reply);
    if (result) port.postMessage({ event: "published", data: result.mirror });
    return app;
  } catch (error) {
    port.postMessage({ failed: describe(error) });
    throw error;
  }
}

/**
 * A page that comes back from the back-forward cache asks again for what is still under way.
 *
 * @param {import("./engine.js").App} app
 * @param {Port} port
 * @param {import("../connection.js").Envelope} envelope
 */
async function answer(app, port, envelope) {
  const { id, message, blob, waited = 0 } = envelope;
  const caller = callerOf(envelope);
  const key = `${caller} ${id}`;
  clearTimeout(quiet);
  try {
    const handling = underWay.get(key) ?? handle(app, message, caller, blob, waited);
    underWay.set(key, handling);
    const [reply, attachment] = await handling;
    port.postMessage({ id, reply, blob: attachment && new Blob(attachment) });
  } catch (error) {
    port.postMessage({ id, reply: JSON.stringify({ error: describe(error) }) });
  }
  underWay.delete(key);
  // The interface opens with this, and may be asked to import while offline.
  if (message.includes('"method":"spaces.show"')) engine.importLibraries.fetchAhead();
}

function startModelWhenQuiet() {
  clearTimeout(quiet);
  quiet = setTimeout(() => engine.model.start(), QUIET_MS);
}

/**
 * @param {import("./engine.js").App} app
 * @param {string} message @param {string} caller @param {Blob | undefined} blob @param {number} waited
 */
async function handle(app, message, caller, blob, waited) {
  if (!blob) return app.handle(message, caller, blob, waited);
  // The wait counts, so that an import cannot outlast an erase that comes meanwhile.
  const since = Date.now();
  await engine.importLibraries.install();
  return app.handle(message, caller, blob, waited + Math.max(0, Date.now() - since));
}

if ("onconnect" in self) {
  Object.assign(self, { onconnect: (/** @type {MessageEvent} */ { ports }) => connect(ports[0]) });
} else {
  connect(/** @type {Port} */ (/** @type {unknown} */ (self)));
}
