"""The files of the hub's page: the interface alone, with no Pyodide and no model."""

import json

from wamp_py._version import __version__
from wamp_py.builder.archives import Files, read_folder
from wamp_py.builder.assets import find_web
from wamp_py.builder.site import HUB_FOLDER, fill

SHARED = ("page.css", "icon.svg", "oauth-callback.html")


def hub_files() -> Files:
    web = find_web()
    callback = json.loads((web / "bundle.json").read_bytes())["callback"]
    files = read_folder(web / HUB_FOLDER)
    files["page.js"] = fill(files["page.js"], TOOLS=[], VERSION=__version__, SCRIPTS={})
    return files | {name: (web / name).read_bytes() for name in (*SHARED, callback)}
