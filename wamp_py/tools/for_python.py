"""The tools as `call_tool` has them in Python: each takes both tags and metadata.

A model pays for every argument that it is shown, so it is offered only one of the two.
"""

from wamp_py.tools.arguments import OBJECT, STRINGS, Parameter
from wamp_py.tools.definitions import TOOLS

_METADATA = {"metadata": Parameter(OBJECT, "Any JSON fields.")}
_FILTERS = {"filters": TOOLS["memory_unified_search"].parameters["filters"]}
_TAGS = {"tags": Parameter(STRINGS, "Tags.")}
_ADDED = {
    "record_lore": _METADATA,
    "revise_lore": _METADATA,
    "recall_lore": _FILTERS,
    "list_lore": _FILTERS,
    "memory_unified_store": _TAGS,
    "memory_unified_search": _TAGS,
}

PYTHON_TOOLS = {
    name: tool._replace(parameters=tool.parameters | _ADDED.get(name, {}))
    for name, tool in TOOLS.items()
}
