"""Writes the npm package and the zipped extension: `python -m wamp_py.builder.release OUT`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED

from wamp_py._version import __version__
from wamp_py.builder.archives import read_folder, write_zip
from wamp_py.builder.extension import build_extension
from wamp_py.builder.npm import write_npm_package
from wamp_py.builder.site import build_site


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
