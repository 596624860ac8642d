// onnxruntime through its C functions. Its JavaScript API keeps state of its own, and so could not
// go on from a snapshot of the runtime's memory.

// @ts-expect-error: Emscripten's output has no types.
import createModule from "onnxruntime-web/ort-wasm-simd-threaded.mjs";

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */
/** @typedef {(inputs: Record<string, number[]>) => Float32Array} Session Gives the first output. */

const PAGE_BYTES = 2 ** 16;
const WORKING_BYTES = 2 ** 28;
/** The file, its parsed graph and its packed weights are all held at once, with room to spare. */
const COPIES_OF_MODEL = 6;
const ONE_THREAD = 1; // More would need cross-origin isolation, and so special headers.
const LOG_WARNINGS = 2;
const INT64 = 7;
const ON_CPU = 1;
// All but logging is off: the arena, profiling, and optimising the graph, which hardly sped it up.
const SESSION_OPTIONS = [0, false, false, 0, false, 0, 0, LOG_WARNINGS, 0, 0];

export class OnnxRuntime {
  #ort;
  #memory;

  /**
   * It asks for a shared memory of up to 4 GB, and has no option for less. A shared memory is
   * reserved whole, which runs Safari on iOS out of address space.
   *
   * @param {Bytes} wasm @param {number} modelBytes
   */
  static async start(wasm, modelBytes) {
    const { Memory } = WebAssembly;
    const most = Math.ceil((WORKING_BYTES + COPIES_OF_MODEL * modelBytes) / PAGE_BYTES);
    let memory;
    WebAssembly.Memory = new Proxy(Memory, {
      construct(_, [limits]) {
        memory = new Memory({ ...limits, maximum: Math.min(limits.maximum, most) });
        return memory;
      },
    });
    const starting = createModule({ wasmBinary: wasm, numThreads: ONE_THREAD });
    WebAssembly.Memory = Memory;
    return new OnnxRuntime(await starting, memory);
  }

  /** @param {any} ort @param {any} memory */
  constructor(ort, memory) {
    this.#ort = ort;
    this.#memory = /** @type {WebAssembly.Memory} */ (memory);
  }

  /** Call either this or `restore` first. */
  initialise() {
    this.#check(!this.#ort._OrtInit(ONE_THREAD, LOG_WARNINGS));
  }

  /** @param {Bytes} weights @returns {number} The model's address. */
  load(weights) {
    const ort = this.#ort;
    const file = ort._malloc(weights.length);
    this.#bytes(file, weights.length).set(weights);
    const options = ort._OrtCreateSessionOptions(...SESSION_OPTIONS);
    const model = ort._OrtCreateSession(file, weights.length, options);
    ort._free(file);
    this.#check(model);
    return model;
  }

