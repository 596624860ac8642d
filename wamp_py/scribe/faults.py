"""Names what went wrong with a request to the endpoint, and what the person can do about it."""

import math
from typing import Any, Literal
from urllib.parse import urlsplit

from wamp_py.errors import NotAvailable
from wamp_py.network import NoReply, json_body, retry_after
from wamp_py.ports import Http, Response
from wamp_py.scribe.endpoint import Endpoint

Kind = Literal[
    "cors",
    "csp",
    "network",
    "timeout",
    "url",
    "key",
    "model",
    "rate_limit",
    "quota",
    "server",
    "request",
    "reply",
]

MAX_QUOTED = 300
LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Fault(NotAvailable):
    """`wait` is the seconds the endpoint asked for before another try, if it said."""

    def __init__(self, kind: Kind, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.wait = wait


def missing_key(endpoint: Endpoint) -> Fault:
    return Fault(
        "key",
        f"The key for {endpoint.host} was kept for one visit only. Enter it again in the set-up.",
    )


async def from_silence(failure: NoReply, endpoint: Endpoint, http: Http, origin: str) -> Fault:
    """The fault behind a request from the page at `origin` that brought no readable reply."""
    host = endpoint.host
    if failure.reason == "csp":
        return Fault("csp", str(failure))
    if failure.reason == "redirect":
        return Fault("url", f"{failure} Set the URL that it redirects to.")
    if failure.reason == "timeout":
        return Fault(
            "timeout",
            f"The request timed out: {host} did not answer within {endpoint.timeout:g} seconds. "
            "Try again, or allow more time in the set-up.",
        )
    if await http.answers(endpoint.address("/models")):
        advice = endpoint.preset.cors_advice if endpoint.preset else ""
        advice = advice or "Allow the origin {origin} in the server's settings."
        # Gateways often refuse a key before the layer that adds CORS headers.
        doubt = " Some services also turn away a wrong key like this." if endpoint.key else ""
        return Fault(
            "cors",
            f"{host} is running, but its CORS rules keep this page from reading its replies. "
            f"{advice.format(origin=origin)}{doubt}",
        )
    parts = urlsplit(endpoint.url)
    if origin.startswith("https:") and parts.scheme == "http" and parts.hostname not in LOOPBACK:
        return Fault("url", f"An https page may not call http://{host}. Use an https URL.")
    return Fault(
        "network",
        f"{host} cannot be reached. Check the URL, that the server is running, and that neither "
        "the browser nor this site's Content Security Policy blocks it.",
    )


def from_response(response: Response, endpoint: Endpoint) -> Fault:
    """The fault behind an error status, or behind an error that came with status 200."""
    error = error_in(json_body(response)) or {}
    code = error.get("code")
    status = code if response.status == 200 and isinstance(code, int) else response.status
    words = str(error.get("message") or "")
    if endpoint.key:
        words = words.replace(endpoint.key, "[key]")
    clues = f"{words} {code} {error.get('type')}".lower().replace("_", " ")
    wait = retry_after(response)
    kind, advice = _classify(status, clues, endpoint, wait)
    quoted = f" It said: “{_shorten(words)}”" if words else ""
    return Fault(kind, f"{advice} (HTTP {status}).{quoted}", wait)


def error_in(body: Any) -> dict[str, Any] | None:
    """The error object of a reply, in any of the shapes that servers give it."""
    if isinstance(body, list) and body:  # Gemini wraps it in an array.
        body = body[0]
    if not isinstance(body, dict):
        return None
    error = body.get("error") or body.get("detail") or body.get("message")
    if not error:
        return None
    return error if isinstance(error, dict) else {"message": error}


def _classify(status: int, clues: str, endpoint: Endpoint, wait: float | None) -> tuple[Kind, str]:
    def mentions(*phrases: str) -> bool:
        return any(phrase in clues for phrase in phrases)

    host, model = endpoint.host, endpoint.model
    if status == 402 or mentions("insufficient quota", "credit balance"):
        return "quota", f"The account at {host} is out of credit. Add some, then try again"
    if status == 429:
        when = f"in {math.ceil(wait)} seconds" if wait else "shortly"
        return "rate_limit", f"The rate limit at {host} was reached. Try again {when}"
    if mentions("not support tool", "support tool use"):
        return "model", f"The model “{model}” cannot call tools. Choose one that can"
    unknown = ("not found", "not exist", "unknown model", "invalid model", "not a valid model")
    if status != 401 and mentions("model") and (status == 404 or mentions(*unknown, "no model")):
        return "model", f"{host} does not offer the model “{model}”. Check its name in the set-up"
    if status in (401, 403) or mentions("api key"):
        problem = "refused the API key" if endpoint.key else "wants an API key"
        return "key", f"{host} {problem}. Enter a valid one in the set-up"
    if status in (404, 405):
        return "url", f"There is no chat endpoint at {endpoint.url}. Most URLs end in /v1"
    if status >= 500:
        return "server", f"{host} has trouble of its own. Try again in a while"
    if mentions("context length", "context size", "context window"):
        return "request", "The conversation is too long for this model. Start a new one"
    return "request", f"{host} refused the request. Check the set-up"


def _shorten(words: str) -> str:
    return words if len(words) <= MAX_QUOTED else words[:MAX_QUOTED] + "…"
