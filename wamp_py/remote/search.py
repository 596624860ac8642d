"""MemCode's search route. Only the query goes out, and what comes back is bounded."""

import json
import math
from typing import Any

from wamp_py.errors import InvalidInput, NotAvailable, PermissionDenied
from wamp_py.network import json_body, retry_after
from wamp_py.ports import Http
from wamp_py.remote.oauth import RESOURCE, TIMEOUT

MAX_QUERY = 300
MAX_RESULTS = 5
MAX_CONTENT = 800
MAX_DOMAIN = 40
UNAFFECTED = "Local memory still works."


class TokenRejected(PermissionDenied):
    """The access token has lapsed before its time."""


def checked_query(query: Any) -> str:
    if not isinstance(query, str) or not query.strip():
        raise InvalidInput("`query` must be a few words to search for.")
    if len(query.strip()) > MAX_QUERY:
        raise InvalidInput(f"A MemCode query may have {MAX_QUERY} characters. Shorten it.")
    return query.strip()


async def search(http: Http, access_token: str, query: str) -> list[dict[str, Any]]:
    body = {
        "query": query,
        "mode": "memories",
        "top_k": MAX_RESULTS,
        "include_original_chunks": False,
    }
    response = await http.request(
        "POST",
        f"{RESOURCE}/v2/memory/search",
        headers={"Authorization": f"Bearer {access_token}", "Content-Type": "application/json"},
        body=json.dumps(body),
        timeout=TIMEOUT,
    )
    match response.status, json_body(response):
        case 200, {"data": {"results": list(results)}}:
            return [_bounded(result) for result in results if _has_content(result)][:MAX_RESULTS]
        case 401, _:
            raise TokenRejected(
                f"MemCode no longer accepts this sign-in. Connect again. {UNAFFECTED}"
            )
        case 403, _:
            raise NotAvailable(f"MemCode does not let this account search (HTTP 403). {UNAFFECTED}")
        case 429, _:
            wait = retry_after(response)
            when = f"in {math.ceil(wait)} seconds" if wait else "later"
            raise NotAvailable(f"MemCode's rate limit was reached. Try again {when}. {UNAFFECTED}")
    raise NotAvailable(f"MemCode gave no results (HTTP {response.status}). Try later. {UNAFFECTED}")


def _has_content(result: Any) -> bool:
    return isinstance(result, dict) and isinstance(result.get("content"), str)


def _bounded(result: dict[str, Any]) -> dict[str, Any]:
    content = result["content"]
    clipped = {"excerpt": True, "length": len(content)} if len(content) > MAX_CONTENT else {}
    domain = str(result.get("domain") or "")[:MAX_DOMAIN]
    return {"domain": domain, "content": content[:MAX_CONTENT], "untrusted": True, **clipped}
