// Runs in the site's own world, where it is as easy to tamper with as the site itself.

import { engineProvider } from "../sdk/core/engine-provider.js";
import { installProvider } from "../sdk/core/registry.js";
import { version } from "../shim/generated.js";
import { Remembered } from "../shim/remembered.js";
import { isForeignFrame, listen, send } from "./channel.js";
import { offerTools } from "./tools.js";

/** @type {Map<number, (reply: any) => void>} */
const waiting = new Map();
let calls = 0;

listen("reply", (reply) => {
  waiting.get(reply.call)?.(reply);
  waiting.delete(reply.call);
});

/** @type {(method: string, params: object) => Promise<any>} */
async function request(method, params) {
  const { result, error } = await new Promise((resolve) => {
    waiting.set(++calls, resolve);
    send("request", { call: calls, method, params });
  });
  if (error) throw error;
  return result;
}

// The extension's storage answers a moment after the page's first script has run. Until then,
// isPermissionGranted goes by a copy of the last answer.
const copy = new Remembered("localStorage", "wamp-py-extension:");
let decision = isForeignFrame ? undefined : copy.get("decision");

const ready = new Promise((resolve) => {
  listen("decision", (message) => {
    decision = message.decision;
    if (!isForeignFrame) copy.set("decision", decision);
    offerTools(decision, request);
    resolve(undefined);
  });
});

// At once, since agents list tools right after navigation; and again for a page's own polyfill.
offerTools(decision, request);
addEventListener("load", () => offerTools(decision, request));

installProvider(
  engineProvider(
    { providerId: "wamp-py-extension", providerName: "wamp-py extension", version },
    {
      ready,
      current: () => decision,
      watch: (listener) => listen("decision", listener),
      ask: ({ appName, description }, capabilities) =>
        request("consent", { appName, description, capabilities }),
    },
    request,
  ),
);
