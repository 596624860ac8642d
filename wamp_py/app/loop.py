"""`observe` and `context` on one open store. Every integration is an adapter over these two."""

import secrets
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from wamp_py.app import projects
from wamp_py.app.open_store import OpenStore, if_possible
from wamp_py.errors import NotFound, PermissionDenied
from wamp_py.loop import given, standing
from wamp_py.loop.briefing import SECTIONS, briefing
from wamp_py.loop.context import DEFAULT_TOKENS, FOR_A_PROMPT, choose
from wamp_py.loop.fitting import Context, Section
from wamp_py.loop.messages import turns_in
from wamp_py.memory.call import Access, Call
from wamp_py.memory.criteria import Criteria
from wamp_py.memory.limits import check_name
from wamp_py.memory.values.entry import Entry, Ref
from wamp_py.memory.values.holders import held_by
from wamp_py.memory.values.turns import Sent, turn_keys
from wamp_py.ports import Vault


@dataclass(frozen=True)
class Suggested:
    """A fact about the person that waits in Review."""

    id: str
    text: str


@dataclass(frozen=True)
class Observed:
    stored: int  # new turns
    suggestions: list[Suggested]  # the facts found in them
    accepted: int = 0  # how many of those joined the profile


async def observe(
    store: OpenStore,
    call: Call,
    messages: Any,
    conversation: str | None = None,
    *,
    accept: bool = False,
    uses_model: bool = True,
    sent: Sent | None = None,
    is_latest: bool = False,
) -> Observed:
    """Store the turns that are new, and look for facts in them.

    Without `uses_model` it only stores. Vectors and facts then come from a later upkeep or Review.
    """
    vault, session = store.vault, _named(conversation)
    with listed(store, call, "observe", "write") as call:
        turns = turns_in(messages)
        # A history still holds what was said while keeping was off. One message is said anew.
        refused = set(await given.refused(vault, call.space, session) if turns[1:] else ())
        try:
            new = await store.memory.capture(
                call,
                turns,
                session,
                embed=uses_model,
                sent=sent,
                refused=refused,
                is_latest=is_latest,
            )
        except PermissionDenied:
            keys, now = turn_keys(sent.id if sent else session, turns, {}), store.memory.clock()
            await if_possible(given.note_refused(vault, call.space, session, keys, now))
            raise
    if not uses_model or not new:
        return Observed(len(new), [])
    found = await store.learning.suggest(call, new)
    suggestions, accepted = [Suggested(each.id, each.text) for each in found], 0
    if accept and (chosen := [each.id for each in found if not each.needs_person]):
        async with store.learning.deciding(call) as decisions:
            accepted = await decisions.accept(dict.fromkeys(chosen), run_id=new[0].id)
    return Observed(len(new), suggestions, accepted)


async def take_back_facts(store: OpenStore, since: int) -> None:
    """Erase what `observe` has accepted from then on. Each such run is named after a turn."""
    for space in await store.memory.spaces.ids(Call()):
        recent = await store.memory.listing.all(call := Call(space=space), Criteria(since=since))
        runs = {held_by(entry.id) for entry in recent}
        if facts := [entry for entry in recent if entry.holders in runs]:
            await store.memory.forget.take_back(call, facts)


async def context(
    store: OpenStore,
    call: Call,
    prompt: str = "",
    *,
    tokens: int = DEFAULT_TOKENS,
    conversation: str | None = None,
    fresh: bool = False,
    spaces: Sequence[str] = (),
    sections: Sequence[Section] = FOR_A_PROMPT,
) -> Context:
    """What the model should know for this prompt, from the call's space and from `spaces`.

    A conversation is given each entry once. `fresh` says that the model no longer sees what it
    was given, as after a compaction.
    """
    vault, session = store.vault, _named(conversation)
    before = await given.load(vault, call.space, session) if session else []
    known = [] if fresh else before
    with listed(store, call, "context", "read") as call:
        spaces = [*spaces, *await projects.beside(store.memory, call.space)]
        chosen, added = await choose(
            store.memory,
            call,
            prompt,
            tokens,
            sections,
            spaces=spaces,
            conversation=session,
            given=known,
            wishes=await standing.approved(store.memory, vault, call, spaces),
            withholds=_states_forgotten(vault),
            outdated=partial(_outdated, store, call),
        )
    if session and (after := {*known, *added}) != set(before):
        await if_possible(given.save(vault, call.space, session, after, store.memory.clock()))
    return chosen


async def decide(
    store: OpenStore, call: Call, suggestion: str, keep: bool, text: str | None = None
) -> None:
    """Add a suggested fact to the profile, in `text` if that is given, or dismiss it."""
    with listed(store, call, call.action, "write") as call:
        async with store.learning.deciding(call) as decisions:
            if keep:
                found = await decisions.accept({suggestion: text}, secrets.token_hex(8))
            else:
                found = len(await decisions.dismiss({suggestion}))
    if not found:
        raise NotFound("That suggestion has been decided on already, or its message was erased.")
    store.activity.note(call, "write")


async def brief(
    store: OpenStore, call: Call, tokens: int, sections: Sequence[Section] = SECTIONS
) -> str:
    """What a model should know before any prompt."""
    spaces = await projects.beside(store.memory, call.space)
    wishes = await standing.approved(store.memory, store.vault, call, spaces)
    return await briefing(store.memory, call, tokens, sections, spaces, wishes)


@contextmanager
def listed(store: OpenStore, call: Call, action: str, access: Access) -> Iterator[Call]:
    """The call as Privacy lists it, also if the person's switch refuses it."""
    call = replace(call, action=action, request=call.request or secrets.token_hex(16))
    try:
        yield call
    except PermissionDenied:
        store.activity.note(call, access, refused=True)
        raise


def _states_forgotten(vault: Vault) -> Callable[[Entry], Awaitable[bool]]:
    """A test of whether a turn states a fact that has been forgotten since."""
    by_space: dict[str, Callable[[str, int], bool]] = {}

    async def test(turn: Entry) -> bool:
        from wamp_py.learning import forgetting, review  # kept out of the start-up time

        if turn.space not in by_space:
            forgotten = (await review.load(vault, turn.space)).forgotten
            by_space[turn.space] = forgetting.detector(forgotten)
        return by_space[turn.space](turn.text, turn.created)

    return test


async def _outdated(store: OpenStore, call: Call, turns: list[Entry]) -> dict[Ref, str]:
    from wamp_py.learning.outdating import outdated  # kept out of the start-up time

    return await outdated(store.memory, call, turns)


def _named(conversation: Any) -> str | None:
    return None if conversation is None else check_name(conversation, "The conversation's id")
