"""What the person has switched on for each site. It is no grant, and lets the site read nothing.

Like grants, picks are kept in the vault, where no import, tool or other device can write one.
"""

from collections.abc import Mapping
from typing import Literal, get_args

from wamp_py.errors import PermissionDenied
from wamp_py.ports import Vault

FORMAT = 1
PREFIX = "picked:"

Feature = Literal["picker", "messages", "pages"]
FEATURES: tuple[Feature, ...] = get_args(Feature)
_IN_WORDS = {"picker": "Memory", "messages": "Keeping messages", "pages": "Keeping pages"}


async def picked(vault: Vault) -> dict[str, list[Feature]]:
    """By origin. A later format may carry limits that this release cannot honour, and is off."""
    return {
        key.removeprefix(PREFIX): record["on"]
        for key, record in (await vault.items(PREFIX)).items()
        if record.get("format") == FORMAT
    }


async def switch(vault: Vault, origin: str, wanted: Mapping[Feature, bool]) -> None:
    """Features that are not named stay as they are."""
    before = (await picked(vault)).get(origin, [])
    if on := [feature for feature in FEATURES if wanted.get(feature, feature in before)]:
        await vault.set(PREFIX + origin, {"format": FORMAT, "on": on})
    else:
        await vault.delete(PREFIX + origin)


async def require(vault: Vault, origin: str, feature: Feature) -> None:
    if feature not in (await picked(vault)).get(origin, []):
        raise PermissionDenied(
            f"{_IN_WORDS[feature]} is off on {origin}. The toolbar button switches it on."
        )
