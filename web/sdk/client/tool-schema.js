import { tools } from "../../shim/generated.js";

/** @import * as Wamp from "../sdk.js" */

const [{ name, description, inputSchema }] = tools.filter(({ set }) => set === "wamp");
const schema = /** @type {Wamp.ToolInputSchema} */ (inputSchema);

/** @type {typeof Wamp.openAIToolSchema} */
export const openAIToolSchema = {
  type: "function",
  function: { name, description, parameters: schema },
};

/** @type {typeof Wamp.anthropicToolSchema} */
export const anthropicToolSchema = { name, description, input_schema: schema };

/** @type {typeof Wamp.langChainToolSchema} */
export const langChainToolSchema = { name, description, schema };

/** @type {typeof Wamp.memoryToolSchema} */
export const memoryToolSchema = {
  name,
  description,
  parameters: schema.properties,
  openai: openAIToolSchema,
  anthropic: anthropicToolSchema,
  langchain: langChainToolSchema,
};
