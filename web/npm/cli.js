#!/usr/bin/env node
// The npm package's command. It writes the folder by the rules of wamp_py/builder/site.py, so
// either can replace what the other wrote.

/// <reference types="node" />
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";

const INDEX = "wamp-py.json";
const SOURCE = fileURLToPath(new URL("agent-memory", import.meta.url));
const USAGE = `Usage: wamp-py copy FOLDER

Copies the script tag's files into a site, as in: npx wamp-py copy public/agent-memory
The other commands (build, serve, mcp and more) come with the Python package of the same name.`;

/** @param {string} folder @returns {{version: string, files: string[]}} */
function readIndex(folder) {
  return JSON.parse(readFileSync(join(folder, INDEX), "utf8"));
}

/** @param {string} out */
function earlierFiles(out) {
  try {
    return readIndex(out).files.filter((name) => resolve(out, name).startsWith(out + sep));
  } catch {
    return [];
  }
}

/** Replaces an earlier build, and never touches a file that a build did not write. */
function copy(/** @type {string} */ out) {
  if (out === SOURCE) throw new Error(`${out} is the package's own folder. Name one in your site.`);
  const index = readIndex(SOURCE);
  const earlier = earlierFiles(out);
  const foreign = index.files.find(
    (name) => !earlier.includes(name) && existsSync(join(out, name)),
  );
  if (foreign) {
    throw new Error(
      `${join(out, foreign)} is not from an earlier build, and would be overwritten. ` +
        `Copy into a folder of its own, such as ${join(out, "agent-memory")}.`,
    );
  }
  /** @param {string[]} files */
  const writeIndex = (files) =>
    writeFileSync(join(out, INDEX), JSON.stringify({ ...index, files }));

  mkdirSync(out, { recursive: true });
  writeIndex([...new Set([...earlier, ...index.files])]); // So that an interrupted copy can be run again.
  // Entry points go last, so that a folder being served never names a file it lacks.
  const assets = index.files.filter((name) => name.startsWith("assets/"));
  for (const name of new Set([...assets, ...index.files])) {
    if (name === INDEX) continue;
    mkdirSync(dirname(join(out, name)), { recursive: true });
    copyFileSync(join(SOURCE, name), join(out, name));
  }
  for (const name of earlier) {
    if (!index.files.includes(name)) rmSync(join(out, name), { force: true });
  }
  writeIndex(index.files);
  console.log(`Wrote ${index.files.length} files to ${out}. Add this to your pages:`);
  console.log(`  <script src="/${basename(out)}/agent-memory.js"></script>`);
}

const words = process.argv.slice(2);
const [command, folder] = words;
if (words.includes("--help") || words.includes("-h")) {
  console.log(USAGE);
} else if (command === "--version") {
  console.log(readIndex(SOURCE).version);
} else if (command !== "copy" || words.length !== 2 || !folder || folder.startsWith("-")) {
  console.error(USAGE);
  process.exitCode = 2;
} else {
  try {
    copy(resolve(folder));
  } catch (error) {
    console.error(`wamp-py: ${/** @type {Error} */ (error).message}`);
    process.exitCode = 1;
  }
}
