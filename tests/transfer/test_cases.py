"""Small files modelled on real exports. Their data is invented, their results model-labelled."""

import json
from pathlib import Path

import pytest

from tests.transfer.files import Read
from wamp_py.errors import InvalidInput

CASES = Path(__file__).parent / "cases"


@pytest.mark.parametrize("path", sorted(CASES.glob("*.expect.json")), ids=lambda path: path.stem)
def test_a_case(path):
    expected = json.loads(path.read_text("utf-8"))
    name = expected.pop("file")
    if expected.get("refused"):
        with pytest.raises(InvalidInput):
            Read((CASES / name).read_bytes(), name)
        return
    read = Read((CASES / name).read_bytes(), name)
    everything = "\n".join(read.texts)
    found = {
        "texts": read.texts,
        "count": len(read.texts),
        "tags": read.drafts[0].tags,
        "created": read.drafts[0].created,
        "contains": [part for part in expected.get("contains", ()) if part in everything],
        "lacks": [part for part in expected.get("lacks", ()) if part not in everything],
    }
    assert {key: found[key] for key in expected} == expected
