"""The WAMP client for PyScript and other Pyodide pages: sdk.js, with Python's names.

    client = await init_memory_client(app_name="Notebook", app_id="notebook")
    result = await client.get_context(relevance_query="what did we plot?")

It talks to whichever providers are in `window.agentMemory`. Results are WAMP's own, as dicts.
"""

from wamp_py.browser.client.client import MemoryClient, init_memory_client
from wamp_py.browser.client.discovery import (
    check_all_permissions,
    get_context_safely,
    get_protocol_status,
    get_provider_by_name,
    is_available,
    request_all_permissions,
    select_best_provider,
    wait_for_protocol,
)
from wamp_py.browser.client.helpers import (
    create_conversation_context,
    create_memories,
    memory_tool_schema,
)

__all__ = [
    "MemoryClient",
    "check_all_permissions",
    "create_conversation_context",
    "create_memories",
    "get_context_safely",
    "get_protocol_status",
    "get_provider_by_name",
    "init_memory_client",
    "is_available",
    "memory_tool_schema",
    "request_all_permissions",
    "select_best_provider",
    "wait_for_protocol",
]
