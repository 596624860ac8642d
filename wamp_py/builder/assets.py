"""The parts of a build that take Node: the bundled JavaScript, and Python's bytecode.

A wheel carries them ready-made. A checkout makes them on demand, and again when a source changes.
"""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from wamp_py.builder import python
from wamp_py.builder.archives import Files, read_folder, write_zip
from wamp_py.builder.cache import cached, digest
from wamp_py.builder.downloads import PYODIDE
from wamp_py.errors import NotAvailable

PACKAGED = python.PACKAGE / "builder" / "prebuilt"
CHECKOUT = python.PACKAGE.parent
WEB = CHECKOUT / "web"


def find_assets() -> dict[str, Path]:
    """The folder `web`, and the bytecode in `stdlib.zip`, `libraries.zip` and `wamp_py.zip`."""
    if PACKAGED.is_dir():
        return {path.name: path for path in PACKAGED.iterdir()}
    stdlib = _compile("stdlib", python.stdlib_sources(), optimize=2)
    return {
        "web": _bundle(),
        "stdlib.zip": stdlib,
        "libraries.zip": _compile("libraries", python.library_sources(), optimize=2, stdlib=stdlib),
        "wamp_py.zip": _compile("wamp_py", python.own_sources(), optimize=0, stdlib=stdlib),
    }


def find_web() -> Path:
    """The bundled JavaScript alone, which takes no download."""
    return PACKAGED / "web" if PACKAGED.is_dir() else _bundle()


def _bundle() -> Path:
    sources = write_zip(read_folder(WEB))
    key = digest(sources, (CHECKOUT / "package-lock.json").read_bytes())
    return cached(f"web/{key}", lambda out: _node("build.js", out))


def _compile(name: str, sources: Files, optimize: int, stdlib: Path | None = None) -> Path:
    """`stdlib`, already compiled, only makes the compiler start sooner."""
    archive = write_zip(sources)

    def make(out: Path) -> None:
        with TemporaryDirectory() as folder:
            path = Path(folder, "sources.zip")
            path.write_bytes(archive)
            _node("precompile.js", path, out, optimize, *([stdlib] if stdlib else []))

    key = digest(archive, (WEB / "precompile.js").read_bytes(), f"{PYODIDE}{optimize}".encode())
    return cached(f"bytecode/{name}-{key}.zip", make)


def _node(script: str, *arguments: object) -> None:
    if not all((CHECKOUT / "node_modules" / tool).exists() for tool in ("esbuild", "wabt")):
        print("Installing the JavaScript dependencies", file=sys.stderr)
        _run("npm", "ci", "--omit=dev", "--no-audit", "--no-fund")
    _run("node", WEB / script, *arguments)


def _run(program: str, *arguments: object) -> None:
    found = shutil.which(program)
    if not found:
        raise NotAvailable(
            f"Building from source needs Node.js 20 or later, and `{program}` is not on PATH. "
            "Install Node, or install a wheel of wamp-py, which needs none."
        )
    command = [found, *map(str, arguments)]
    result = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True, check=False)
    if result.returncode:
        # Node prints the line that threw, which in a minified file is all of it.
        output = "\n".join(line[:300] for line in result.stderr.splitlines())
        raise NotAvailable(f"`{' '.join(command)}` failed:\n{output}")
