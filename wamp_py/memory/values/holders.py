"""Who relies on an entry. An import or a run of learning may take back only what it alone holds.

The set travels with the entry and only grows. An empty one stands for `ANYONE` alone, so an
ordinary entry stores nothing.
"""

import hashlib
from collections.abc import Iterable

Holders = tuple[str, ...]

ANYONE = "*"  # somebody who never takes it back: the person, an agent or an app


def held_by(run: str) -> Holders:
    """Of an entry that the import or the run with this id adds."""
    return (hashlib.blake2s(run.encode("utf-8", "surrogatepass"), digest_size=4).hexdigest(),)


def united(*given: Iterable[str]) -> Holders:
    names = {name for holders in given for name in holders or (ANYONE,)}
    return () if names == {ANYONE} else tuple(sorted(names))


def is_claimed(holders: Holders) -> bool:
    """Whether somebody has come to rely on what an import or a run added."""
    return ANYONE in holders
