"""What memory does at each moment of a coding agent's session."""

import asyncio
from contextlib import suppress

from wamp_py.app.loop import context, observe
from wamp_py.app.open_store import OpenStore
from wamp_py.errors import InvalidInput, NotAvailable, PermissionDenied, StorageFull, WampError
from wamp_py.loop import given
from wamp_py.loop.context import NOTES, PINNED, PROFILE, TURNS
from wamp_py.loop.fitting import Section
from wamp_py.memory.call import Call, Caller
from wamp_py.memory.criteria import Criteria
from wamp_py.native.hooks.events import TITLES, Answer, Event
from wamp_py.transfer.readers.transcripts import typed

START_TOKENS = 900
PROMPT_TOKENS = 500
SHORTEST_TURN = 24  # bytes. "Yes, go ahead" matches every earlier one, and tells nothing
# A prompt waits for the vectors of what was said last, but not for those of a whole import.
FEW_VECTORS, VECTOR_SECONDS = 32, 2.0
_COMPACTED = "compacted {}"  # kept among what the session has been given


def _says_something(text: str) -> bool:
    return len(text.encode(errors="replace")) >= SHORTEST_TURN


_NOTES = NOTES._replace(most=3, most_reranked=4)
_TURNS = TURNS._replace(
    where=Criteria(turns=True, test=lambda turn: _says_something(turn.text)),
    most_reranked=3,
    with_replies=True,
)


async def answer(store: OpenStore, event: Event, space: str) -> Answer:
    """What cannot be stored, as on a full disk, still gets its context."""
    call = Call(Caller("tool", client=TITLES[event.client]), space, began=store.memory.clock())
    prompt, blocks, fault = typed(event.prompt), [], None
    with suppress(PermissionDenied):  # the person's switches, which Privacy shows
        if event.moment == "start" or await _forgot(store, call, event):
            blocks.append(await _start(store, call, event))
        if event.moment == "prompt" and prompt:
            await _make_last_vectors(store)
            found = await context(
                store,
                call,
                prompt,
                tokens=PROMPT_TOKENS,
                conversation=event.conversation,
                sections=[_NOTES, _TURNS] if _says_something(prompt) else [_NOTES],
            )
            blocks.append(found.text)
        if prompt or event.reply:  # a reply's event may lack the prompt, so each is kept at once
            said = [
                {"role": "user", "content": prompt},
                {"role": "assistant", "content": event.reply},
            ]
            try:
                await observe(
                    store,
                    call,
                    said,
                    event.conversation,
                    uses_model=False,
                    is_latest=event.moment == "prompt",
                )
            except (InvalidInput, NotAvailable, StorageFull) as error:
                fault = str(error)
    return Answer("\n".join(filter(None, blocks)), fault)


async def _start(store: OpenStore, call: Call, event: Event) -> str:
    last = await _last_session(store, call.space, event.conversation)
    found = await context(
        store,
        call,
        tokens=START_TOKENS,
        conversation=event.conversation,
        fresh=not event.is_resumed,
        sections=[PINNED, PROFILE, *last],
    )
    if event.compactions:
        digests = await given.load(store.vault, call.space, event.conversation)
        digests.append(_COMPACTED.format(event.compactions))
        await given.save(store.vault, call.space, event.conversation, digests, store.memory.clock())
    return found.text


async def _forgot(store: OpenStore, call: Call, event: Event) -> bool:
    """Whether the session has been compacted since it was last given its start."""
    if event.moment != "prompt" or not event.compactions:
        return False
    digests = await given.load(store.vault, call.space, event.conversation)
    return _COMPACTED.format(event.compactions) not in digests


async def _last_session(store: OpenStore, space: str, conversation: str) -> list[Section]:
    others = Criteria(turns=True, test=lambda entry: entry.session != conversation)
    latest = (await store.memory.listing.page(Call(space=space), 1, None, others)).entries
    title = "Where the last session stopped, latest first"
    return [Section(title, Criteria(session=each.session), 2, 600) for each in latest]


async def _make_last_vectors(store: OpenStore) -> None:
    lacking = await store.memory.vectors.lacking() or 0
    if 0 < lacking <= FEW_VECTORS and not await store.memory.model.unavailable():
        with suppress(WampError, TimeoutError):  # what is still missing then goes by keywords
            await asyncio.wait_for(store.memory.vectors.make_all(), VECTOR_SECONDS)
