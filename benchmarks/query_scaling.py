"""Does a request's time follow its result, or its table? `python -m benchmarks.query_scaling`

Two engines on CPython hold 10,000 and 100,000 items in memory, all in one partition of the table
and of its index. They answer the same public request by turns, and each time is a median of CPU
time. An index is built by its first query, which is left out. The full scan shows what following
the table costs.
"""

import asyncio
import time
from collections.abc import Callable
from statistics import median
from typing import Any, NamedTuple

from wamp_py.codex.engine import Codex
from wamp_py.testing import MemoryStorage

Json = dict[str, Any]

SIZES = (10_000, 100_000)
TABLE = {"TableName": "readings"}
DEFINITION = {
    **TABLE,
    "BillingMode": "PAY_PER_REQUEST",
    "AttributeDefinitions": [
        {"AttributeName": name, "AttributeType": kind}
        for name, kind in (("pk", "S"), ("sk", "N"), ("reading", "N"))
    ],
    "KeySchema": [
        {"AttributeName": "pk", "KeyType": "HASH"},
        {"AttributeName": "sk", "KeyType": "RANGE"},
    ],
    "GlobalSecondaryIndexes": [
        {
            "IndexName": "by_reading",
            "KeySchema": [
                {"AttributeName": "pk", "KeyType": "HASH"},
                {"AttributeName": "reading", "KeyType": "RANGE"},
            ],
            "Projection": {"ProjectionType": "ALL"},
        }
    ],
}


class Row(NamedTuple):
    request: str
    small_ms: float
    large_ms: float
    ratio: float


def _item(number: int, size: int) -> Json:
    scattered = number * 7919 % size
    return {
        "pk": {"S": "sensor"},
        "sk": {"N": str(number)},
        "reading": {"N": str(scattered)},
        "note": {"S": "x" * 100},
    }


async def _filled(size: int) -> Codex:
    codex = Codex(MemoryStorage())
    await codex.dispatch("CreateTable", DEFINITION)
    puts = [{"Put": {**TABLE, "Item": _item(number, size)}} for number in range(size)]
    await codex.database.run(
        lambda: codex.call("TransactWriteItems", {"TransactItems": puts}, in_process=True)
    )
    return codex


def _between(attribute: str, count: int, **members: Any) -> Callable[[int], Json]:
    """A query for `count` items from the middle of a table of any size."""
    return lambda size: {
        **TABLE,
        "KeyConditionExpression": f"pk = :pk AND {attribute} BETWEEN :first AND :last",
        "ExpressionAttributeValues": {
            ":pk": {"S": "sensor"},
            ":first": {"N": str(size // 2)},
            ":last": {"N": str(size // 2 + count - 1)},
        },
        **members,
    }


async def _time(codex: Codex, target: str, body: Json, items: int) -> float:
    """Milliseconds to read every page, which must come to `items` items."""
    started, found = time.process_time(), 0
    while True:
        status, reply = await codex.dispatch(target, body)
        assert status == 200, reply
        found += reply.get("Count", 0)
        if "LastEvaluatedKey" not in reply:
            assert found == items
            return (time.process_time() - started) * 1000
        body = {**body, "ExclusiveStartKey": reply["LastEvaluatedKey"]}


async def _measure() -> list[Row]:
    engines = {size: await _filled(size) for size in SIZES}

    async def compare(
        name: str, target: str, body: Callable[[int], Json], items: int | None, runs: int = 101
    ) -> Row:
        times: dict[int, list[float]] = {size: [] for size in SIZES}
        for _ in range(1 + runs):
            for size, codex in engines.items():
                expected = size if items is None else items
                times[size].append(await _time(codex, target, body(size), expected))
        small, large = (median(times[size][1:]) for size in SIZES)
        return Row(name, small, large, large / small)

    on_index = _between("reading", 20, IndexName="by_reading")
    return [
        await compare("Query, 20 items", "Query", _between("sk", 20), 20),
        await compare("Query, 1,000 items", "Query", _between("sk", 1000), 1000, runs=21),
        await compare("Query of a global index, 20 items", "Query", on_index, 20),
        await compare(
            "PutItem, with that index built",
            "PutItem",
            lambda size: {**TABLE, "Item": _item(size // 2, size)},
            0,
        ),
        await compare("Scan of every item", "Scan", lambda _: TABLE, None, runs=3),
    ]


def measure() -> list[Row]:
    return asyncio.run(_measure())


if __name__ == "__main__":
    print(f"| Request | {SIZES[0]:,} items | {SIZES[1]:,} items | Ratio |\n|{' --- |' * 4}")
    for row in measure():
        print(
            f"| {row.request} | {row.small_ms:.2f} ms | {row.large_ms:.2f} ms | {row.ratio:.2f} |"
        )
