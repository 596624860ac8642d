// Compiles the Python files of a zip with Pyodide's own interpreter, since bytecode belongs to
// one Python version: `node web/precompile.js SOURCES.zip OUT.zip OPTIMIZE [STDLIB.zip]`.

/// <reference types="node" />
import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const [sources, out, optimize, stdLibURL] = process.argv.slice(2);
// Tracebacks keep their line numbers. Columns would make the bytecode a sixth larger.
const pyodide = await loadPyodide({ stdLibURL, env: { PYTHONNODEBUGRANGES: "1" } });
pyodide.FS.writeFile("/sources.zip", readFileSync(sources));
pyodide.runPython(`
import ast, marshal
from importlib.util import MAGIC_NUMBER
from zipfile import ZipFile

def without_annotations(tree):
    """Each annotated function has a second one that computes them. Classes keep theirs."""
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            node.returns = None
    return tree

with ZipFile("/sources.zip") as sources, ZipFile("/compiled.zip", "w") as compiled:
    for name in sources.namelist():
        source = sources.read(name)
        # Of our own functions, only the routes have their annotations read.
        if name.startswith("wamp_py/") and not name.startswith("wamp_py/app/routes/"):
            source = without_annotations(ast.parse(source, name))
        code = compile(source, name, "exec", optimize=${Number(optimize)})
        # The header's flags, time and size stay zero: there is no source to compare with.
        compiled.writestr(name + "c", MAGIC_NUMBER + bytes(12) + marshal.dumps(code))
`);
writeFileSync(out, pyodide.FS.readFile("/compiled.zip"));
