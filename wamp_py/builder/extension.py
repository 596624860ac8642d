"""Puts the unpacked Manifest V3 extension together, from the same parts as the drop-in folder."""

import json
import re
from pathlib import Path

from wamp_py._version import __version__
from wamp_py.builder.archives import Files, without
from wamp_py.builder.site import EXTENSION_FOLDER, all_files, write_folder
from wamp_py.native.model_files import DEFAULT_MODEL

SITE_ONLY = (
    r"^(agent-memory\.js|sdk\.js|service-worker\.js|oauth-callback\.html|icon-\d+\.png)$|"
    r"(without-slash\.js|\.(d\.ts|schema\.json|whl|webmanifest))$"
)


def build_extension(out: Path, model: str = DEFAULT_MODEL, *, reranker: bool = True) -> Files:
    # An extension has no cache, and unpacks its files at every start: gzip is the quicker.
    files = without(all_files(model, code_packing="gzip", reranker=reranker), SITE_ONLY)
    for name in [name for name in files if name.startswith(EXTENSION_FOLDER)]:
        files[name.removeprefix(EXTENSION_FOLDER)] = files.pop(name)

    # Chrome takes only digits and dots for a version.
    release = ".".join(re.findall(r"\d+", __version__)[:3])
    manifest = json.loads(files["manifest.json"]) | {
        "version": release,
        "version_name": __version__,
    }
    files["manifest.json"] = json.dumps(manifest, indent=2).encode()
    write_folder(out, files)
    return files
