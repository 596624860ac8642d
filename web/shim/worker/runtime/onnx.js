// onnxruntime and the tokenizer, bundled apart so that the worker starts without them.

import { Tokenizer } from "@huggingface/tokenizers";
import { OnnxRuntime } from "./ort.js";

/**
 * @typedef {(text: string, second?: string) => Float32Array} Encoder
 * A sentence model gives one vector a token, end to end; a cross-encoder one score for two texts.
 * @typedef {Record<string, Uint8Array<ArrayBuffer>>} Files
 */

/** @type {OnnxRuntime} */
let runtime;

/**
 * Starts the runtime, with the sentence model.
 *
 * @param {Files} files A `snapshot` stands in for the `weights`.
 * @param {number} maxTokens
 * @param {(snapshot: Blob) => void} [keep] Gets one, taken before the model has seen any text.
 */
export async function createEncoder({ wasm, weights, snapshot, tokenizer }, maxTokens, keep) {
  runtime = await OnnxRuntime.start(wasm, (snapshot ?? weights).length);
  if (snapshot) return encoderOf(runtime.restore(snapshot), tokenizer, maxTokens);
  runtime.initialise();
  const model = runtime.load(weights);
  keep?.(runtime.snapshot(model));
  return encoderOf(model, tokenizer, maxTokens);
}

/** Another model, in the runtime of the first. @param {Files} files @param {number} maxTokens */
export function addEncoder({ weights, tokenizer }, maxTokens) {
  return encoderOf(runtime.load(weights), tokenizer, maxTokens);
}

/**
 * @param {number} model
 * @param {Uint8Array} vocabulary
 * @param {number} maxTokens
 * @returns {Encoder}
 */
function encoderOf(model, vocabulary, maxTokens) {
  const run = runtime.session(model);
  const [definition, config] = JSON.parse(new TextDecoder().decode(vocabulary));
  const tokenizer = new Tokenizer(definition, config);
  return (text, second) => {
    const { ids, token_type_ids: types = [] } = tokenizer.encode(text, {
      text_pair: second,
      return_token_type_ids: true,
    });
    // The end mark stays.
    if (ids.length > maxTokens) ids.splice(maxTokens - 1, ids.length - maxTokens);
    return run({
      input_ids: ids,
      attention_mask: ids.map(() => 1),
      token_type_ids: ids.map((_, at) => types[at] ?? 0),
    });
  };
}
