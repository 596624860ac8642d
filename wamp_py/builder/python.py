"""The Python that goes into the page: what is kept of each library, and this package's wheel."""

import base64
import hashlib
from pathlib import Path

from wamp_py._version import __version__
from wamp_py.builder.archives import Files, read_folder, read_zip, without
from wamp_py.builder.downloads import CHARDET, MICROPIP, NUMPY, PYODIDE, PYYAML, SNOWBALL
from wamp_py.language.languages import STEMMERS

PACKAGE = Path(__file__).parents[1]
WHEEL_NAME = f"wamp_py-{__version__}-py3-none-any.whl"

UNUSED_STDLIB = (
    r"^(_pyrepl|unittest|multiprocessing|xmlrpc|wsgiref|dbm|sqlite3|pydoc|doctest|pdb|bdb|"
    r"pickletools|mailbox|imaplib|smtplib|ftplib|poplib|optparse|_pyio|_pydatetime|cProfile|"
    r"profile|pstats|trace|tabnanny|pyclbr|modulefinder|wave|this|antigravity|"
    r"xml/(dom|sax)|plistlib|socketserver|compileall|symtable|cmd|"
    r"fileinput|filecmp|timeit|zipapp|shelve|rlcompleter|pty|tty|sched|tracemalloc|"
    r"logging/handlers|logging/config|concurrent/interpreters|asyncio/windows_\w+|"
    r"asyncio/(proactor_events|tools|__main__)|concurrent/futures/process|argparse|gettext|"
    r"configparser|http|urllib/(request|robotparser)|netrc|getpass|pyodide/console|"
    r"email/(_header_value_parser|headerregistry|contentmanager|policy|mime))[/.]"
)
UNUSED_NUMPY = (
    r"/tests/|_tests\.|/_simd\.|/linalg/.*\.so$|conftest|/(mrecords|testutils|recfunctions)\.|"
    r"^numpy/(f2py|testing|random|fft|polynomial|distutils|_pyinstaller|core|doc)/"
)
FOR_IMPORTS = r"^(chardet|yaml)/"  # downloaded apart from the engine


def stdlib_sources() -> Files:
    return without(read_zip(PYODIDE.member("python_stdlib.zip"), r"\.py$"), UNUSED_STDLIB)


def library_sources() -> Files:
    return {
        **without(read_zip(NUMPY.fetch(), r"\.py$"), UNUSED_NUMPY),
        "numpy/_core/_add_newdocs.py": b"",  # Only docstrings, which are left out anyway.
        "numpy/linalg/_umath_linalg.py": b"",  # LAPACK. Of `linalg`, only `norm` works without it.
        **read_zip(MICROPIP.fetch(), r"\.py$"),
        **read_zip(CHARDET.fetch(), r"^chardet/(?!cli|__main__|evaluation).*\.py$"),
        **read_zip(PYYAML.fetch(), r"^yaml/(?!cyaml).*\.py$"),
        **read_zip(SNOWBALL.fetch(), rf"/(among|basestemmer|({'|'.join(STEMMERS)})_stemmer)\.py$"),
        "snowballstemmer/__init__.py": b"",  # The real one imports every language.
    }


def library_extensions() -> Files:
    """What the libraries have besides Python."""
    models = read_zip(CHARDET.fetch(), r"\.bin$")
    return {**without(read_zip(NUMPY.fetch(), r"\.so$"), UNUSED_NUMPY), **models}


def own_sources() -> Files:
    sources = without(read_folder(PACKAGE, "*.py"), r"^(native/|builder/|__main__)")
    return {f"wamp_py/{name}": content for name, content in sources.items()}


def as_wheel(modules: Files) -> Files:
    """`modules`, with this package's data files and the metadata that makes them a wheel."""
    info = f"wamp_py-{__version__}.dist-info"
    data = without(read_folder(PACKAGE), r"^(native|builder)/|\.pyc?$|(^|/)\.")
    files = {
        **modules,
        **{f"wamp_py/{name}": content for name, content in data.items()},
        f"{info}/METADATA": (
            f"Metadata-Version: 2.4\nName: wamp-py\nVersion: {__version__}\n"
            "License-Expression: MIT\nRequires-Dist: numpy\nRequires-Dist: snowballstemmer\n"
            "Requires-Dist: PyYAML\nRequires-Dist: chardet\n"
        ).encode(),
        f"{info}/WHEEL": b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    record = [f"{name},sha256={_hash(content)},{len(content)}\n" for name, content in files.items()]
    return {**files, f"{info}/RECORD": "".join([*sorted(record), f"{info}/RECORD,,\n"]).encode()}


def _hash(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
