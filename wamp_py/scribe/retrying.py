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


async def ask_model(
    client: Client,
    conversation: Callable[[], Awaitable[list[Turn]]],
    *,
    on_prose: OnProse,
    on_wait: Callable[[float], Awaitable[None]],
) -> Reply:
    """The reply to the conversation's last turn. Raises Fault.

    `conversation` is read for each try, as there may be less to disclose after a wait. `on_wait`
    gets the seconds of a wait when it begins, and 0 when it ends.
    """
    speaker, context = client.endpoint.speaker, client.endpoint.context_limit or math.inf
    room = context - REPLY_TOKENS - prompt.tokens(client.functions)
    retries = 0
    while True:
        turns = await conversation()
        messages = prompt.messages(turns, speaker, room)
        may_call = len(turns[-1]["rounds"]) < MAX_ROUNDS - 1
        try:
            return await client.complete(messages, may_call=may_call, on_prose=on_prose)
        except Fault as fault:
            on_prose("")
            if fault.kind == "too_long":
                room = prompt.tokens(messages) // 2
                if prompt.messages(turns, speaker, room) == messages:
                    raise
                continue
            # CORS hides Retry-After unless the server exposes it, so it may be unknown.
            wait = FIRST_WAIT * 2**retries if fault.wait is None else fault.wait
            if not fault.may_pass or retries == MAX_RETRIES or wait > MAX_WAIT:
                raise
        retries += 1
        await on_wait(wait)
        await asyncio.sleep(wait)
        await on_wait(0)
