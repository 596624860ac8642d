"""Whatever a file holds, it is imported or refused with a reason, and can be undone.

For a long run: make soak
"""

import json
import os
import random

import pytest

from tests.support import LocalApp
from tests.transfer.files import FIXTURES, fixture, zipped
from tests.transfer.stores import attempt, export, records, undo

pytestmark = pytest.mark.slow

ROUNDS = 2000 if os.environ.get("WAMP_PY_SOAK") else 25
SAMPLES = {path.name: path.read_bytes() for path in sorted(FIXTURES.iterdir())}
CASES = sorted(FIXTURES.with_name("cases").glob("*-a.*"))
SAMPLES |= {path.name: path.read_bytes() for path in CASES if ".expect" not in path.suffixes}
SAMPLES["notes.zip"] = zipped({name: fixture(name) for name in ("note.md", "table.csv")})
PIECES = [
    *(piece.encode() for piece in '",;\t|\n\r\0[]{}:#-\\/`é²٣\u2028\x0c\x85\uffff'),
    *(
        b"\xff",
        b"\xef\xbb\xbf",
        b"\xff\xfe",
        b"---\n",
        b"+++\n",
        b"[[",
        b"]]",
        b"\\ud800",
        b"1e999",
    ),
    *(b"01/02/03", b"9" * 5000, b"[" * 2000, b"\n# ", b"\n- ", b"```", b"null", b"text,date\n"),
]
VALUES = [
    *(None, True, 0, -1, 1.5, 10**30, 1e308, "", " ", "\ud800", "x" * 2000, "codex", "a#b"),
    *([], [[]], [None], ["a"], {}, {"a": {}}, {"S": 1}, {"N": "x"}, {"L": [1]}, {"M": {"a": 1}}),
    *({"V": [1]}, {"a": {"V": 1}}, {"tab": {"S": "x"}}, {"embedding": {"S": "x"}}, [{"text": 1}]),
]


def with_bytes_changed(data, chance):
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(data) + 1)
        end = start + chance.choice([0, 0, 1, 1, 8, 60])
        piece = chance.choice([*PIECES, b"", data[start:end] * 2, chance.randbytes(1)])
        data = data[:start] + piece + data[end:]
    return data


def with_values_changed(data, chance):
    root = json.loads(data)
    for _ in range(chance.randint(1, 3)):
        places, containers = [], [root]
        for container in containers:
            keys = container if isinstance(container, dict) else range(len(container))
            places += [(container, key) for key in keys]
            containers += [
                container[key] for key in keys if isinstance(container[key], dict | list)
            ]
        container, key = chance.choice(places)
        container[key] = json.loads(json.dumps(chance.choice(VALUES)))
    return json.dumps(root).encode()


async def survives(content):
    app = LocalApp()
    before = await records(app)
    result = await attempt(app, content)  # raises if the engine fails in an unforeseen way
    if result["ok"] and result["batch"]:
        for format_name in ("markdown", "csv"):
            await export(app, format=format_name)
        assert (await attempt(app, await export(app)))["changes"] is False
        assert (await app.tool("recall_lore", query="Zoë"))["ok"]
        await undo(app, result)
    assert result["ok"] or result["error"]["code"] != "NOT_AVAILABLE", result
    assert await records(app) == before
    await app.close()


async def test_a_successor_in_another_space_makes_no_new_version_on_a_second_import():
    backup, place = SAMPLES["backup-format-1.json"], b'"default","id":"1798175554139'
    assert place in backup
    await survives(backup.replace(place, place.replace(b"default", b"other")))


@pytest.mark.soak
@pytest.mark.parametrize("name", SAMPLES)
async def test_a_spoilt_file(name):
    for seed in range(ROUNDS):
        by_value = name.endswith(".json") and seed % 2
        spoil = with_values_changed if by_value else with_bytes_changed
        content = spoil(SAMPLES[name], random.Random(f"{name} {seed}"))
        try:
            await survives(content)
        except Exception as error:
            error.add_note(f"Seed {seed}: {content!r:.3000}")
            raise


@pytest.mark.parametrize(
    ("sound", "spoilt"),
    [
        ('{"S":"ada"}', '{"S":1}'),
        ('{"NS":["4"]}', '{"M":{"a":1}}'),
        ('{"NS":["4"]}', '{"V":[1]}'),
        ('"rating":{"NS":["4"]}', '"tab":{"S":"hidden from undo"}'),
        ('"KeyType":"HASH"', '"KeyType":0'),
    ],
)
async def test_malformed_dynamodb_json_is_skipped_before_it_reaches_the_engine(app, sound, spoilt):
    content = fixture("backup-format-1.json").replace(sound, spoilt, 1)
    assert "A record is damaged" in " ".join((await attempt(app, content))["reasons"])
    await survives(content)
