"""Where the texts of merged duplicates now lie, so that erasing a duplicate reaches them.

One device may erase an entry while another merges it into the history of a second.
"""

import json
from collections.abc import Iterable

from wamp_py.memory.store import schema
from wamp_py.memory.store.items import json_value
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.schema import META
from wamp_py.memory.store.view import View
from wamp_py.memory.values.entry import Ref
from wamp_py.memory.values.versions import Revision, short_hash

PARTITION = "adoptions"  # of `app_meta`

Adoption = tuple[Ref, Ref]  # the duplicate, and the entry whose history has its texts


def note(plan: Plan, owner: Ref, revisions: Iterable[Revision]) -> None:
    for duplicate in {origin.ref for revision in revisions for origin in revision.origins}:
        adoption = duplicate, owner
        plan.put(META, schema.key(PARTITION, short_hash(adoption)) | {"of": json_value(adoption)})
        plan.adopted.add(duplicate)


async def find(view: View) -> list[Adoption]:
    written = (json.loads(item["of"]["S"]) for item in await view.all(META, PARTITION))
    return [(Ref(*duplicate), Ref(*owner)) for duplicate, owner in written]


def delete(plan: Plan, adoption: Adoption) -> None:
    plan.delete(META, PARTITION, short_hash(adoption))
