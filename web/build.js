// Bundles web/ into a folder: `node web/build.js OUT`. wamp_py.builder runs this, then
// fills in the placeholders of shim/generated.js and adds Python and the model.

/// <reference types="node" />
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import * as esbuild from "esbuild";
import loadWabt from "wabt";
import { listWords } from "./list-words.js";

const web = dirname(fileURLToPath(import.meta.url));
const out = resolve(process.argv[2]);
/** @type {Set<string>} */
const inputs = new Set();

/**
 * @param {Record<string, string>} entries Each output's name, and its source under web/.
 * @param {esbuild.BuildOptions} [options]
 * @returns {Promise<Record<string, string>>} Each output's name, and its path under OUT.
 */
async function bundle(entries, options) {
  const sources = Object.entries(entries);
  const { metafile } = await esbuild.build({
    absWorkingDir: web,
    entryPoints: Object.fromEntries(sources.map(([name, source]) => [name, `./${source}`])),
    outdir: out,
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    legalComments: "none", // Whole licences go into one file instead.
    ...options,
    metafile: true,
  });
  for (const input of Object.keys(metafile.inputs)) inputs.add(input);
  const outputs = Object.entries(metafile.outputs);
  return Object.fromEntries(
    sources.map(([name, source]) => {
      const [path] = outputs.find(([, output]) => output.entryPoint === source) ?? [""];
      // On Windows the path is absolute if OUT is on another drive.
      return [name, relative(out, resolve(web, path)).replaceAll("\\", "/")];
    }),
  );
}

/**
 * A classic script cannot be split, so each `import()` in it becomes a look-up in the build's
 * table of modules, and its target is added to `found`, to be bundled separately.
 *
 * @param {Record<string, string>} found
 * @returns {esbuild.Plugin}
 */
function loadOnDemand(found) {
  return {
    name: "load-on-demand",
    setup(build) {
      const loader = join(web, "shim", "modules.js");
      build.onLoad({ filter: /\.js$/ }, async ({ path }) => {
        // Without its comments, whose types say `import()` too.
        const { code } = await esbuild.transform(readFileSync(path), { minifyWhitespace: true });
        const contents = code.replace(/\bimport\("(\.[^"]+)"\)/g, (_, target) => {
          const source = relative(web, join(dirname(path), target)).replaceAll("\\", "/");
          const name = source.replace(/^(ui|shim)\/|\.js$/g, "").replaceAll("/", "-");
          found[name] = source;
          return `loadModule("${name}")`;
        });
        if (contents === code || path === loader) return { contents };
        return { contents: `import { loadModule } from ${JSON.stringify(loader)};${contents}` };
      });
    },
  };
}

/** Importing WebAssembly's text format gives its bytes. @type {esbuild.Plugin} */
const assembleWat = {
  name: "assemble-wat",
  setup(build) {
    build.onLoad({ filter: /\.wat$/ }, async ({ path }) => {
      const module = (await loadWabt()).parseWat(path, readFileSync(path, "utf8"));
      module.validate();
      return { contents: module.toBinary({}).buffer, loader: "binary" };
    });
  },
};

/**
 * Halves Pyodide's script. It has a variable for each of Python's thousands of C functions, though
 * libraries link against the exports themselves. And a direct `eval`, which nothing here reaches,
 * keeps any name from being shortened.
 * @type {esbuild.Plugin}
 */
