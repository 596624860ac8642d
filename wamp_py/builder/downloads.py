"""The third-party archives that go into a build, each pinned by its hash."""

import base64
import hashlib
import os
import tarfile
import urllib.request
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path

from tqdm import tqdm

from wamp_py.builder.cache import cached
from wamp_py.errors import NotAvailable

TIMEOUT_SECONDS = 120
NPM = os.environ.get("NPM_CONFIG_REGISTRY", "https://registry.npmjs.org").rstrip("/")
PYPI = "https://files.pythonhosted.org/packages"


@dataclass(frozen=True)
class Download:
    url: str
    checksum: str  # As its registry spells it: "sha256=<hex>" or "sha512-<base64>".

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]

    def fetch(self) -> Path:
        path = cached(f"downloads/{self.name}", self._download)
        if not self._matches(path):  # The cached copy has been damaged since.
            path.unlink(missing_ok=True)
            path = cached(f"downloads/{self.name}", self._download)
        return path

    def member(self, name: str) -> bytes:
        """One file of an npm package."""

        def extract(target: Path) -> None:
            with tarfile.open(self.fetch()) as archive:
                content = archive.extractfile(f"package/{name}")
                assert content is not None
                target.write_bytes(content.read())

        return cached(f"extracted/{self.name}/{name}", extract).read_bytes()

    def _download(self, target: Path) -> None:
        try:
            with urllib.request.urlopen(self.url, timeout=TIMEOUT_SECONDS) as response:
                size = int(response.headers.get("Content-Length", 0)) or None
                with (
                    target.open("wb") as file,
                    tqdm(desc=self.name[:32], total=size, unit="B", unit_scale=True) as bar,
                ):
                    while chunk := response.read(1 << 18):
                        bar.update(file.write(chunk))
        except (OSError, HTTPException) as error:
            raise NotAvailable(
                f"{self.url} could not be downloaded ({error}). Check the connection and build "
                "again; what has been downloaded so far is kept."
            ) from error
        if not self._matches(target):
            target.unlink()
            raise NotAvailable(
                f"{self.url} does not have its pinned hash, so it was not used. "
                "Check for a proxy or mirror that alters downloads, and build again."
            )

    def _matches(self, path: Path) -> bool:
        with path.open("rb") as file:
            found = hashlib.file_digest(file, self.checksum[:6]).digest()
        return self.checksum[7:] in (found.hex(), base64.b64encode(found).decode())


# These two must be the versions in package-lock.json, whose JavaScript is bundled.
PYODIDE = Download(
    f"{NPM}/pyodide/-/pyodide-314.0.8.tgz",
    "sha512-74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ==",
)
ONNXRUNTIME = Download(
    f"{NPM}/onnxruntime-web/-/onnxruntime-web-1.31.1.tgz",
    "sha512-5GeH+bWQ+HxM10z7erGlsWqryrwMbSvm/1tkIsKTT48g0fI19VXVVC435t4t7VsPdSQeS7NmuZPXrQ73k82URw==",
)
NUMPY = Download(
    f"{PYPI}/03/bb/0b255999cbec85fd50dbfcbc231f2a4c2ad074e5684621e172ecb3740c42/"
    "numpy-2.6.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
    "sha256=25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
)
MICROPIP = Download(
    f"{PYPI}/17/54/d737f98fe5da2fd3375de34e9231c56550eefdd33ae9b671a25070792430/"
    "micropip-0.11.1-py3-none-any.whl",
    "sha256=768de165adb8e66906039d8fec4127a57f522dfdf8e6fbff877a4616941ecfd3",
)
SNOWBALL = Download(
    f"{PYPI}/c6/1b/9a7e232c5b4b9bfb260c9967c6439417cc7ce34e1b2fd5220ae54d4f63c1/"
    "snowballstemmer-3.2.1-py3-none-any.whl",
    "sha256=694eb9753e14fb8ad77297fe440605711166191bdffe332027a36c58b5085d78",
)
# PyYAML has no pure wheel. Only the Python files of this one are used.
PYYAML = Download(
    f"{PYPI}/02/96/cfa22457b87f4b6a549489b26e63c541e578086e8feb5e0c7e459aa64c56/pyyaml-6.0.5-"
    "cp311-cp311-manylinux2014_x86_64.manylinux_2_17_x86_64.manylinux_2_28_x86_64.whl",
    "sha256=de71486f7196b2a0300b1df9688baefd98f4795ef18d9b67d0b284a62bec6fae",
)
CHARDET = Download(
    f"{PYPI}/59/19/700d651d8c439d5558b909276bb4c957b5b0da5096b142a0ade252b7dab9/"
    "chardet-7.8.0-py3-none-any.whl",
    "sha256=e3cb7e2dd1522269dc1ac66be97f7c15275d302d08038e43d1cf605fbc63bd11",
)
WHEELS = (CHARDET, NUMPY, MICROPIP, SNOWBALL, PYYAML)
