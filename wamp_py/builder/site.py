"""Puts the drop-in folder together, and writes it."""

import json
import posixpath
from pathlib import Path
from zipfile import ZIP_DEFLATED

from wamp_py._version import __version__
from wamp_py.builder import python
from wamp_py.builder.archives import Files, read_folder, read_zip, without, write_zip
from wamp_py.builder.assets import find_assets
from wamp_py.builder.cache import digest
from wamp_py.builder.downloads import ONNXRUNTIME, PYODIDE
from wamp_py.builder.licences import licence_file
from wamp_py.builder.model import ModelFiles, read_model, read_reranker
from wamp_py.builder.parts import Packing, Part, add_parts
from wamp_py.builder.schema import json_schema
from wamp_py.errors import InvalidInput
from wamp_py.models import RERANKER, NamedModel
from wamp_py.native.model_files import DEFAULT_MODEL
from wamp_py.sync import targets
from wamp_py.tools import descriptors
from wamp_py.tools.definitions import TOOLS

INDEX = "wamp-py.json"
EXTENSION_FOLDER = "extension/"
HUB_FOLDER = "hub/"
# What the worker keeps for offline use, beside the scripts in assets/.
ENTRY_POINTS = (
    "agent-memory.js",
    "agent-memory/without-slash.js",
    "index.html",
    "page.css",
    "icon.svg",
    "codex.webmanifest",
)


def build_site(out: Path, model: str = DEFAULT_MODEL, *, reranker: bool = False) -> Files:
    files = without(all_files(model, reranker=reranker), f"^{EXTENSION_FOLDER}")
    write_folder(out, files)
    return files


def all_files(
    model: str = DEFAULT_MODEL, code_packing: Packing = "xz", *, reranker: bool = False
) -> Files:
    """Every file of the folder by its path, and the extension's own under EXTENSION_FOLDER."""
    model_files = read_model(model)
    assets = find_assets()
    files = without(read_folder(assets["web"]), f"^{HUB_FOLDER}")
    bundle = json.loads(files.pop("bundle.json"))
    libraries = {**read_zip(assets["libraries.zip"]), **python.library_extensions()}
    at_start = without(libraries, python.FOR_IMPORTS)
    for_imports = {name: libraries[name] for name in libraries.keys() - at_start.keys()}
    wheel = python.as_wheel(read_zip(assets["wamp_py.zip"]))

    def add(name: str, content: bytes, packing: Packing = code_packing) -> list[Part]:
        return add_parts(files, name, content, packing)

    def add_model(name: str, found: ModelFiles) -> dict[str, list[Part]]:
        weights = add(name, found.weights, "weights")
        return {"weights": weights, "tokenizer": add("tokenizer", found.tokenizer)}

    manifest = {
        "runtimes": {name: posixpath.basename(path) for name, path in bundle["runtimes"].items()},
        "pageScripts": bundle["pageScripts"],
        "entryPoints": {
            "paths": [f"../{name}" for name in ENTRY_POINTS],
            # So that the worker gets a new name, and makes new copies, when one of them changes.
            "digest": digest(*(files[name] for name in ENTRY_POINTS)),
        },
        "writingTools": [name for name, tool in TOOLS.items() if tool.effect == "writes"],
        "engineFiles": {
            "wasm": add("pyodide", PYODIDE.member("pyodide.asm.wasm")),
            "stdlib": add("stdlib", write_zip(read_zip(assets["stdlib.zip"]))),
            "packages": add("libraries", write_zip(at_start)),
            "wheel": add("wamp_py", write_zip(wheel)),
        },
        "importFiles": {"packages": add("import-libraries", write_zip(for_imports))},
        "modelFiles": {
            **add_model("model", model_files),
            # Last, since unpacking it would make the line seem slow to web/shim/worker/model.js.
            "wasm": add("onnxruntime", ONNXRUNTIME.member("dist/ort-wasm-simd-threaded.wasm")),
        },
        "model": model_files.description,
        "rerankerFiles": add_model("reranker", read_reranker()) if reranker else {},
        "rerankerTokens": RERANKER.description.max_tokens,
        "wheelName": python.WHEEL_NAME,
        "pyodideInfo": json.loads(PYODIDE.member("pyodide-lock.json"))["info"],
    }
    worker = fill(files.pop("worker.js"), MANIFEST=manifest)
    scripts = {**bundle["modules"], "worker": f"assets/worker-{digest(worker)}.js"}
    for name in files:
        if name.endswith(".js") and not name.startswith("assets/"):
            files[name] = fill(
                files[name], TOOLS=descriptors(), VERSION=__version__, SCRIPTS=scripts
            )
    files[scripts["worker"]] = worker
    words = json.loads(files["words.json"]) | {text: text for text in targets.words()}
    files["words.json"] = json.dumps(words, ensure_ascii=False, indent=2).encode()
    files["wamp.schema.json"] = json.dumps(json_schema(), indent=2).encode()
    files[python.WHEEL_NAME] = write_zip(python.as_wheel(python.own_sources()), ZIP_DEFLATED)
    models: list[str | NamedModel] = [model, RERANKER] if reranker else [model]
    files["LICENSES.txt"] = licence_file(bundle["license"], bundle["packages"], models)
    files[INDEX] = json.dumps({"version": __version__, "scripts": scripts}).encode()
    return files


def write_folder(out: Path, files: Files) -> None:
    """Replaces an earlier build, and never touches a file that a build did not write."""
    earlier = _earlier_files(out)
    if foreign := [name for name in files if name not in earlier and (out / name).exists()]:
        raise InvalidInput(
            f"{out / foreign[0]} is not from an earlier build, and would be overwritten. "
            f"Build into a folder of its own, such as {out / 'agent-memory'}."
        )
    index = json.loads(files[INDEX])

    def write_index(names: set[str]) -> None:
        (out / INDEX).write_text(json.dumps({**index, "files": sorted(names)}))

    out.mkdir(parents=True, exist_ok=True)
    write_index(earlier | files.keys())  # So that an interrupted build can be run again.
    # Entry points go last, so that a folder being served never names a file it lacks.
    for name in sorted(files.keys() - {INDEX}, key=lambda name: not name.startswith("assets/")):
        (out / name).parent.mkdir(exist_ok=True)
        (out / name).write_bytes(files[name])
    for name in earlier - files.keys():
        (out / name).unlink(missing_ok=True)
    write_index(set(files))


def _earlier_files(out: Path) -> set[str]:
    try:
        names = json.loads((out / INDEX).read_bytes())["files"]
    except (FileNotFoundError, ValueError, KeyError):
        return set()
    return {name for name in names if (out / name).resolve().is_relative_to(out.resolve())}


def fill(script: bytes, **values: object) -> bytes:
    """Replaces the placeholders of web/shim/generated.js and worker/manifest.js."""
    for name, value in values.items():
        literal = json.dumps(value, separators=(",", ":"))
        script = script.replace(f'JSON.parse("WAMP_{name}")'.encode(), f"({literal})".encode())
    return script
