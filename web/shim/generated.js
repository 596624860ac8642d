// What Python knows and a page needs before Python is up. The builder replaces each `JSON.parse`
// call with its value, in the entry points only: a hashed file's name would not change with it.

/**
 * @typedef {object} ToolDescriptor
 * @property {string} name
 * @property {string} set
 * @property {string} description
 * @property {object} inputSchema
 * @property {Record<string, boolean>} annotations
 */

/** @type {ToolDescriptor[]} */
export const tools = /* @__PURE__ */ JSON.parse("WAMP_TOOLS");

/** @type {string} */
export const version = /* @__PURE__ */ JSON.parse("WAMP_VERSION");

/** @type {Record<string, string>} Each script's name, and its path under the folder. */
export const scripts = /* @__PURE__ */ JSON.parse("WAMP_SCRIPTS");
