"""The browsers that sync with the hub.

Each has a folder, which is the target of a link with a key of its own. The hub's store syncs with
the folder directly, and the browser through `hub/dav.py`.
"""

import json
import re
import secrets
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from wamp_py.app.open_store import OpenStore, if_possible
from wamp_py.errors import InvalidInput, NotAvailable, NotFound
from wamp_py.native.paths import folder_beside
from wamp_py.native.vault import SqliteVault
from wamp_py.sync.link import Target
from wamp_py.sync.status import status_of

POLL_SECONDS = 3
LINK_PREFIX = "hub:"

_ID = re.compile(r"[0-9a-f]{16}")
_ORIGIN = re.compile(r"(https?|[a-z]+-extension)://[\w.:\[\]-]{1,260}", re.ASCII)


class Pairing(NamedTuple):
    id: str
    origin: str
    password: str  # empty once revoked; the rest stays, so that the browser can be told why
    at: int

    @property
    def link_name(self) -> str:
        return f"{LINK_PREFIX}{self.id}"


class Pairings:
    def __init__(self, store: OpenStore, home: Path) -> None:
        self._store = store
        self._folder = home / "pairings"

    def get(self, pairing_id: str) -> Pairing | None:
        if _ID.fullmatch(pairing_id):
            with suppress(FileNotFoundError, ValueError, TypeError):
                return Pairing(**json.loads((self._folder / f"{pairing_id}.json").read_bytes()))
        return None

    def standing(self) -> list[Pairing]:
        """Oldest first."""
        found = (self.get(file.stem) for file in self._folder.glob("*.json"))
        return sorted((each for each in found if each and each.password), key=lambda each: each.at)

    def files_of(self, pairing: Pairing) -> Path:
        return self._folder / pairing.id

    async def overview(self) -> list[dict[str, Any]]:
        """What the person is shown."""
        return [
            {"id": each.id, "origin": each.origin, "at": each.at, "name": each.link_name}
            | await status_of(self._store.syncing.links, each.link_name)
            for each in self.standing()
        ]

    async def add(self, origin: object, host: str) -> str:
        """Returns the link for the browser, which reaches the hub at `host`."""
        if not isinstance(origin, str) or not _ORIGIN.fullmatch(origin):
            raise InvalidInput("Only a site or an extension can be paired, by its origin.")
        syncing = self._store.syncing
        pairing = Pairing(
            secrets.token_hex(8), origin, secrets.token_urlsafe(32), self._store.memory.clock()
        )
        self._save(pairing)
        link = await syncing.links.start(Target(str(self.files_of(pairing))), pairing.link_name)
        if error := (await syncing.round(pairing.link_name)).error:  # nobody joins an empty folder
            await self.revoke(pairing.id)
            raise NotAvailable(f"Nothing was paired. {error['message']}")
        self._store.start_sync()
        address = f"webdav://browser@{host}/sync/{pairing.id}?poll={POLL_SECONDS}"
        return replace(link, target=Target(address, pairing.password)).text()

    async def revoke(self, pairing_id: object) -> None:
        """The browser keeps the entries that it has."""
        if not (pairing := self.get(str(pairing_id))):
            raise NotFound("There is no such pairing.")
        self._save(pairing._replace(password=""))
        async with self._store.syncing.interrupted() as links:
            with suppress(NotFound):
                await links.leave(pairing.link_name)
        with suppress(FileNotFoundError):
            shutil.rmtree(self.files_of(pairing))

    async def links(self) -> set[str]:
        """The names of those by which the store still syncs with its pairings."""
        names = {each.link_name for each in self.standing()}
        return names and names.intersection(await self._store.syncing.links.names())

    async def match_links(self) -> None:
        """A link follows its pairing's folder, and ends if that is not beside this store."""
        links = self._store.syncing.links
        for name in (each for each in await links.names() if each.startswith(LINK_PREFIX)):
            pairing = self.get(name.removeprefix(LINK_PREFIX))
            if not pairing or not pairing.password:
                await links.drop(name)
            elif (here := Target(str(self.files_of(pairing)))) != (await links.link(name)).target:
                await links.move(here, name)

    async def revoke_unlinked(self) -> None:
        """A replaced store has no key for them. Their browsers would sync with nobody, unaware."""
        linked = await self.links()
        for pairing in self.standing():
            if pairing.link_name not in linked:
                await self.revoke(pairing.id)

    def _save(self, pairing: Pairing) -> None:
        self._folder.mkdir(mode=0o700, exist_ok=True)
        file = self._folder / f"{pairing.id}.json"
        file.touch(mode=0o600)
        file.write_text(json.dumps(pairing._asdict()))


async def check_pairings(store: OpenStore) -> None:
    """Before rounds run by themselves, since the store's file may have been copied or moved."""
    if isinstance(store.vault, SqliteVault) and await store.is_linked():
        home = folder_beside(str(store.vault.file.path), ".hub")
        await if_possible(Pairings(store, home).match_links())
