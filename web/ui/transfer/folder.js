// A folder goes to the engine as one file, which wamp_py/transfer/source.py takes apart.

import { t } from "../words.js";

/** @typedef {Array<[string, File]>} Listed by path */

/** The engine reads none of these, so their bytes need not travel. @param {File} file */
const isMedia = (file) => /^(image|audio|video)\/|\/pdf$/.test(file.type);
/** @param {string} name */
const isHidden = (name) => name.startsWith(".") || name === "node_modules";

/** @param {string} name @param {Listed} files */
function packed(name, files) {
  const parts = files.map(([, file]) => (isMedia(file) ? new Blob() : file));
  const list = files.map(([path], index) => [path, parts[index].size]);
  return new File([`wamp-py folder\n${JSON.stringify(list)}\n`, ...parts], name);
}

/** @param {File[]} files what an input with `webkitdirectory` gave */
export function chosenFolder(files) {
  /** @type {Listed} */
  const listed = [];
  for (const file of files) {
    const steps = file.webkitRelativePath.split("/").slice(1);
    if (!steps.some(isHidden)) listed.push([steps.join("/"), file]);
  }
  return packed(files[0].webkitRelativePath.split("/")[0], listed);
}

/** A file, a folder or several of either. Call it while the event lasts. @param {DataTransfer} drop */
export async function dropped(drop) {
  const files = [...drop.files];
  const entries = [...drop.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (files.length === 1 && !entries[0]?.isDirectory) return files[0];
  if (entries.length === 1) return packed(entries[0].name, await inside(entries[0], ""));
  return packed(t("Dropped files"), await listedFrom(entries, ""));
}

/** @param {FileSystemEntry[]} entries @param {string} above @returns {Promise<Listed>} */
async function listedFrom(entries, above) {
  /** @param {any} entry @returns {Promise<Listed>} */
  const list = async (entry) =>
    entry.isDirectory
      ? inside(entry, `${above}${entry.name}/`)
      : [[above + entry.name, await new Promise((done, fail) => entry.file(done, fail))]];
  return (await Promise.all(entries.filter(({ name }) => !isHidden(name)).map(list))).flat();
}

/** @param {FileSystemEntry} folder @param {string} path */
async function inside(folder, path) {
  const reader = /** @type {FileSystemDirectoryEntry} */ (folder).createReader();
  const entries = [];
  for (;;) {
    const some = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (!some.length) return listedFrom(entries, path);
    entries.push(...some);
  }
}