  /**
   * 32-bit numbers: the model's address, the count of pages, and 1 for each page that is in use.
   * Those pages follow.
   *
   * @param {number} model
   */
  snapshot(model) {
    this.#clearFreePages();
    const count = this.#memory.buffer.byteLength / PAGE_BYTES;
    const pages = Array.from({ length: count }, (_, page) => this.#page(page));
    const isUsed = pages.map(({ buffer, byteOffset }) =>
      Number(new Int32Array(buffer, byteOffset, PAGE_BYTES / 4).some(Boolean)),
    );
    // A blob takes no shared memory, hence the copies.
    const used = pages.filter((_, page) => isUsed[page]).map((page) => page.slice());
    return new Blob([Int32Array.of(model, count, ...isUsed), ...used]);
  }

  /** @param {Bytes} snapshot @returns {number} The model's address. */
  restore({ buffer }) {
    const [model, count] = new Int32Array(buffer, 0, 2);
    const isUsed = new Int32Array(buffer, 8, count);
    const pagesAtStart = this.#memory.buffer.byteLength / PAGE_BYTES;
    this.#memory.grow(count - pagesAtStart);
    let at = isUsed.byteOffset + isUsed.byteLength;
    for (let page = 0; page < count; page++) {
      if (isUsed[page]) {
        this.#page(page).set(new Uint8Array(buffer, at, PAGE_BYTES));
        at += PAGE_BYTES;
      } else if (page < pagesAtStart) this.#page(page).fill(0);
    }
    return model;
  }

  /** @param {number} model @returns {Session} */
  session(model) {
    const ort = this.#ort;
    const [inputCount] = this.#results(2, (...at) => ort._OrtGetInputOutputCount(model, ...at));
    const inputNames = Array.from({ length: inputCount + 1 }, (_, place) =>
      this.#results(2, (...at) => ort._OrtGetInputOutputMetadata(model, place, ...at)),
    ).map(([name]) => name);
    const outputNames = inputNames.splice(inputCount);
    const options = ort._OrtCreateRunOptions(LOG_WARNINGS, 0, false, 0);
    return (inputs) => {
      const stack = ort.stackSave();
      /** @type {number[]} */
      const tensors = [];
      try {
        for (const name of inputNames) tensors.push(this.#tensor(inputs[ort.UTF8ToString(name)]));
        const [names, values, wanted] = [inputNames, tensors, outputNames].map(this.#push, this);
        const [output] = this.#results(1, (at) =>
          ort._OrtRun(model, names, values, inputCount, wanted, 1, at, options),
        );
        tensors.push(output);
        return this.#floatsOf(output);
      } finally {
        for (const tensor of tensors) ort._OrtReleaseTensor(tensor);
        ort.stackRestore(stack);
      }
    };
  }

  /** One row of whole numbers, none negative. @param {number[]} row */
  #tensor(row) {
    const data = this.#push(row.flatMap((low) => [low, 0]));
    const shape = this.#push([1, row.length]);
    const tensor = this.#ort._OrtCreateTensor(INT64, data, 8 * row.length, shape, 2, ON_CPU);
    this.#check(tensor);
    return tensor;
  }

  /** @param {number} tensor */
  #floatsOf(tensor) {
    const [, data, shape, axes] = this.#results(4, (...at) =>
      this.#ort._OrtGetTensorData(tensor, ...at),
    );
    const length = this.#words(shape, axes).reduce((product, size) => product * size, 1);
    this.#ort._OrtFree(shape);
    return new Float32Array(this.#memory.buffer, data, length).slice();
  }

  /** Loading leaves two dead copies of the model behind, which no snapshot should hold. */
  #clearFreePages() {
    const end = this.#memory.buffer.byteLength;
    const size = 16 * PAGE_BYTES;
    const blocks = [];
    while (this.#memory.buffer.byteLength === end) {
      const at = this.#ort._malloc(size);
      if (!at) break;
      this.#bytes(at, size).fill(0);
      blocks.push(at);
    }
    for (const at of blocks) this.#ort._free(at);
  }

  /**
   * What a function writes at the addresses that it is given.
   * @param {number} count @param {(...addresses: number[]) => number} call Gives 0 or an error.
   */
  #results(count, call) {
    const start = this.#push(Array(count).fill(0));
    this.#check(!call(...Array.from({ length: count }, (_, place) => start + 4 * place)));
    return [...this.#words(start, count)];
  }

  /** @param {unknown} succeeded */
  #check(succeeded) {
    if (succeeded) return;
    const [, message] = this.#results(2, (...at) => this.#ort._OrtGetLastError(...at));
    throw new Error(this.#ort.UTF8ToString(message));
  }

  /** Puts 32-bit numbers on the runtime's stack. @param {number[]} words */
  #push(words) {
    const at = this.#ort.stackAlloc(4 * words.length);
    this.#words(at, words.length).set(words);
    return /** @type {number} */ (at);
  }

  /** @param {number} at @param {number} count */
  #words(at, count) {
    return new Uint32Array(this.#memory.buffer, at, count);
  }

  /** @param {number} at @param {number} count */
  #bytes(at, count) {
    return new Uint8Array(this.#memory.buffer, at, count);
  }

  /** @param {number} page */
  #page(page) {
    return this.#bytes(page * PAGE_BYTES, PAGE_BYTES);
  }
}
