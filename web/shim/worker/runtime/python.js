// Pyodide, bundled apart so that the worker can greet its pages before this has arrived.

import { loadPyodide } from "pyodide";
// @ts-expect-error: Emscripten's output has no types.
import createPyodideModule from "pyodide/pyodide.asm.mjs";
// @ts-expect-error: The build turns it into WebAssembly's bytes.
import dot from "./dot.wat";

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */
/** @typedef {import("../manifest.js").Manifest} Manifest */

/**
 * The memory of an interpreter that has imported what every start needs, and has seen nothing of
 * any store. Starting from it takes a fraction of the time.
 *
 * @param {Record<string, Bytes>} files
 * @param {Manifest} manifest
 */
export async function takeSnapshot(files, manifest) {
  const pyodide = await load(files, manifest, [files.packages, files.wheel], {
    forSnapshot: true,
  });
  pyodide.pyimport("wamp_py.browser.preload");
  return /** @type {Bytes} */ (pyodide.makeMemorySnapshot());
}

/**
 * Starts Python and installs the wheel. micropip does that when the wheel is new to this browser.
 * Later starts lay the same files out directly, since micropip would be a quarter of their time.
 *
 * @param {Record<string, Bytes>} files
 * @param {Manifest} manifest
 * @param {{isNew: boolean, snapshot?: Bytes}} options
 */
export async function startPython(files, manifest, { isNew, snapshot }) {
  const { packages, wheel } = files;
  const zips = isNew ? [packages] : [packages, wheel];
  const pyodide = await load(files, manifest, zips, { snapshot });
  pyodide.pyimport("random").seed(); // A snapshot would give every start the same numbers.
  if (isNew) {
    const path = `/tmp/${manifest.wheelName}`;
    pyodide.FS.writeFile(path, wheel, { canOwn: true });
    await pyodide.pyimport("micropip").install.callKwargs(`emfs:${path}`, { deps: false });
    pyodide.FS.unlink(path);
  }
  return pyodide;
}

/** @param {import("pyodide").PyodideAPI} pyodide @param {Manifest} manifest @param {Bytes} zip */
export function addPackages(pyodide, manifest, zip) {
  writeFiles(pyodide.FS, filesOf(zip, sitePackages(manifest)));
  pyodide.pyimport("importlib").invalidate_caches();
}

/** The function of dot.wat, on this interpreter's memory. @param {object} pyodide */
export async function dotProducts(pyodide) {
  const { memory } = Reflect.get(pyodide, "_module");
  const module = await WebAssembly.compile(dot);
  return (await WebAssembly.instantiate(module, { python: { memory } })).exports.dot;
}

/**
 * @param {Record<string, Bytes>} files
 * @param {Manifest} manifest
 * @param {Bytes[]} zips What goes into site-packages.
 * @param {{snapshot?: Bytes, forSnapshot?: boolean}} options
 */
function load({ wasm, stdlib }, manifest, zips, options) {
  const indexURL = new URL(".", import.meta.url).href;
  const installed = zips
    .flatMap((zip) => [...filesOf(zip, sitePackages(manifest))])
    .filter(([path]) => !path.includes(".dist-info/")); // Pyodide takes no snapshot beside one.
  // numpy's libraries are linked before Python runs, so that they lie at the same addresses on
  // every start. A snapshot could not hold numpy otherwise.
  const libraries = installed.filter(([path]) => path.endsWith(".so"));
  const dynamicLibraries = libraries.map(([path]) => path);
  const served = {
    "pyodide.asm.wasm": wasm,
    "stdlib.zip": stdlib,
    ...Object.fromEntries(libraries),
  };
  const contents = Object.entries(served).map(([name, content]) => [indexURL + name, content]);
  return withFiles(Object.fromEntries(contents), () =>
    loadPyodide({
      indexURL,
      stdLibURL: `${indexURL}stdlib.zip`,
      packageBaseUrl: indexURL, // The default is a CDN.
      lockFileContents: { info: manifest.pyodideInfo, packages: {} },
      async createPyodideModule(settings) {
        const module = await createPyodideModule(Object.assign(settings, { dynamicLibraries }));
        // Pyodide would copy a snapshot into its initial memory, which is smaller.
        if (options.snapshot) module.growMemory(options.snapshot.length);
        return module;
      },
      fsInit: async (fileSystem) => writeFiles(fileSystem, installed),
      _makeSnapshot: options.forSnapshot,
      _loadSnapshot: options.snapshot,
    }),
  );
}

/** @param {Manifest} manifest */
function sitePackages({ pyodideInfo }) {
  return `/lib/python${pyodideInfo.python.split(".", 2).join(".")}/site-packages`;
}

/** @param {any} fileSystem @param {Iterable<[path: string, content: Bytes]>} files */
function writeFiles(fileSystem, files) {
  const folders = new Set();
  for (const [path, content] of files) {
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (!folders.has(folder)) fileSystem.mkdirTree(folder);
    folders.add(folder);
    fileSystem.writeFile(path, content, { canOwn: true });
  }
}

/**
 * Pyodide takes only URLs for its files, and waits for ever if its WebAssembly fails to start.
 * So while `load` runs, its requests are answered from `contents` and that failure is caught.
 *
 * @template T
 * @param {Record<string, Bytes>} contents
 * @param {() => Promise<T>} load
 * @returns {Promise<T>}
 */
async function withFiles(contents, load) {
  const { fetch } = globalThis;
  const { instantiateStreaming } = WebAssembly;
  const headers = { "Content-Type": "application/wasm" };
  try {
    return await new Promise((resolve, reject) => {
      globalThis.fetch = async (url, options) => {
        const content = contents[String(url)];
        return content ? new Response(content, { headers }) : fetch(url, options);
      };
      WebAssembly.instantiateStreaming = (source, imports) => {
        const starting = instantiateStreaming(source, imports);
        starting.catch(reject);
        return starting;
      };
      load().then(resolve, reject);
    });
  } finally {
    globalThis.fetch = fetch;
    WebAssembly.instantiateStreaming = instantiateStreaming;
  }
}

/**
 * The files of an uncompressed zip, without copying them, which Python's own zipfile takes many
 * times as long to do.
 *
 * @param {Bytes} zip
 * @param {string} folder Where they are to go.
 * @returns {Generator<[path: string, content: Bytes]>}
 */
function* filesOf(zip, folder) {
  const LOCAL_HEADER = { signature: 0x04034b50, size: 18, nameSize: 26, name: 30 };
  const view = new DataView(zip.buffer, zip.byteOffset);
  const decoder = new TextDecoder();
  for (let at = 0; view.getUint32(at, true) === LOCAL_HEADER.signature; ) {
    const start = at + LOCAL_HEADER.name + view.getUint16(at + LOCAL_HEADER.nameSize, true);
    const end = start + view.getUint32(at + LOCAL_HEADER.size, true);
    const path = `${folder}/${decoder.decode(zip.subarray(at + LOCAL_HEADER.name, start))}`;
    yield [path, zip.subarray(start, end)];
    at = end;
  }
}
