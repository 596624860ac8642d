"""Raw DynamoDB requests, from `wampPy.dispatch`."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from wamp_py.app.app import App
from wamp_py.app.routes import Request, route
from wamp_py.codex.store.records import Record
from wamp_py.memory import schema


@route
async def dispatch(app: App, request: Request) -> dict[str, Any]:
    deleted: dict[str, list[str]] = defaultdict(list)  # by each space that was written to

    def watch(records: Sequence[Record]) -> None:
        for table, (pk, sk), data, _ in records:
            if table == schema.ENTRIES and pk.startswith(schema.PARTITION_PREFIX):
                deleted[pk.removeprefix(schema.PARTITION_PREFIX)] += [] if data else [sk]

    target, body = str(request.params.get("target")), request.params.get("body")
    status, reply = await app.codex.dispatch(target, body, request=request.call.request, tell=watch)
    for space, ids in deleted.items():
        if ids:
            await app.memory.upkeep.erase_remains(space, ids)
    app.note_change(list(deleted))
    return {"status": status, "body": reply}
