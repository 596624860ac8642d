"""Scan: every partition in turn, or those of one segment."""

import binascii
from collections.abc import Iterator

from wamp_py.codex.errors import invalid
from wamp_py.codex.expressions import read_expressions
from wamp_py.codex.operations.pages import BAD_START, Reader
from wamp_py.codex.store.database import Context
from wamp_py.codex.values import Json


def scan(context: Context, request: Json) -> Json:
    segment, total = _read_segment(request)
    expressions = read_expressions(request, "FilterExpression", "ProjectionExpression")
    reader = Reader(context, request, expressions, "Scan")
    first, after = reader.start() or (None, None)
    if first is not None and _segment_of(first, total) != segment:
        raise invalid(
            f"{BAD_START}: Invalid ExclusiveStartKey. Please use ExclusiveStartKey with correct "
            f"Segment. TotalSegments: {total} Segment: {segment}"
        )
    rows = reader.rows()

    def serials() -> Iterator[int]:
        for name in rows.order.between(first):
            if total == 1 or _segment_of(name, total) == segment:
                partition = rows.partitions[name]
                low = after if name == first else None
                for sort in partition.order.between(low, inclusive=(False, True)):
                    yield partition.serials[sort]

    return reader.page(serials())


def _segment_of(partition: str, total: int) -> int:
    return binascii.crc32(partition.encode("utf-8", "surrogatepass")) % total


def _read_segment(request: Json) -> tuple[int, int]:
    if "Segment" in request and "TotalSegments" not in request:
        raise invalid(
            "The TotalSegments parameter is required but was not present in the request when "
            "Segment parameter is present"
        )
    if "TotalSegments" in request and "Segment" not in request:
        raise invalid(
            "The Segment parameter is required but was not present in the request when parameter "
            "TotalSegments is present"
        )
    segment, total = request.get("Segment", 0), request.get("TotalSegments", 1)
    if segment >= total:
        raise invalid(
            "The Segment parameter is zero-based and must be less than parameter TotalSegments: "
            f"Segment: {segment} is not less than TotalSegments: {total}"
        )
    return segment, total
