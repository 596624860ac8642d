"""The one table of tool definitions, and their handlers."""

from wamp_py.tools.calling import call_tool
from wamp_py.tools.definitions import TOOLS, Tool, descriptors

__all__ = ["TOOLS", "Tool", "call_tool", "descriptors"]
