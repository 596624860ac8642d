// onnxruntime-web and the tokenizer, bundled apart so that the worker starts without them.

import { Tokenizer } from "@huggingface/tokenizers";
import { env, InferenceSession, Tensor } from "onnxruntime-web/wasm";

/** @typedef {(text: string) => Promise<Float32Array>} Encoder One vector a token, end to end. */

/**
 * @param {Record<string, Uint8Array<ArrayBuffer>>} files
 * @param {number} maxTokens
 * @param {Promise<unknown>} startAllowed
 * @returns {Promise<Encoder>}
 */
export async function createEncoder(
  { wasm, weights, tokenizer: vocabulary },
  maxTokens,
  startAllowed,
) {
  await startAllowed;
  env.wasm.numThreads = 1; // Threads would need cross-origin isolation, and so special headers.
  env.wasm.wasmBinary = wasm;
  // Optimising the graph takes a fifth of the start, and made this model no faster.
  const session = await InferenceSession.create(weights, { graphOptimizationLevel: "disabled" });
  env.wasm.wasmBinary = undefined;
  const [definition, config] = JSON.parse(new TextDecoder().decode(vocabulary));
  return encoderOf(session, new Tokenizer(definition, config), maxTokens);
}

/**
 * @param {InferenceSession} session
 * @param {Tokenizer} tokenizer
 * @param {number} maxTokens
 * @returns {Encoder}
 */
function encoderOf(session, tokenizer, maxTokens) {
  return async (text) => {
    const { ids } = tokenizer.encode(text);
    if (ids.length > maxTokens) ids.splice(maxTokens - 1, ids.length - maxTokens); // Keeps the end mark.
    /** @type {Record<string, BigInt64Array>} */
    const inputs = {
      input_ids: BigInt64Array.from(ids, BigInt),
      attention_mask: new BigInt64Array(ids.length).fill(1n),
      token_type_ids: new BigInt64Array(ids.length),
    };
    const feeds = session.inputNames.map((name) => [
      name,
      new Tensor("int64", inputs[name], [1, ids.length]),
    ]);
    const outputs = await session.run(Object.fromEntries(feeds));
    return /** @type {Float32Array} */ (outputs[session.outputNames[0]].data);
  };
}
