"""The person's MemCode connection: signed in or not, and apart from that, switched on or not."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from wamp_py.errors import NotAvailable, PermissionDenied, WampError
from wamp_py.ports import Http, Vault
from wamp_py.remote import oauth, search
from wamp_py.remote.oauth import SignIn, Tokens

FORMAT = 1
SIGN_IN = "remote/sign-in"
TOKENS = "remote/tokens"
APPROVAL = "remote/approval"
TROUBLE = "remote/trouble"
SIGN_IN_SECONDS = 15 * 60
REFRESH_EARLY_SECONDS = 60


class Connection:
    def __init__(
        self, vault: Vault, http: Http, on_change: Callable[[dict[str, Any]], Awaitable[None]]
    ) -> None:
        """`on_change` is given the new `status`."""
        self._vault = vault
        self._http = http
        self._on_change = on_change
        self._refreshing = asyncio.Lock()

    async def status(self) -> dict[str, Any]:
        """`trouble` says why the last search failed, or why MemCode ended the connection."""
        connected = await self._tokens() is not None
        approved = await self._read(APPROVAL) == {"host": oauth.HOST}
        return {
            "host": oauth.HOST,
            "connected": connected,
            "enabled": connected and approved,
            "trouble": await self._read(TROUBLE),
        }

    async def begin(self, redirect_uri: str) -> str:
        """The address at which the person signs in."""
        sign_in = await oauth.register(self._http, redirect_uri)
        await self._write(SIGN_IN, asdict(sign_in))
        return sign_in.url

    async def finish(self, callback: str) -> None:
        """Connects, given the address that MemCode sent the person back to. Recall stays off."""
        stored = await self._read(SIGN_IN)
        if stored is None or time.time() - stored["started"] > SIGN_IN_SECONDS:
            raise PermissionDenied("That sign-in is over or took too long. Connect again.")
        await self._write(SIGN_IN, None)  # It is used up, and the key shows that it is wanted.
        sign_in = SignIn(**stored)
        tokens = await oauth.exchange(self._http, sign_in, sign_in.code_in(callback))
        if await self._vault.get(SIGN_IN) is None:
            await oauth.revoke(self._http, tokens)
            raise PermissionDenied("The memory was erased during the sign-in. Connect again.")
        for key in (SIGN_IN, APPROVAL, TROUBLE):
            await self._vault.delete(key)
        await self._write(TOKENS, asdict(tokens))
        await self._changed()

    async def enable(self, approved_host: Any) -> None:
        if await self._tokens() is None:
            raise NotAvailable("Connect MemCode before switching its recall on.")
        if approved_host != oauth.HOST:
            raise PermissionDenied(f"Recall needs the person's approval to contact {oauth.HOST}.")
        await self._write(APPROVAL, {"host": oauth.HOST})
        await self._changed()

    async def disable(self) -> None:
        await self._vault.delete(APPROVAL)
        await self._changed()

    async def disconnect(self) -> bool:
        """Discards the credentials first, then says whether MemCode confirmed revoking them."""
        tokens = await self._tokens()
        await self._discard()
        return tokens is None or await oauth.revoke(self._http, tokens)

    async def search(self, query: Any) -> list[dict[str, Any]]:
        await self._require_enabled()
        query = search.checked_query(query)
        try:
            results = await self._search(query)
        except WampError as error:
            await self._note_trouble(str(error))
            raise
        await self._require_enabled()
        await self._note_trouble(None)
        return results

    async def _search(self, query: str) -> list[dict[str, Any]]:
        token = await self._access_token()
        with suppress(search.TokenRejected):
            return await search.search(self._http, token, query)
        token = await self._access_token(rejected=token)
        try:
            return await search.search(self._http, token, query)
        except search.TokenRejected as refusal:
            # It refuses even a fresh token, so only a new sign-in can help.
            if (tokens := await self._tokens()) and tokens.access == token:
                await self._discard(str(refusal))
                await oauth.revoke(self._http, tokens)
            raise

    async def _note_trouble(self, trouble: str | None) -> None:
        status = await self.status()
        if status["enabled"] and status["trouble"] != trouble:
            await self._write(TROUBLE, trouble)
            await self._changed()

    async def _require_enabled(self) -> Tokens:
        tokens = await self._tokens()
        if tokens is None or not (await self.status())["enabled"]:
            raise NotAvailable(
                "MemCode recall is off. The person can connect it and switch it on under Privacy."
            )
        return tokens

    async def _access_token(self, rejected: str | None = None) -> str:
        """Refreshes one at a time: a server may end the grant when a refresh token is reused."""
        async with self._refreshing:
            tokens = await self._require_enabled()
            if tokens.access == rejected or tokens.expires - time.time() < REFRESH_EARLY_SECONDS:
                await self._refresh(tokens)
            return (await self._require_enabled()).access

    async def _refresh(self, old: Tokens) -> None:
        # Meanwhile the person may disconnect, or another tab's engine may refresh.
        try:
            new = await oauth.refresh(self._http, old)
        except oauth.GrantEnded as ending:
            if await self._tokens() != old:
                return
            await self._discard(str(ending))
            raise
        if await self._tokens() is None:
            await oauth.revoke(self._http, new)
        else:
            await self._write(TOKENS, asdict(new))

    async def _discard(self, trouble: str | None = None) -> None:
        for key in (APPROVAL, TOKENS, SIGN_IN, TROUBLE):
            await self._vault.delete(key)
        if trouble:
            await self._write(TROUBLE, trouble)
        await self._changed()

    async def _changed(self) -> None:
        await self._on_change(await self.status())

    async def _tokens(self) -> Tokens | None:
        stored = await self._read(TOKENS)
        return None if stored is None else Tokens(**stored)

    async def _read(self, key: str) -> Any:
        stored = await self._vault.get(key)
        if stored is not None and stored["format"] > FORMAT:
            raise NotAvailable("A newer version of wamp-py connected MemCode. Reload the page.")
        return stored and stored["value"]

    async def _write(self, key: str, value: Any) -> None:
        await self._vault.set(key, {"format": FORMAT, "value": value})
