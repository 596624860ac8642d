"""Writes the npm package and the zipped extension: `python -m scripts.release OUT`."""

import gzip
import io
import json
import os
import re
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED

from wamp_py._version import __version__
from wamp_py.builder.archives import Files, read_folder, write_zip
from wamp_py.builder.assets import CHECKOUT, WEB
from wamp_py.builder.extension import build_extension
from wamp_py.builder.site import build_site

COMMAND = "package/cli.js"
TAR_TIME = 946_684_800  # The year 2000: fixed, and late enough for tools that go on to make a zip.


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
    path.write_bytes(_tarball(package))
    return path


def _repository() -> dict[str, Any]:
    """npm takes a package from a workflow only if it names that workflow's repository."""
    name = os.environ.get("GITHUB_REPOSITORY")
    url = f"git+https://github.com/{name}.git"
    return {"repository": {"type": "git", "url": url}} if name else {}


def _tarball(files: Files) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name in sorted(files):
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(files[name]), 0o755 if name == COMMAND else 0o644
            entry.mtime = TAR_TIME
            archive.addfile(entry, io.BytesIO(files[name]))
    return gzip.compress(buffer.getvalue(), mtime=0)


def write_release(out: Path) -> list[Path]:
    out.mkdir(parents=True, exist_ok=True)
    zipped = out / f"wamp-py-extension-{__version__}.zip"
    with TemporaryDirectory() as folder:
        site, extension = Path(folder, "site"), Path(folder, "extension")
        build_site(site)
        build_extension(extension)
        zipped.write_bytes(write_zip(read_folder(extension), ZIP_DEFLATED))
        return [write_npm_package(site, out), zipped]


if __name__ == "__main__":
    for path in write_release(Path(sys.argv[1])):
        print(f"Wrote {path}")
