"""A typed link from one entry to another."""

import hashlib
from collections.abc import Mapping
from typing import Any, NamedTuple

from wamp_py.memory.values.entry import Ref
from wamp_py.packing import to_json

ID_PREFIX = "rel."
PROPERTIES = "properties"  # the register of `properties`, `created` and `author`


class RelationState(NamedTuple):
    source: Ref
    target: Ref
    type: str
    properties: dict[str, Any]
    created: int
    author: str
    binned_by: str | None = None
    stamps: Mapping[str, int] = {}
    generation: int = 1
    continues: int = 0  # as in an entry's `Lineage`

    @property
    def id(self) -> str:
        return relation_id(self.source.id, self.target.id, self.type)

    @property
    def ref(self) -> Ref:
        return Ref(self.source.home, self.id)

    def other_end(self, end: Ref) -> Ref:
        return self.target if end == self.source else self.source


def relation_id(source: str, target: str, relation_type: str) -> str:
    """Two entries have at most one relation of each type in each direction."""
    digest = hashlib.blake2s(to_json([source, target, relation_type]), digest_size=6).hexdigest()
    return f"{ID_PREFIX}{digest}.{source}"


def parts_of(relation_id: str) -> tuple[str, str]:
    """The digest of its ends and type, and the id of its source."""
    digest, _, source = relation_id.removeprefix(ID_PREFIX).partition(".")
    return digest, source
