"""What the person has allowed each origin to do. Kept in the vault, never in the codex."""

import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, fields, replace
from typing import Annotated, Any, TypedDict

from wamp_py.errors import NotFound, PermissionDenied, StorageFull
from wamp_py.ports import Vault
from wamp_py.protocol.types import Bounds, Capability, Name

FORMAT = 1
QUIET_MS = 24 * 60 * 60 * 1000

_GRANT = "grant:"
# Reads are counted under a key of their own, so that counting one in this engine can never
# write back a grant that another engine has just revoked.
_READS = "reads:"
# When anything was last revoked. A page may hand over an older "Allow" long after it was given.
_REVOKED = "revoked"


@dataclass(frozen=True)
class Grant:
    origin: str
    app: str
    decided: int
    read: bool = False
    write: bool = False
    # The spaces it may read, the first of which takes its writes. None: whichever is open.
    spaces: list[str] | None = None
    # After a denial the origin may not ask again, under any name, until then.
    quiet_until: int | None = None
    # What the lore tools may do on its pages. Only the person can set it, and no site can ask.
    tools: Capability | None = None


class Decision(TypedDict, total=False):
    """What the consent dialog or the panel says about a grant."""

    origin: str  # the page's own, unless given
    app: str
    capabilities: Annotated[list[Capability], Bounds(least=1)]
    capability: Capability
    spaces: list[Name]
    tools: Capability
    when: int


def _now() -> int:
    return int(time.time() * 1000)


class Grants:
    """Reads the vault on every call, so that a revocation holds at once in every engine."""

    def __init__(self, vault: Vault, now: Callable[[], int] = _now) -> None:
        self._vault = vault
        self._now = now

    async def require(self, origin: str, capability: Capability) -> Grant:
        grant = await self._get(origin)
        if grant is None or not getattr(grant, capability):
            raise PermissionDenied(
                f"{origin} may not {capability} this memory. Ask with requestPermission()."
            )
        return grant

    async def spaces_for_tools(self, origin: str, *, writes: bool) -> list[str]:
        """Writing needs reading too, since a tool that writes also shows entries."""
        grant = await self._get(origin)
        if not (grant and grant.read and grant.tools and grant.spaces):
            raise PermissionDenied(f"The person has not given agents their memory on {origin}.")
        if writes and grant.tools != "write":
            raise PermissionDenied(f"On {origin}, the person lets agents read but not write.")
        return grant.spaces

    async def allow(
        self,
        origin: str,
        app: str,
        capabilities: Collection[Capability],
        spaces: Sequence[str] | None = None,
        when: int | None = None,
        tools: Capability | None = None,
    ) -> None:
        """Adds to what the origin already has, unless a revocation came after `when`."""
        if when and when <= (await self._vault.get(_REVOKED) or 0) <= self._now():
            return
        held = await self._get(origin) or Grant(origin, app, self._now())
        await self._put(
            Grant(
                origin,
                app,
                self._now(),
                read=held.read or "read" in capabilities,
                write=held.write or "write" in capabilities,
                spaces=held.spaces if spaces is None else list(spaces),
                tools=tools or held.tools,
            )
        )

    async def deny(self, origin: str, app: str, when: int | None = None) -> None:
        """Refuses a request made at `when`. What the origin already has, it keeps."""
        when = min(when or self._now(), self._now())
        held = await self._get(origin) or Grant(origin, app, when)
        if held.decided <= when:
            await self._put(replace(held, decided=when, quiet_until=when + QUIET_MS))

    async def revoke(self, origin: str, capability: Capability | None = None) -> None:
        """Takes one capability away, or else forgets the origin, its denial included."""
        held = await self._get(origin)
        with suppress(StorageFull):  # a full store can still revoke
            await self._vault.set(_REVOKED, self._now())
        if held and capability:
            read, write = held.read and capability != "read", held.write and capability != "write"
            if read or write:
                left = replace(held, read=read, write=write, decided=self._now())
                await self._put(replace(left, tools="read" if read and held.tools else None))
                return
        await self._vault.delete(_GRANT + origin)
        await self._vault.delete(_READS + origin)

    async def withdraw_tools(self, origin: str) -> None:
        if held := await self._get(origin):
            await self._put(replace(held, tools=None, decided=self._now()))

    async def choose_spaces(self, origin: str, spaces: Sequence[str]) -> None:
        held = await self._get(origin)
        if held is None:
            raise NotFound(f"{origin} has no grant. It gets one by asking, and being allowed.")
        await self._put(replace(held, spaces=list(spaces)))

    async def count_read(self, origin: str) -> None:
        earlier = await self._vault.get(_READS + origin) or {"reads": 0}
        tally = {"reads": earlier["reads"] + 1, "last_read": self._now()}
        with suppress(StorageFull):  # a full store can still be read
            await self._vault.set(_READS + origin, tally)

    async def overview(self) -> list[dict[str, Any]]:
        """Every grant and standing denial, with its reads: what the person is shown."""
        tallies = await self._vault.items(_READS)
        unread = {"reads": 0, "last_read": None}
        return [
            asdict(grant) | tallies.get(_READS + grant.origin, unread)
            for grant in await self._standing()
        ]

    async def mirror(self) -> dict[str, Any]:
        """What a page must know without the engine, by origin."""
        return {
            grant.origin: {
                "read": grant.read,
                "write": grant.write,
                "quietUntil": grant.quiet_until,
                **({"tools": grant.tools} if grant.tools else {}),
            }
            for grant in await self._standing()
        }

    async def _standing(self) -> list[Grant]:
        grants = [self._decode(stored) for stored in (await self._vault.items(_GRANT)).values()]
        return [
            grant for grant in grants if grant and (grant.read or grant.write or grant.quiet_until)
        ]

    async def _get(self, origin: str) -> Grant | None:
        return self._decode(await self._vault.get(_GRANT + origin))

    async def _put(self, grant: Grant) -> None:
        await self._vault.set(_GRANT + grant.origin, {"format": FORMAT, **asdict(grant)})

    def _decode(self, stored: Any) -> Grant | None:
        # A later format may carry restrictions that this release cannot honour: it grants nothing.
        if not isinstance(stored, dict) or stored.get("format") != FORMAT:
            return None
        grant = Grant(
            **{each.name: stored[each.name] for each in fields(Grant) if each.name in stored}
        )
        lapsed = grant.quiet_until is not None and grant.quiet_until <= self._now()
        return replace(grant, quiet_until=None) if lapsed else grant
