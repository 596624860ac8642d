"""OpenMemory's backup: the tables of its database, in one JSON object."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from wamp_py.transfer.findings import Finding
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import as_list, as_objects, read_fields

NAME = "OpenMemory"

_OWN_NAME = re.compile(r'"(?:category_ids|memory_categories|access_controls)"\s*:')
_BOOKKEEPING = ("category_ids", "user_id", "app_id")


def may_start(head: str) -> bool:
    return head.lstrip().startswith("{") and '"memories"' in head and bool(_OWN_NAME.search(head))


def recognises(record: dict[str, Any]) -> bool:
    return all(isinstance(record.get(table), list) for table in ("memories", "categories"))


def read(record: dict[str, Any], line: str, context: Context) -> Iterator[Finding]:
    def rows(table: str) -> list[dict[str, Any]]:
        return as_objects(record.get(table))

    names = {str(category.get("id")): category.get("name") for category in rows("categories")}
    filed = defaultdict(list)
    for pair in rows("memory_categories"):
        filed[str(pair.get("memory_id"))].append(pair.get("category_id"))
    for number, memory in enumerate(rows("memories"), 1):
        ids = map(str, [*as_list(memory.get("category_ids")), *filed[str(memory.get("id"))]])
        fields = {name: value for name, value in memory.items() if name not in _BOOKKEEPING}
        fields["tags"] = [names.get(each) for each in dict.fromkeys(ids)]
        yield from read_fields(
            fields, context.where(f"memory {number}"), context, source="openmemory"
        )
