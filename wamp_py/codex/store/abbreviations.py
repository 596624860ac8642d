"""A quarter of a row's JSON is the punctuation between its attributes, which segments shorten."""

# JSON holds no control character, except as an escape.
_SHORT_FORMS = ((b'":{"S":"', b"\x01"), (b'":{"N":"', b"\x02"), (b'"},"', b"\x03"))


def abbreviated(rows: bytes) -> bytes:
    for long, short in _SHORT_FORMS:
        rows = rows.replace(long, short)
    return rows


def expanded(row: bytes) -> bytes:
    """A row that was never abbreviated stays as it is."""
    for long, short in _SHORT_FORMS:
        row = row.replace(short, long)
    return row
