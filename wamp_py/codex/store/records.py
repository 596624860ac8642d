"""The stored format: one record per item, numbered in the order written."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from wamp_py.packing import Buffer, pack, unpack
from wamp_py.ports import Vector

# Format 2 has the records of format 1. Its number keeps out the builds that would spoil the clocks
# which memory keeps in its items.
FORMAT = 2

# Records are cached, and their vectors kept, in segments of this many consecutive serials.
SEGMENT_BITS = 10
SEGMENT_SIZE = 1 << SEGMENT_BITS

Item = dict[str, Any]
Key = tuple[str, str]  # partition and sort, encoded so that string order is DynamoDB's order


class Record(NamedTuple):
    table: str
    key: Key
    data: bytes  # the item as JSON; empty in a tombstone
    vectors: Mapping[str, Vector] = {}


def encode(record: Record) -> bytes:
    vectors = [vector.astype("<f4").tobytes() for vector in record.vectors.values()]
    return pack([record.table, *record.key, list(record.vectors)], [record.data, *vectors])


def decode(stored: Buffer) -> Record:
    """Raises Damaged."""
    (table, partition, sort, names), (data, *buffers) = unpack(stored)
    vectors = {
        name: np.frombuffer(buffer, "<f4") for name, buffer in zip(names, buffers, strict=True)
    }
    return Record(table, (partition, sort), bytes(data), vectors)
