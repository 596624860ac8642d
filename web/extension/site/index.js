// The content script of a site that the person has picked. It shares the page's document, and none
// of its objects. It holds nothing from memory except what the person has chosen to insert.

import { stateOf, watchStates } from "../decisions.js";
import { deliver } from "../deliver.js";
import { keepMessages } from "./conversation.js";
import { watchDwelling } from "./dwelling.js";
import { offerPicker } from "./offering.js";

function start() {
  /** @type {import("../decisions.js").SiteState | undefined} */
  let state;
  const refresh = async () => {
    state = await stateOf(origin);
  };
  const arrive = () => Promise.all([refresh(), deliver("sites", "arrived", {})]);
  /**
   * A script outlives its extension, which then has no id.
   * @type {(list: "on" | "keeping", feature: import("../decisions.js").Feature) => () => boolean}
   */
  const has = (list, feature) => () =>
    Boolean(chrome.runtime?.id && state?.[list].includes(feature));

  // Before anything is awaited, so that these hear of each event ahead of the page's own scripts.
  keepMessages(has("on", "messages"), has("keeping", "messages"));
  offerPicker(has("on", "picker"));
  watchDwelling(has("keeping", "pages"), () => deliver("sites", "sites.visited", {}));

  watchStates(refresh);
  addEventListener("pageshow", ({ persisted, isTrusted }) => persisted && isTrusted && arrive());
  document.addEventListener("prerenderingchange", arrive, { once: true });
  arrive();
}

// An open tab is given this script again whenever the picks change.
const STARTED = Symbol.for("started");
if (!(STARTED in globalThis || chrome.extension.inIncognitoContext)) {
  Reflect.set(globalThis, STARTED, true);
  start();
}
