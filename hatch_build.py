"""Puts the bundled JavaScript and the bytecode into the wheel, so that its users need no Node."""

import sys
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class AssetsHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # A checkout makes them on demand instead.
            return
        sys.path.insert(0, self.root)
        from wamp_py.builder.assets import find_assets
        from wamp_py.errors import WampError

        try:
            assets = find_assets()
        except WampError as error:  # such as a missing Node, which a traceback would bury
            raise SystemExit(f"wamp-py: {error}") from None
        for name, path in assets.items():
            build_data["force_include"][str(path)] = f"wamp_py/builder/prebuilt/{name}"
