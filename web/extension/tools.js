// Offers the lore tools through WebMCP, on a site that the person has picked.

import { failedResult } from "../shim/errors.js";
import { tools } from "../shim/generated.js";

/** @type {Map<string, AbortController>} */
const registered = new Map();

/**
 * Registers or withdraws tools to match the person's decision. The engine checks each call anyway.
 * @param {import("./decisions.js").Decision | undefined} decision
 * @param {(method: string, params: object) => Promise<any>} request
 */
export function offerTools(decision, request) {
  const context = Reflect.get(document, "modelContext") ?? Reflect.get(navigator, "modelContext");
  if (!context?.registerTool || window !== top) return;
  for (const { set, ...tool } of tools) {
    const { name, annotations } = tool;
    const isAllowed = decision?.tools === "write" || (decision?.tools && annotations.readOnlyHint);
    if (set !== "lore" || !isAllowed) {
      registered.get(name)?.abort();
      registered.delete(name);
    } else if (!registered.has(name)) {
      const execute = (/** @type {object} */ input) =>
        request("agents.call", { name, arguments: input ?? {} }).catch(failedResult);
      registered.set(name, register(context, { ...tool, execute }));
    }
  }
}

/** @param {any} context @param {{name: string, execute: Function}} tool */
function register(context, tool) {
  const stop = new AbortController();
  const { signal } = stop;
  const attempt = async () => {
    await context.registerTool(tool, { signal });
    // Before Chrome 150 the signal meant nothing.
    if (!("modelContext" in document)) signal.onabort = () => context.unregisterTool?.(tool.name);
  };
  attempt().catch((error) => {
    console.warn(`wamp-py extension: ${tool.name} was not registered; try reloading. ${error}`);
  });
  return stop;
}
