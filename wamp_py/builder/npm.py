"""The npm package: the built folder, and a command that copies it. It is made in a checkout."""

import json
import os
import re
from pathlib import Path
from typing import Any

from wamp_py._version import __version__
from wamp_py.builder.archives import read_folder, write_tarball
from wamp_py.builder.assets import CHECKOUT, WEB

COMMAND = "cli.js"


def npm_version(version: str = __version__) -> str:
    """Python's 1.2.0rc1 is npm's 1.2.0-rc1."""
    return re.sub(r"^(\d+\.\d+\.\d+)\.?(?=[a-z])", r"\1-", version)


def write_npm_package(site: Path, out: Path) -> Path:
    """Packs the built folder `site` into a file in `out`, named as `npm pack` would."""
    files = read_folder(WEB / "npm")
    manifest = json.loads(files.pop("manifest.json")) | {"version": npm_version()} | _repository()
    files |= {
        "package.json": json.dumps(manifest, indent=2).encode(),
        "LICENSE": (CHECKOUT / "LICENSE").read_bytes(),
        **{f"agent-memory/{name}": content for name, content in read_folder(site).items()},
    }
    package = {f"package/{name}": content for name, content in files.items()}
    path = out / f"wamp-py-{npm_version()}.tgz"
    path.write_bytes(write_tarball(package, programs={f"package/{COMMAND}"}))
    return path


def _repository() -> dict[str, Any]:
    """npm takes a package from a workflow only if it names that workflow's repository."""
    name = os.environ.get("GITHUB_REPOSITORY")
    url = f"git+https://github.com/{name}.git"
    return {"repository": {"type": "git", "url": url}} if name else {}
