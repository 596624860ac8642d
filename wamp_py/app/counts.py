"""How many entries each space holds, saved where a page can read it without the engine."""

from wamp_py.memory.call import Call
from wamp_py.memory.verbs.spaces import Spaces
from wamp_py.ports import Vault

KEY = "counts"  # web/shim/status.js reads it


async def save_counts(spaces: Spaces, vault: Vault, sequence: int) -> None:
    """The counts hold for as long as `sequence` is the store's, which the page can check."""
    totals = {space.id: space.total for space in await spaces.all(Call())}
    await vault.set(KEY, {"sequence": sequence, "spaces": totals})
