"""MemCode's OAuth: dynamic registration, then the code flow with PKCE, for reading only."""

import base64
import hashlib
import json
import secrets
import time
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit

from wamp_py.errors import InvalidInput, NotAvailable, PermissionDenied
from wamp_py.network import json_body
from wamp_py.ports import Http, Response

HOST = "memory.memcode.in"
RESOURCE = f"https://{HOST}"
ISSUER = f"{RESOURCE}/"
OAUTH = f"{RESOURCE}/auth/mcp/oauth"
AUTHORIZE = "https://app.memcode.in/oauth/authorize"
SCOPE = "memory:read"
TIMEOUT = 15
ASSUMED_LIFETIME = 300
"""Of an access token that does not state its own."""


class GrantEnded(PermissionDenied):
    """MemCode no longer honours the code or the refresh token."""


@dataclass(frozen=True)
class SignIn:
    """A sign-in that has begun, with the secrets that bind its end to its beginning."""

    client_id: str
    redirect_uri: str
    state: str = field(default_factory=lambda: secrets.token_urlsafe(24), repr=False)
    verifier: str = field(default_factory=lambda: secrets.token_urlsafe(48), repr=False)
    started: float = field(default_factory=time.time)

    @property
    def url(self) -> str:
        digest = hashlib.sha256(self.verifier.encode()).digest()
        query = {
            "response_type": "code",
            "client_id": self.client_id,
            "redirect_uri": self.redirect_uri,
            "scope": SCOPE,
            "resource": RESOURCE,
            "state": self.state,
            "code_challenge": base64.urlsafe_b64encode(digest).rstrip(b"=").decode(),
            "code_challenge_method": "S256",
        }
        return f"{AUTHORIZE}?{urlencode(query)}"

    def code_in(self, callback: str) -> str:
        """The authorization code, if this callback is MemCode's answer to this sign-in."""
        fields = parse_qs(urlsplit(callback).query)
        if fields.get("state") != [self.state]:
            raise PermissionDenied("That answer has the state of another sign-in. Connect again.")
        if fields.get("iss") != [ISSUER]:
            raise PermissionDenied(f"That answer's issuer is not {HOST}. Connect again.")
        if "error" in fields:
            reason = fields["error"][0][:60].replace("_", " ")
            raise PermissionDenied(f"MemCode did not connect: {reason}. Nothing changed.")
        if "code" not in fields:
            raise InvalidInput("MemCode's answer holds no code. Connect again.")
        return fields["code"][0]


@dataclass(frozen=True)
class Tokens:
    client_id: str
    expires: float
    access: str = field(repr=False)
    refresh: str | None = field(repr=False)


async def register(http: Http, redirect_uri: str) -> SignIn:
    client = {
        "client_name": "wamp-py",
        "software_id": "wamp-py",
        "redirect_uris": [redirect_uri],
        "grant_types": ["authorization_code", "refresh_token"],
        "response_types": ["code"],
        "token_endpoint_auth_method": "none",
        "scope": SCOPE,
    }
    headers = {"Content-Type": "application/json"}
    response = await http.request(
        "POST", f"{OAUTH}/register", headers=headers, body=json.dumps(client), timeout=TIMEOUT
    )
    match json_body(response):
        case {"client_id": str(client_id)} if response.status in (200, 201):
            return SignIn(client_id, redirect_uri)
    raise NotAvailable(f"MemCode did not register this site (HTTP {response.status}). Try later.")


async def exchange(http: Http, sign_in: SignIn, code: str) -> Tokens:
    grant = {
        "grant_type": "authorization_code",
        "code": code,
        "code_verifier": sign_in.verifier,
        "redirect_uri": sign_in.redirect_uri,
    }
    return await _request_tokens(http, sign_in.client_id, grant)


async def refresh(http: Http, tokens: Tokens) -> Tokens:
    if tokens.refresh is None:
        raise GrantEnded("The MemCode sign-in has expired. Connect again.")
    grant = {"grant_type": "refresh_token", "refresh_token": tokens.refresh}
    return await _request_tokens(http, tokens.client_id, grant)


async def revoke(http: Http, tokens: Tokens) -> bool:
    """Whether MemCode confirmed it."""
    form = {
        "client_id": tokens.client_id,
        "token": tokens.refresh or tokens.access,
        "token_type_hint": "refresh_token" if tokens.refresh else "access_token",
    }
    try:
        response = await _post_form(http, "revoke", form)
    except NotAvailable:
        return False
    return 200 <= response.status < 300


async def _request_tokens(http: Http, client_id: str, grant: dict[str, str]) -> Tokens:
    form = {**grant, "client_id": client_id, "resource": RESOURCE}
    response = await _post_form(http, "token", form)
    if response.status in (400, 401):
        raise GrantEnded("MemCode no longer accepts this sign-in. Connect again.")
    body = json_body(response) if response.status == 200 else None
    if not isinstance(body, dict) or not isinstance(body.get("access_token"), str):
        raise NotAvailable(f"MemCode gave no token (HTTP {response.status}). Try later.")
    lifetime = body.get("expires_in")
    tokens = Tokens(
        client_id=client_id,
        expires=time.time() + (lifetime if isinstance(lifetime, int) else ASSUMED_LIFETIME),
        access=body["access_token"],
        refresh=body.get("refresh_token") or grant.get("refresh_token"),
    )
    if objection := _objection(body):
        revoked = await revoke(http, tokens)
        advice = "" if revoked else " Revoke wamp-py in your MemCode account."
        raise GrantEnded(f"MemCode's token was refused and discarded: {objection}.{advice}")
    return tokens


def _objection(body: dict[str, Any]) -> str | None:
    # By RFC 6749, a reply that leaves the scope out grants just the one that was asked for.
    if str(body.get("scope", SCOPE)).split() != [SCOPE]:
        return f"its scope is not {SCOPE} alone"
    if str(body.get("resource", RESOURCE)).rstrip("/") != RESOURCE:
        return f"it is for a resource other than {HOST}"
    return None


async def _post_form(http: Http, route: str, form: dict[str, str]) -> Response:
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    return await http.request(
        "POST", f"{OAUTH}/{route}", headers=headers, body=urlencode(form), timeout=TIMEOUT
    )
