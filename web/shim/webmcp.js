// Registers the tools with whichever form of WebMCP the page has, if any.

import { tools } from "./generated.js";

/** @typedef {import("./host.js").Host} Host */

/**
 * @param {Host} host Its `runTool` goes through WebMCP from now on.
 * @param {string} wanted Sets or single tools, comma-separated.
 */
export function installTools(host, wanted) {
  const chosen = wanted.split(/[\s,]+/).filter(Boolean);
  const runDirectly = host.runTool;
  /** @type {Map<string, {stop: AbortController, taken?: boolean}>} */
  const registered = new Map();
  /**
   * WebMCP carries only the arguments, so a call from this page leaves the rest here.
   * @type {{key: string, options?: import("./host.js").ToolOptions, result?: Promise<any>}[]}
   */
  const expected = [];

  for (const word of chosen) {
    if (word !== "none" && !tools.some(({ name, set }) => word === name || word === set)) {
      console.warn(`wamp-py: data-tools has "${word}". Use lore, unified, wamp, none or a tool.`);
    }
  }

  /** @param {string} name @param {object} input */
  function execute(name, input) {
    const key = JSON.stringify([name, input]);
    const call = expected.find((call) => call.key === key && !call.result);
    const result = runDirectly(name, input, call?.options);
    if (call) call.result = result;
    return result;
  }

  /** @param {any} context @param {import("./generated.js").ToolDescriptor} tool */
  async function register(context, { set, ...tool }) {
    const entry = { stop: new AbortController(), taken: false };
    const { signal } = entry.stop;
    registered.set(tool.name, entry);
    if (host.purpose) tool.description += ` On this site: ${host.purpose}`;
    try {
      const run = (/** @type {object} */ input) => execute(tool.name, input ?? {});
      await context.registerTool({ ...tool, execute: run }, { signal });
      // Before Chrome 150 the signal meant nothing.
      if (!("modelContext" in document)) signal.onabort = () => context.unregisterTool?.(tool.name);
    } catch (error) {
      entry.taken = true;
      console.warn(`wamp-py: ${tool.name} was not registered; wampPy.callTool has it. ${error}`);
    }
  }

  function synchronise() {
    const context = modelContext();
    if (!context?.registerTool || chosen.includes("none")) return;
    for (const tool of tools) {
      const isWanted =
        tool.name === "recall_memcode"
          ? host.mirror("remote")
          : chosen.includes(tool.set) || chosen.includes(tool.name);
      if (!isWanted) {
        registered.get(tool.name)?.stop.abort();
        registered.delete(tool.name);
      } else if (!registered.has(tool.name)) {
        register(context, tool);
      }
    }
  }

  host.runTool = async (name, args, options) => {
    if (registered.get(name)?.taken !== false) return runDirectly(name, args, options);
    /** @type {(typeof expected)[number]} */
    const call = { key: JSON.stringify([name, args]), options };
    expected.push(call);
    // Chrome before 155, and the polyfill, take the arguments as a JSON string.
    for (const input of [args, JSON.stringify(args)]) {
      if (!call.result) await invoke(name, input).catch(() => {});
    }
    expected.splice(expected.indexOf(call), 1);
    return call.result ?? runDirectly(name, args, options);
  };

  synchronise();
  host.on("mirror", synchronise);
  // A polyfill may come later in the page than this script.
  addEventListener("DOMContentLoaded", synchronise);
  addEventListener("load", synchronise);
}

/** @returns {any} */
function modelContext() {
  return Reflect.get(document, "modelContext") ?? Reflect.get(navigator, "modelContext");
}

/** @param {string} name @param {object | string} input */
async function invoke(name, input) {
  const context = modelContext();
  /** @type {{name: string, window?: Window}[]} */
  const listed = await context.getTools();
  const tool = listed.find((tool) => tool.name === name && (tool.window ?? window) === window);
  await context.executeTool(tool, input);
}
