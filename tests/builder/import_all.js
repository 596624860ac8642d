// Imports every module of the page's wheel, in Pyodide with only what the build ships.
// `node import_all.js STDLIB.zip PACKAGES.zip`

import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const [stdLibURL, packages] = process.argv.slice(2);
const pyodide = await loadPyodide({ stdLibURL });
pyodide.FS.writeFile("/packages.zip", readFileSync(packages));
pyodide.runPython(`
import importlib, site, sys, zipfile

# What these give would be frozen into the snapshot, and so be the same on every start.
CHANGING = {"time", "time_ns", "monotonic", "perf_counter", "now", "urandom", "random", "getrandbits"}

def watch(frame, event, function):
    if event == "c_call" and function.__name__ in CHANGING:
        while frame.f_code.co_name != "<module>":
            frame = frame.f_back
        module = frame.f_globals["__name__"]
        assert not module.startswith("wamp_py"), f"importing {module} calls {function.__name__}"

archive = zipfile.ZipFile("/packages.zip")
archive.extractall(site.getsitepackages()[0])
sys.setprofile(watch)
for path in archive.namelist():
    if path.startswith(("wamp_py/", "yaml/", "snowballstemmer/")):
        print(importlib.import_module(path.removesuffix(".pyc").replace("/", ".")).__name__)
`);
