"""One text file with the licence of everything that a build passes on."""

from typing import Any

from wamp_py.builder.archives import read_zip
from wamp_py.builder.downloads import MICROPIP, WHEELS
from wamp_py.models import NamedModel
from wamp_py.native.model_files import DEFAULT_MODEL, named_model

MIT_TERMS = "Permission is hereby granted"
ROUNDED = "Changes: some weights are rounded more coarsely.\n\n"
PYTHON_NOTICE = (
    "Copyright (c) 2001 Python Software Foundation; All Rights Reserved.\n"
    "Licensed under the PSF License, version 2: https://docs.python.org/3.14/license.html\n"
    "Changes: compiled to bytecode, with docstrings and unused modules left out."
)


def licence_file(
    mit: str, npm_packages: list[dict[str, Any]], models: list[str | NamedModel]
) -> bytes:
    """`mit` is this project's own licence."""
    notices = {"wamp-py": mit, "CPython 3.14 (in Pyodide)": PYTHON_NOTICE}
    for wheel in WHEELS:
        title = " ".join(wheel.name.split("-")[:2])
        for path, text in read_zip(
            wheel.fetch(), r"/(LICENSE|COPYING)[^/]*$|/licenses/.*txt$"
        ).items():
            notices[f"{title}: {path.rpartition('.dist-info/')[2]}"] = text.decode()

    # Pyodide, onnxruntime-web and the model come without their licences' standard texts.
    standard = read_zip(MICROPIP.fetch(), "LICENSE")
    mozilla = next(text for name, text in standard.items() if "dist-info" in name).decode()
    apache = next(text for name, text in standard.items() if name.endswith("APACHE")).decode()
    missing = {
        "pyodide": f"Source: https://github.com/pyodide/pyodide\n\n{mozilla}",
        "onnxruntime-web": f"Copyright (c) Microsoft Corporation\n\n{mit[mit.index(MIT_TERMS) :]}",
    }
    for package in npm_packages:
        terms = package["text"] or missing.get(package["name"], "")
        notices[f"{package['name']} {package['version']} ({package['license']})"] = terms
    for named in map(named_model, models):
        if named:
            changes = ROUNDED if named.repository == DEFAULT_MODEL else ""
            notices[f"{named.repository} (Apache-2.0)"] = changes + apache
        else:
            notices["The sentence model"] = (
                "Chosen by whoever built this folder, under its own licence."
            )

    rule = "=" * 79
    return "".join(
        f"{rule}\n{title}\n{rule}\n{text}\n\n" for title, text in notices.items()
    ).encode()
