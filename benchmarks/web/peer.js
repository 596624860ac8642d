// What this product is measured against: Orama, and the model run with nothing around it.

import { create, insertMultiple, search } from "@orama/orama";
import { createEncoder } from "../../web/shim/worker/runtime/onnx.js";

const DIMENSIONS = 384;
const bytesOf = async (path) => new Uint8Array(await (await fetch(path)).arrayBuffer());

let encoder;
let orama;

async function embed(text) {
  if (!encoder) {
    const names = ["wasm", "weights", "tokenizer"];
    const files = await Promise.all(names.map(async (name) => [name, await bytesOf(`/${name}`)]));
    encoder = await createEncoder(Object.fromEntries(files), 256);
  }
  const tokens = encoder(text);
  const sum = new Float32Array(DIMENSIONS);
  for (let at = 0; at < tokens.length; at++) sum[at % DIMENSIONS] += tokens[at];
  const length = Math.hypot(...sum);
  return Array.from(sum, (value) => value / length);
}

/** Orama gets stemming and the same stop words, which make it both better and faster. */
async function fill({ textsPath, vectorsPath, stopWords }) {
  const texts = await (await fetch(textsPath)).json();
  const vectors = new Float32Array((await bytesOf(vectorsPath)).buffer);
  orama = create({
    schema: { text: "string", embedding: `vector[${DIMENSIONS}]` },
    components: { tokenizer: { stemming: true, stopWords } },
  });
  const documents = texts.map((text, row) => ({
    id: String(row),
    text,
    embedding: Array.from(vectors.subarray(row * DIMENSIONS, (row + 1) * DIMENSIONS)),
  }));
  await insertMultiple(orama, documents);
}

async function find({ vector, ...options }) {
  const started = performance.now();
  const { hits } = await search(orama, {
    ...options,
    vector: { value: vector, property: "embedding" },
    limit: 10,
  });
  return { ms: performance.now() - started, rows: hits.map((hit) => Number(hit.id)) };
}

async function timeEmbedding(text) {
  const started = performance.now();
  const vector = await embed(text);
  return { ms: performance.now() - started, vector };
}

window.peer = { embed, fill, find, timeEmbedding };