const slimPyodide = {
  name: "slim-pyodide",
  setup(build) {
    build.onLoad({ filter: /pyodide\.asm\.mjs$/ }, ({ path }) => {
      const source = readFileSync(path, "utf8");
      const naming = /\b(\w+)=Module\["\1"\]=wasmExports\["\w+"\];/g;
      const loader = readFileSync(join(dirname(path), "pyodide.mjs"), "utf8");
      /** @type {Map<string, number>} */
      const mentions = new Map();
      for (const [word] of (source.replace(naming, "") + loader).matchAll(/\w+/g)) {
        mentions.set(word, (mentions.get(word) ?? 0) + 1);
      }
      const contents = source
        .replace(naming, (whole, name) => (mentions.get(name) === 1 ? "" : whole)) // Its declaration.
        .replace(/(?<![\w.])eval\(/g, "(0,eval)(");
      return { contents };
    });
  },
};

/** @param {string} folder @param {RegExp} pattern */
function copyMatching(folder, pattern, target = ".") {
  const source = join(web, folder);
  for (const name of readdirSync(source)) {
    if (pattern.test(name)) cpSync(join(source, name), join(out, target, name));
  }
}

/** The name, version and licence of each npm package that went into a bundle. */
function bundledPackages() {
  const folders = [...inputs].map((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0]);
  return [...new Set(folders)].sort().flatMap((folder) => {
    if (!folder) return [];
    const read = (/** @type {string} */ name) => readFileSync(join(web, folder, name), "utf8");
    const { name, version, license } = JSON.parse(read("package.json"));
    const file = readdirSync(join(web, folder)).find((name) => /^licen[sc]e/i.test(name));
    return [{ name, version, license, text: file ? read(file) : null }];
  });
}

const hashed = { entryNames: "assets/[name]-[hash]", chunkNames: "assets/chunk-[hash]" };

/** @type {Record<string, string>} */
const onDemand = {};
await bundle(
  { "agent-memory": "shim/index.js" },
  { format: "iife", plugins: [loadOnDemand(onDemand)] },
);
// Chrome then compiles them as they arrive, and not on the page's thread as the panel opens.
const banner = { js: "//# allFunctionsCalledOnLoad" };
const modules = await bundle(onDemand, { ...hashed, splitting: true, banner });
const pageScripts = readdirSync(join(out, "assets"));
const runtimes = await bundle(
  {
    python: "shim/worker/runtime/python.js",
    onnx: "shim/worker/runtime/onnx.js",
    xz: "shim/worker/runtime/xz.js",
  },
  {
    ...hashed,
    plugins: [assembleWat, slimPyodide],
    external: ["node:*", "ws", "module", "worker_threads"],
  },
);
await bundle({ worker: "shim/worker/index.js", sdk: "sdk/index.js" });
await bundle(
  {
    "service-worker": "shim/worker/service-worker.js",
    "without-slash": "ui/without-slash.js",
    "agent-memory/without-slash": "ui/with-slash.js",
  },
  { format: "iife" },
);

const { callback } = await bundle({ callback: "ui/remote/callback.js" }, hashed);
const callbackPage = readFileSync(join(web, "ui/remote/callback.html"), "utf8");
writeFileSync(join(out, "oauth-callback.html"), callbackPage.replace("./callback.js", callback));

// Each is one classic script, since content scripts can be neither modules nor split.
const extension = {
  ...Object.fromEntries(
    ["page", "relay", "reader", "background", "offscreen", "consent", "codex", "popup"].map(
      (name) => [name, name],
    ),
  ),
  site: "site/index",
  picker: "frames/picker",
  prompt: "frames/prompt",
};
await bundle(
  Object.fromEntries(
    Object.entries(extension).map(([name, source]) => [
      `extension/${name}`,
      `extension/${source}.js`,
    ]),
  ),
  { format: "iife" },
);
copyMatching("extension", /\.(html|css|json|png)$/, "extension");
await bundle({ "hub/page": "hub/page.js" }, { format: "iife" });
copyMatching("hub", /\.html$/, "hub");
copyMatching("ui", /\.(html|css|svg|png|webmanifest)$/);
copyMatching("sdk", /\.d\.ts$/);
writeFileSync(join(out, "words.json"), JSON.stringify(listWords(join(web, "ui")), null, 2));

const license = readFileSync(join(web, "../LICENSE"), "utf8");
const report = { modules, runtimes, pageScripts, callback, license, packages: bundledPackages() };
writeFileSync(join(out, "bundle.json"), JSON.stringify(report));
