// onnxruntime-web and the tokenizer, bundled apart so that the worker starts without them.

import { Tokenizer } from "@huggingface/tokenizers";
import { env, InferenceSession, Tensor } from "onnxruntime-web/wasm";

/**
 * @typedef {(text: string, second?: string) => Promise<Float32Array>} Encoder
 * A sentence model gives one vector a token, end to end; a cross-encoder one score for two texts.
 */

const PAGE_BYTES = 2 ** 16;
const WORKING_BYTES = 2 ** 28;
/** The file, its parsed graph and its packed weights are all held at once, with room to spare. */
const COPIES_OF_MODEL = 6;

/**
 * onnxruntime-web asks for a shared memory of up to 4 GB, and has no option for less. A shared
 * memory is reserved whole, which runs Safari on iOS out of address space.
 * @template T
 * @param {number} bytes
 * @param {() => Promise<T>} start
 */
async function withMemoryOfAtMost(bytes, start) {
  const { Memory } = WebAssembly;
  const most = Math.ceil(bytes / PAGE_BYTES);
  WebAssembly.Memory = new Proxy(Memory, {
    construct: (_, [limits]) =>
      new Memory(limits.shared ? { ...limits, maximum: Math.min(limits.maximum, most) } : limits),
  });
  try {
    return await start();
  } finally {
    WebAssembly.Memory = Memory;
  }
}

/**
 * @param {Record<string, Uint8Array<ArrayBuffer>>} files Only the first model brings `wasm`.
 * @param {number} maxTokens
 * @returns {Promise<Encoder>}
 */
export async function createEncoder({ wasm, weights, tokenizer: vocabulary }, maxTokens) {
  env.wasm.numThreads = 1; // Threads would need cross-origin isolation, and so special headers.
  env.wasm.wasmBinary = wasm;
  const session = await withMemoryOfAtMost(WORKING_BYTES + COPIES_OF_MODEL * weights.length, () =>
    // Optimising the graph takes a fifth of the start, and made this model no faster.
    InferenceSession.create(weights, { graphOptimizationLevel: "disabled" }),
  );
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
  return async (text, second) => {
    const { ids, token_type_ids: types = [] } = tokenizer.encode(text, {
      text_pair: second,
      return_token_type_ids: true,
    });
    // The end mark stays.
    if (ids.length > maxTokens) ids.splice(maxTokens - 1, ids.length - maxTokens);
    /** @type {Record<string, BigInt64Array>} */
    const inputs = {
      input_ids: BigInt64Array.from(ids, BigInt),
      attention_mask: new BigInt64Array(ids.length).fill(1n),
      token_type_ids: BigInt64Array.from(ids, (_, at) => BigInt(types[at] ?? 0)),
    };
    const feeds = session.inputNames.map((name) => [
      name,
      new Tensor("int64", inputs[name], [1, ids.length]),
    ]);
    const outputs = await session.run(Object.fromEntries(feeds));
    return /** @type {Float32Array} */ (outputs[session.outputNames[0]].data);
  };
}
