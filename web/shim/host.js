/**
 * What the page offers the registry and the UI. The extension supplies its own.
 *
 * @typedef {object} Host
 * @property {(method: string, params?: object, options?: RequestOptions) => Promise<any>} request
 *   Runs a route in the engine, starting it on first use. Rejects with a {@link HostError}.
 * @property {(event: string, listener: (data: any) => void) => () => void} on
 *   Listens without starting the engine, and returns a function that stops listening. Events:
 *   `progress` ({@link Progress}), `changed {spaces}`, `erased {ids}`, `space {space}`,
 *   `mirror {key, value}`, `reset` (the store was switched, erased or cleared), and whatever
 *   routes emit.
 * @property {string} store The open store's name.
 * @property {string} tab An id that survives navigation and ends with the tab.
 * @property {string} space The open space. Setting it is remembered and sends `space`.
 * @property {(key: string) => any} mirror
 *   The value the engine last published under `key`, or undefined. Needs no engine.
 * @property {string} base The URL of the built folder, with a trailing slash.
 * @property {(name: string, args: object, options?: ToolOptions) => Promise<any>} runTool
 *   A tool's result, through WebMCP where the tool is registered. Never rejects.
 */

/**
 * @typedef {object} RequestOptions
 * @property {string} [space] Defaults to the open space.
 * @property {Blob} [blob] A file for the route to read. A file it makes arrives as `result.blob`.
 */

/**
 * @typedef {object} ToolOptions
 * @property {string} [space] Defaults to the open space.
 * @property {"tool" | "scribe"} [caller]
 */

/**
 * @typedef {object} Progress
 * @property {"engine" | "model"} phase
 * @property {"loading" | "ready" | "failed"} state
 * @property {number} loaded Bytes.
 * @property {number} total Bytes.
 * @property {string} [message] Why it failed.
 */

/** @typedef {Error & {code: string}} HostError */

export {};
