// Pyodide, bundled apart so that the worker can greet its pages before this has arrived.

import { loadPyodide } from "pyodide";
// @ts-expect-error: Emscripten's output has no types.
import createPyodideModule from "pyodide/pyodide.asm.mjs";

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */
/** @typedef {import("../manifest.js").Manifest} Manifest */

/**
 * The memory of an interpreter that has just started, and has seen nothing of any store. Starting
 * from it skips the import of some 200 modules. It cannot hold numpy, which is linked at run time.
 *
 * @param {Record<string, Bytes>} files
 * @param {Manifest} manifest
 */
export async function takeSnapshot(files, manifest) {
  const pyodide = await load(files, manifest, { _makeSnapshot: true });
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
  const pyodide = await load(files, manifest, {
    _loadSnapshot: snapshot,
    async fsInit(fileSystem, { sitePackages }) {
      unpack(packages, sitePackages, fileSystem);
      if (!isNew) unpack(wheel, sitePackages, fileSystem);
    },
  });
  pyodide.pyimport("random").seed(); // A snapshot would give every start the same numbers.
  if (isNew) {
    const path = `/tmp/${manifest.wheelName}`;
    pyodide.FS.writeFile(path, wheel, { canOwn: true });
    await pyodide.pyimport("micropip").install.callKwargs(`emfs:${path}`, { deps: false });
    pyodide.FS.unlink(path);
  }
  return pyodide;
}

/**
 * @param {Record<string, Bytes>} files
 * @param {Manifest} manifest
 * @param {Parameters<typeof loadPyodide>[0]} options
 */
function load({ wasm, stdlib }, { pyodideInfo }, options) {
  const indexURL = new URL(".", import.meta.url).href;
  const contents = { [`${indexURL}pyodide.asm.wasm`]: wasm, [`${indexURL}stdlib.zip`]: stdlib };
  return withFiles(contents, () =>
    loadPyodide({
      indexURL,
      stdLibURL: `${indexURL}stdlib.zip`,
      packageBaseUrl: indexURL, // The default is a CDN.
      lockFileContents: { info: pyodideInfo, packages: {} },
      createPyodideModule,
      ...options,
    }),
  );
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
 * Spreads an uncompressed zip over the file system without copying it, which Python's own
 * zipfile takes many times as long to do.
 *
 * @param {Bytes} zip
 * @param {string} folder
 * @param {any} files Emscripten's file system.
 */
function unpack(zip, folder, files) {
  const LOCAL_HEADER = { signature: 0x04034b50, size: 18, nameSize: 26, name: 30 };
  const view = new DataView(zip.buffer, zip.byteOffset);
  const decoder = new TextDecoder();
  for (let at = 0; view.getUint32(at, true) === LOCAL_HEADER.signature; ) {
    const start = at + LOCAL_HEADER.name + view.getUint16(at + LOCAL_HEADER.nameSize, true);
    const end = start + view.getUint32(at + LOCAL_HEADER.size, true);
    const path = `${folder}/${decoder.decode(zip.subarray(at + LOCAL_HEADER.name, start))}`;
    files.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    files.writeFile(path, zip.subarray(start, end), { canOwn: true });
    at = end;
  }
}
