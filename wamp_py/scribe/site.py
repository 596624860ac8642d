"""The endpoint that a site offers to visitors who have set none."""

from dataclasses import replace
from typing import Any, Literal

from wamp_py.errors import InvalidInput
from wamp_py.ports import Vault
from wamp_py.scribe import endpoint
from wamp_py.scribe.endpoint import SITE, Endpoint

VAULT_KEY = "scribe/site"

Standing = Literal["untold", "told", "declined"]


def offered(attributes: Any) -> Endpoint | None:
    """From the script tag's `data-endpoint` and `data-chat-model`."""
    if not isinstance(attributes, dict):
        return None
    form = {"url": attributes.get("url"), "model": attributes.get("model") or "default"}
    try:
        return replace(endpoint.from_form(form, None), id=SITE)
    except InvalidInput as error:
        raise InvalidInput(f"This site's data-endpoint cannot be used. {error}") from None


async def standing(vault: Vault, offer: Endpoint) -> Standing:
    """The person is told anew of each URL. Having declined one, they have declined them all."""
    stored = await vault.get(VAULT_KEY) or {}
    if stored.get("declined"):
        return "declined"
    return "told" if stored.get("told") == offer.url else "untold"


async def note_told(vault: Vault, offer: Endpoint) -> None:
    await vault.set(VAULT_KEY, {"told": offer.url})


async def set_declined(vault: Vault, declined: bool) -> None:
    await vault.set(VAULT_KEY, {"declined": declined})
