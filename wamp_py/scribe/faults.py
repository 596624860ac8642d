"""Names what went wrong with a request to the endpoint, and what the person can do about it."""

import math
from typing import Any, Literal, NamedTuple
from urllib.parse import urlsplit

from wamp_py.errors import NotAvailable
from wamp_py.network import NoReply, json_body, retry_after
from wamp_py.ports import Response
from wamp_py.scribe.endpoint import Endpoint

Kind = Literal[
    "cors",
    "csp",
    "network",
    "timeout",
    "url",
    "key",
    "access",
    "model",
    "rate_limit",
    "quota",
    "server",
    "too_long",
    "tool_call",
    "request",
    "reply",
]

MAX_QUOTED = 300
BUSY_STATUSES = (502, 503, 504, 529)
DEMANDS: dict[str, dict[str, Any]] = {
    "reasoning effort": {"reasoning_effort": "none"},  # OpenAI takes tools only with this.
    " stream": {"stream": False},  # Some accounts and servers may not stream, or not with tools.
}
"""What to add to a request whose refusal has these words."""


class Page(NamedTuple):
    """The page on whose behalf the worker makes a request."""

    origin: str
    """Empty outside a browser."""
    local_access: Any = None
    """Its permission to reach the local network: "unasked", "denied", or else no obstacle."""


class PageMustAsk(Exception):
    """The server may lie behind a permission, which only a page's request to `url` can ask for."""

    def __init__(self, url: str) -> None:
        self.url = url


class Fault(NotAvailable):
    def __init__(self, kind: Kind, message: str) -> None:
        super().__init__(message)
        self.kind = kind
        self.may_pass = False
        """Whether the same request may succeed later."""
        self.wait: float | None = None
        """The seconds to wait before that, if they are known."""
        self.demands: dict[str, Any] = {}
        """Fields with which the request may succeed."""


def missing_key(endpoint: Endpoint) -> Fault:
    return Fault(
        "key",
        f"The key for {endpoint.host} was kept for one visit only. Enter it again in the set-up.",
    )


def from_silence(failure: NoReply, endpoint: Endpoint) -> Fault:
    """The fault behind a request that brought no whole reply, for a reason that is known."""
    if failure.reason == "redirect":
        return Fault("url", f"{failure} Set the URL that it redirects to.")
    if failure.reason == "timeout":
        return Fault(
            "timeout",
            f"The request timed out: {endpoint.host} did not answer within {endpoint.timeout:g} "
            "seconds. Try again, or allow more time in the set-up.",
        )
    return Fault("csp" if failure.reason == "csp" else "network", str(failure))


def refused_origin(endpoint: Endpoint, page: Page) -> Fault:
    doubt = " Some services also turn away a wrong key like this." if endpoint.key else ""
    return Fault(
        "cors",
        f"{endpoint.host} is running, but its CORS rules keep this page from reading its replies. "
        f"{_origin_advice(endpoint, page)}{doubt}",
    )


def unreachable(endpoint: Endpoint, page: Page) -> Fault:
    host = endpoint.host
    if not page.origin:
        return Fault("network", f"{host} cannot be reached. Check the URL and the network.")
    if page.local_access == "denied" and endpoint.is_local:
        return Fault(
            "network",
            f"{host} cannot be reached, because the browser denies this site access to the local "
            "network and to apps on this device. Allow that in the browser's settings for this "
            "site, and check that the server is running.",
        )
    is_mixed = page.origin.startswith("https:") and urlsplit(endpoint.url).scheme == "http"
    if is_mixed and not endpoint.is_local:
        return Fault("url", f"An https page may not call http://{host}. Use an https URL.")
    advice = (
        "Check the URL, the network, that the server is running, and that this site's Content "
        "Security Policy allows it."
    )
    if endpoint.is_local:
        advice += " If the browser asks about access to the local network, allow it."
    if is_mixed:
        advice += " Safari never lets an https page call an http address."
    return Fault("network", f"{host} cannot be reached. {advice}")


