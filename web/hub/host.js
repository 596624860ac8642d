import { createHost } from "../shim/host.js";
import { qualifiedName, uniqueId } from "../shim/ids.js";
import { Remembered } from "../shim/remembered.js";
import { listenForAllTabs, send } from "./line.js";

/** What the views listen for. Of another process's write, the hub knows only that there was one. */
const ANYTHING_CHANGED = ["changed", "imports", "scribe"];

/** A Host whose engine is the hub. It starts no worker. */
export function hubHost() {
  const host = createHost({ base: `${location.origin}/` });
  host.request = (method, params = {}, { space = host.space, blob } = {}) =>
    send({ id: uniqueId(), method, params, space, tab: host.tab }, blob);

  // Every tab's Host hears of other engines' events on this channel, this tab's included.
  const channel = new BroadcastChannel(qualifiedName(host.store));
  /** @param {string} event @param {unknown} data */
  const tell = (event, data) => channel.postMessage({ worker: "hub", event, data });
  const refresh = () => {
    for (const event of ANYTHING_CHANGED) tell(event, { spaces: [host.space] });
  };
  const known = new Remembered("localStorage", "wamp-py.hub:");

  listenForAllTabs((event, data) => {
    if (event === "elsewhere") return refresh();
    if (event === "reset") known.set("wiped");
    if (event !== "hello") return tell(event, data);
    // Nobody was listening, so anything may have happened.
    const wiped = data.wiped ?? 0;
    if ((known.get("wiped") ?? wiped) !== wiped) tell("reset", {});
    known.set("wiped", wiped);
    tell("published", data.mirror);
    tell("reconnected", {});
    refresh();
  });
  return host;
}
