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

        for name, path in find_assets().items():
            build_data["force_include"][str(path)] = f"wamp_py/builder/prebuilt/{name}"