def from_response(
    response: Response, endpoint: Endpoint, page: Page, error: dict[str, Any] | None = None
) -> Fault:
    """The fault behind an error status, an error with status 200, or an `error` in a stream."""
    # As Ollama refuses an origin.
    if page.origin and response.status == 403 and not response.text.strip():
        advice = _origin_advice(endpoint, page)
        return Fault("cors", f"{endpoint.host} turns this page's origin away (HTTP 403). {advice}")
    error = error or error_in(json_body(response)) or {}
    code = error.get("code")
    status = code if response.status == 200 and isinstance(code, int) else response.status
    words = _reason(error)
    if endpoint.key:
        words = words.replace(endpoint.key, "[key]")
    clues = f" {words} {code} {error.get('type')}".lower().replace("_", " ")
    wait = retry_after(response)
    kind, advice = _classify(status, clues, endpoint, wait)
    shown_status = "" if status == 200 else f" (HTTP {status})"
    quoted = f" It said: “{_shorten(words)}”" if words else ""
    fault = Fault(kind, f"{advice}{shown_status}.{quoted}")
    is_busy = kind == "server" and (status in BUSY_STATUSES or wait is not None)
    fault.may_pass = is_busy or kind in ("rate_limit", "tool_call")
    fault.wait = 0 if kind == "tool_call" else wait
    if response.status in (400, 422, 500):
        fault.demands = next((DEMANDS[clue] for clue in DEMANDS if clue in clues), {})
    return fault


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


def _reason(error: Any) -> str:
    """An error's words. Mistral lists them under `detail`, each with the field at fault."""
    match error:
        case {"msg": words, "loc": [*_, name]}:
            return f"{name}: {words}"
        case dict():
            return _reason(error.get("message") or error.get("detail") or error.get("msg") or "")
        case list():
            return "; ".join(map(_reason, error))
    return str(error)


def _classify(status: int, clues: str, endpoint: Endpoint, wait: float | None) -> tuple[Kind, str]:
    def mentions(*phrases: str) -> bool:
        return any(phrase in clues for phrase in phrases)

    host, model = endpoint.host, endpoint.model
    if status == 402 or mentions("insufficient quota", "credit balance"):
        return "quota", f"The account at {host} is out of credit. Add some, then try again"
    too_long = ("context length", "context size", "context window", "prompt is too long")
    if status == 413 or mentions(*too_long, "request too large"):
        return "too_long", (
            f"The request is too large for “{model}” at {host}, even without the earlier "
            "conversation. Send a shorter message, or choose a model or plan that takes more"
        )
    if status == 429:
        when = f"in {math.ceil(wait)} seconds" if wait else "shortly"
        return "rate_limit", f"The rate limit at {host} was reached. Try again {when}"
    if mentions("tool use failed"):
        return "tool_call", "The model wrote a faulty tool call. Try again, or choose another model"
    if mentions("not support tool", "support tool use"):
        return "model", f"The model “{model}” cannot call tools. Choose one that can"
    if status < 500 and mentions("country", "region", "territory", "location is not supported"):
        return "access", f"{host} does not offer this in your region. Choose another provider"
    unknown = ("not found", "not exist", "unknown model", "invalid model", "not a valid model")
    if status != 401 and mentions("model") and (status == 404 or mentions(*unknown, "no model")):
        return "model", f"{host} does not offer the model “{model}”. Check its name in the set-up"
    if status == 401 or mentions("api key") or (status == 403 and mentions("authenticat")):
        problem = "refused the API key" if endpoint.key else "wants an API key"
        return "key", f"{host} {problem}. Enter a valid one in the set-up"
    if status == 403:
        return "access", f"{host} denies access to this account, network or region"
    if status in (404, 405):
        return "url", f"There is no chat endpoint at {endpoint.url}. Most URLs end in /v1"
    if status >= 500 or status == 200:
        return "server", f"{host} has trouble of its own. Try again in a while"
    return "request", f"{host} refused the request. Check the set-up"


def _origin_advice(endpoint: Endpoint, page: Page) -> str:
    advice = endpoint.preset.cors_advice if endpoint.preset else ""
    if not advice:
        advice = "Allow the origin {origin} in the server's settings."
        advice += " For Ollama, that is OLLAMA_ORIGINS." if endpoint.may_be_ollama else ""
    return advice.format(origin=page.origin)


def _shorten(words: str) -> str:
    return words if len(words) <= MAX_QUOTED else words[:MAX_QUOTED] + "…"
