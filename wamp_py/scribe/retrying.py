"""Gets one reply from the model, through the failures that another try can mend."""

import asyncio
import math
from collections.abc import Awaitable, Callable

from wamp_py.scribe import prompt
from wamp_py.scribe.completions import Client, OnProse
from wamp_py.scribe.faults import Fault
from wamp_py.scribe.replies import Reply
from wamp_py.scribe.turns import MAX_ROUNDS, Turn

MAX_RETRIES = 2
MAX_WAIT = 60
FIRST_WAIT = 2.0
REPLY_TOKENS = 512

OnWait = Callable[[float], Awaitable[None]]
"""Gets the seconds of a wait when it begins, and 0 when it ends."""


async def ask_model(
    client: Client,
    conversation: Callable[[], Awaitable[list[Turn]]],
    *,
    on_prose: OnProse,
    on_wait: OnWait,
) -> Reply:
    """The reply to the conversation's last turn. Raises Fault.

    `conversation` is read for each try, as there may be less to disclose after a wait.
    """
    speaker, context = client.endpoint.speaker, client.endpoint.context_limit or math.inf
    room = context - REPLY_TOKENS - prompt.tokens(client.functions)

    async def attempt() -> Reply:
        nonlocal room
        while True:
            turns = await conversation()
            messages = prompt.messages(turns, speaker, room, client.persona)
            may_call = len(turns[-1]["rounds"]) < MAX_ROUNDS - 1
            try:
                return await client.complete(messages, may_call=may_call, on_prose=on_prose)
            except Fault as fault:
                on_prose("")
                if fault.kind != "too_long":
                    raise
                room = prompt.tokens(messages) // 2
                if prompt.messages(turns, speaker, room, client.persona) == messages:
                    raise

    return await with_retries(attempt, on_wait)


async def with_retries(attempt: Callable[[], Awaitable[Reply]], on_wait: OnWait) -> Reply:
    """Tries again after a rate limit or another failure that may pass. Raises Fault."""
    for retries in range(MAX_RETRIES):
        try:
            return await attempt()
        except Fault as fault:
            # CORS hides Retry-After unless the server exposes it, so it may be unknown.
            wait = FIRST_WAIT * 2**retries if fault.wait is None else fault.wait
            if not fault.may_pass or wait > MAX_WAIT:
                raise
        await on_wait(wait)
        await asyncio.sleep(wait)
        await on_wait(0)
    return await attempt()
