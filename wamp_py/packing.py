"""One checksummed container for JSON beside raw buffers. Records and caches are both made of it.

Layout: CRC-32 of the rest, the length of the JSON, the JSON `[meta, buffer lengths]`, the buffers.
"""

import json
import struct
import zlib
from collections.abc import Sequence
from typing import Any

Buffer = bytes | bytearray | memoryview

_WORD = struct.Struct("<I")
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode
_decode = json.JSONDecoder().raw_decode


class Damaged(ValueError):
    """The bytes are not what was written."""


def to_json(value: Any) -> bytes:
    # JavaScript strings may hold half a surrogate pair, and must come back as they went in.
    return _encode(value).encode("utf-8", "surrogatepass")


def from_json(written: Buffer) -> Any:
    """Of what `to_json` gave."""
    return _decode(str(written, "utf-8", "surrogatepass"))[0]


def parsed(text: str | bytes, otherwise: Any = None) -> Any:
    """Text from outside as JSON, or `otherwise` if it is none."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return otherwise


def pack(meta: Any, buffers: Sequence[bytes] = ()) -> bytes:
    header = to_json([meta, [len(buffer) for buffer in buffers]])
    body = b"".join([_WORD.pack(len(header)), header, *buffers])
    return _WORD.pack(zlib.crc32(body)) + body


def unpack(packed: Buffer) -> tuple[Any, list[memoryview]]:
    """The buffers are views of `packed`: copy what should outlive it."""
    view = memoryview(packed)
    if len(view) < 2 * _WORD.size or _WORD.unpack_from(view)[0] != zlib.crc32(view[_WORD.size :]):
        raise Damaged("the checksum does not match")
    offset = 2 * _WORD.size + _WORD.unpack_from(view, _WORD.size)[0]
    meta, lengths = from_json(view[2 * _WORD.size : offset])
    buffers = []
    for length in lengths:
        buffers.append(view[offset : offset + length])
        offset += length
    return meta, buffers
