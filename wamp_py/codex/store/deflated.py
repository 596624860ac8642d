"""Rows repeat each other's names and values, so a segment deflates each against a sample of them.

A row then takes half the room, in storage and in memory, and can still be read by itself.
"""

import zlib
from collections.abc import Sequence

_FLAG = b"\0"  # with which no JSON starts
_WINDOW = -11  # 2 KB and no header; setting up a larger one takes longer than a row does
_SAMPLED_BYTES = 300  # from each end of a row, where its names are even if its text is long


def sample_of(rows: Sequence[bytes]) -> bytes:
    some = rows[len(rows) // 4 :: len(rows) // 2 + 1]
    return b"".join(row[:_SAMPLED_BYTES] + row[_SAMPLED_BYTES:][-_SAMPLED_BYTES:] for row in some)


def deflated(row: bytes, sample: bytes) -> bytes:
    deflater = zlib.compressobj(1, zlib.DEFLATED, _WINDOW, 3, zlib.Z_FIXED, sample)
    return _FLAG + deflater.compress(row) + deflater.flush()


def inflated(row: bytes, sample: bytes) -> bytes:
    """A row that was never deflated stays as it is."""
    return zlib.decompressobj(_WINDOW, sample).decompress(row[1:]) if row[:1] == _FLAG else row
