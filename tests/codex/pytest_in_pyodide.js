// `node pytest_in_pyodide.js CHECKOUT LIBRARIES [pytest's arguments]`

import { loadPyodide } from "pyodide";

const [checkout, libraries, ...options] = process.argv.slice(2);
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/checkout", checkout);
pyodide.mountNodeFS("/libraries", libraries);
pyodide.FS.chdir("/checkout");
const run = pyodide.runPython(`
import sys

sys.dont_write_bytecode = True
sys.path.append("/libraries")
import pytest

lambda *options: int(pytest.main(list(options)))
`);
process.exitCode = run(...options);
