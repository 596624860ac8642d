"""Raw DynamoDB requests, from `wampPy.dispatch`."""

from typing import Any

from wamp_py.app.routes import App, Reply, Request, route
from wamp_py.codex.engine import Written


@route
async def dispatch(app: App, request: Request, *, target: Any, body: Any) -> Reply:
    written: list[Written] = []
    status, reply = await app.codex.dispatch(
        str(target), body, request=request.call.request, tell=written.extend
    )
    if written:
        await app.memory.follow_raw_writes(request.call, written)
    return {"status": status, "body": reply}
