// Imports every module of the page's wheel, in Pyodide with only what the build ships.
// `node import_all.js STDLIB.zip PACKAGES.zip`

import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const [stdLibURL, packages] = process.argv.slice(2);
const pyodide = await loadPyodide({ stdLibURL });
pyodide.FS.writeFile("/packages.zip", readFileSync(packages));
pyodide.runPython(`
import importlib, site, zipfile

archive = zipfile.ZipFile("/packages.zip")
archive.extractall(site.getsitepackages()[0])
for path in archive.namelist():
    if path.startswith(("wamp_py/", "yaml/", "snowballstemmer/")):
        print(importlib.import_module(path.removesuffix(".pyc").replace("/", ".")).__name__)
`);
