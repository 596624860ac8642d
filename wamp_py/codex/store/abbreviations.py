"""Half of a row's JSON is names and values that its neighbours have too, which segments shorten.

Deflating would save a little more. This way a text stays legible, so anyone can search a store's
file and see that an erased one has gone.
"""

from collections import defaultdict
from collections.abc import Sequence
from os.path import commonprefix

_BETWEEN = b'"},"'  # two attributes
# JSON holds no control character, except as an escape. A line end parts two rows.
_SHORT_FORMS = [bytes([code]) for code in range(1, 32) if code != ord("\n")]
_SAMPLE = 32


def long_forms(rows: Sequence[bytes]) -> list[bytes]:
    """For each of the commonest attributes, its name and whatever its values all begin with."""
    by_name = defaultdict(list)
    for row in rows[:: len(rows) // _SAMPLE + 1]:
        for attribute in row.split(_BETWEEN)[1:]:
            by_name[attribute.partition(b'"')[0]].append(attribute.removesuffix(b'"}}'))
    commonest = sorted(by_name.values(), key=len, reverse=True)[: len(_SHORT_FORMS)]
    starts = (commonprefix(alike) or b"" for alike in commonest if len(alike) > 1)  # noqa: RUF071
    return [_BETWEEN + start for start in starts]


def abbreviated(rows: bytes, forms: Sequence[bytes]) -> bytes:
    for long, short in zip(forms, _SHORT_FORMS, strict=False):
        rows = rows.replace(long, short)
    return rows


def expanded(row: bytes, forms: Sequence[bytes]) -> bytes:
    """A row that was never abbreviated stays as it is."""
    for long, short in zip(forms, _SHORT_FORMS, strict=False):
        row = row.replace(short, long)
    return row
