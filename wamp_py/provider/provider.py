"""The WAMP provider: what a site may do with memory, within its grant."""

from dataclasses import replace
from urllib.parse import urlsplit

from wamp_py.errors import InvalidInput, PermissionDenied
from wamp_py.memory.call import Call, Caller
from wamp_py.memory.core import MemoryCore
from wamp_py.memory.limits import check_name
from wamp_py.memory.values.entry import NewEntry
from wamp_py.protocol.grants import Grant, Grants
from wamp_py.protocol.types import (
    ContextProvisionResult,
    MemoryContext,
    WebAgentContext,
    WebAgentContextOptions,
)
from wamp_py.protocol.validation import validate
from wamp_py.provider.context import read_context
from wamp_py.provider.merging import merge_in
from wamp_py.provider.provision import Provision


class Provider:
    """Serves one call from `origin`. `call` gives the open space, the tab and the request id.

    The grant is checked again after each slow step, so that revoking also stops a call under way.
    """

    def __init__(self, memory: MemoryCore, grants: Grants, origin: str, call: Call) -> None:
        self._memory = memory
        self._grants = grants
        self._origin = origin
        self._call = call

    async def get_context(self, options: object) -> MemoryContext:
        grant = await self._grants.require(self._origin, "read")
        call = self._as_app(grant, grant.app, "getContext")
        context = await read_context(self._memory, call, options, grant.spaces)
        if (await self._grants.require(self._origin, "read")).spaces != grant.spaces:
            return await self.get_context(options)
        await self._grants.count_read(self._origin)
        return context

    async def provide_context(self, context: object, options: object) -> ContextProvisionResult:
        grant = await self._grants.require(self._origin, "write")
        checked = validate(context, WebAgentContext, "context")
        # The specification requires both, but its own example site sends neither.
        checked.setdefault("agentId", checked.setdefault("agentName", grant.app))
        provision = Provision(
            checked,
            validate({} if options is None else options, WebAgentContextOptions, "options"),
            self._memory.clock(),
        )
        name = provision.context["agentName"]
        return await self._store(grant, self._as_app(grant, name, "provideContext"), provision)

    async def contribute_memory(self, memories: object, source: object) -> ContextProvisionResult:
        grant = await self._grants.require(self._origin, "write")
        source = check_name(source, "The source")
        agent = {"agentId": source, "agentName": source, "contextType": "other"}
        provision = Provision(
            validate({**agent, "memories": memories}, WebAgentContext, "context"),
            {},
            self._memory.clock(),
        )
        return await self._store(
            grant, self._as_app(grant, grant.app, "contributeMemory"), provision
        )

    async def _store(
        self, grant: Grant, call: Call, provision: Provision
    ) -> ContextProvisionResult:
        if grant.spaces == []:
            raise PermissionDenied(
                f"The person has chosen no space for {self._origin} to write to."
            )
        drafts = provision.drafts(call)
        _check_limits(call, drafts, provision.now)
        embed = provision.options.get("processImmediate", True)
        entries, degraded = await self._memory.entries.prepare(
            call, [*drafts.values()], embed=embed
        )
        await self._grants.require(self._origin, "write")
        repeats = await merge_in(self._memory, call, provision, entries)

        already = (
            repeats and f"{repeats} of the memories were already stored, and were not doubled."
        )
        result = provision.result(list(drafts), [note for note in (degraded, already) if note])
        result["processed"] = embed
        return result

    def _as_app(self, grant: Grant, name: str, action: str) -> Call:
        call = replace(self._call, caller=Caller("app", name, self._origin), action=action)
        if grant.spaces is None:
            return call
        # Among several sites a name proves nothing, so the person sees the host beside it.
        caller = replace(call.caller, name=f"{name} ({urlsplit(self._origin).netloc})")
        return replace(call, caller=caller, space=next(iter(grant.spaces), call.space))


def _check_limits(call: Call, drafts: dict[int, NewEntry], now: int) -> None:
    for place, draft in drafts.items():
        try:
            draft.to_entry(call, now)
        except InvalidInput as error:
            raise InvalidInput(f"memories[{place}]: {error} Nothing was stored.") from error
