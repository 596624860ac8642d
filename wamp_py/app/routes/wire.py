"""The wire view's log. Reading it makes no request, so it does not show itself."""

from typing import Any

from wamp_py.app.routes import App, Call, Reply, Request, route


@route
async def show(app: App, request: Request, call: Call) -> Reply:
    """Newest first."""
    calls = [
        call | {"tables": _tables(call["request"]), "distances": _distances(call["reply"])}
        for call in reversed(app.codex.wire.calls())
    ]
    return {"calls": calls}


@route
async def clear(app: App) -> None:
    app.codex.wire.clear()


def _tables(body: Any) -> list[str]:
    """A refused request may have any shape at all."""
    match body:
        case {"TableName": str(name)}:
            return [name]
        case {"RequestItems": dict(by_table)}:
            return list(by_table)
        case {"TransactItems": list(actions)}:
            parts = [part for each in actions if isinstance(each, dict) for part in each.values()]
            return list(dict.fromkeys(name for part in parts for name in _tables(part)))
    return []


def _distances(reply: Any) -> list[float]:
    results = reply.get("SearchResults", []) if isinstance(reply, dict) else []
    return [result["Score"] for result in results if isinstance(result, dict)]
