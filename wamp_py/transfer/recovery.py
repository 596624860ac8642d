"""Clears up after an import or an undo that a crash cut short. It runs at every start."""

from wamp_py.memory.call import Call, now_ms
from wamp_py.memory.memory import Memory
from wamp_py.transfer.batches import Batch, all_batches

UNDOABLE_IMPORTS = 10
UNDOABLE_MS = 30 * 24 * 3600 * 1000


async def recover(memory: Memory) -> bool:
    """Remove the imports that died. False while one may still be running: ask again shortly.

    One that another engine or process is running is left alone, since it keeps renewing its lease.
    """
    batches = await memory.ledger.read(Call(), all_batches)
    dead = [batch for batch in batches if batch.is_abandoned]
    if dead or _too_old(batches):
        from wamp_py.transfer import undo  # rarely needed, so kept out of the start-up time

        for batch in dead:
            await undo.remove_batch(memory, batch.id, only_if_dead=True)
        for batch in _too_old(batches):
            await undo.keep_for_good(memory, batch.id)
        batches = await memory.ledger.read(Call(), all_batches)
    return all(batch.state == "done" for batch in batches)


def _too_old(batches: list[Batch]) -> list[Batch]:
    done = [batch for batch in batches if batch.state == "done"]
    return [
        batch
        for rank, batch in enumerate(done)
        if rank >= UNDOABLE_IMPORTS or batch.at < now_ms() - UNDOABLE_MS
    ]
