"""Indexes, paging and transactions, against a dictionary that is sorted and filtered afresh."""

import math
from decimal import Decimal

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from tests.codex.engine.support import TABLE, Client, Refusal, index, item, values, vector_index

TEXTS = st.sampled_from(["a", "a\0", "a\0\1", "ab", "b", "\U0010ffff"])
NUMBERS = st.sampled_from([Decimal(n) for n in ("-10", "-1.25", "-1.2", "0", "0.5", "3", "20")])
POINTS = st.lists(st.integers(-3, 3), min_size=2, max_size=2)
KEYS = st.fixed_dictionaries({"pk": st.sampled_from(["p", "p\0"]), "sk": NUMBERS})
ATTRIBUTES = {"g": st.sampled_from(["x", "y"]), "r": TEXTS, "n": NUMBERS, "vec": POINTS}
CHANGES = st.one_of(
    st.tuples(st.just("Put"), st.fixed_dictionaries({}, optional=ATTRIBUTES)),
    st.tuples(st.just("Put"), st.fixed_dictionaries(ATTRIBUTES)),
    st.tuples(st.just("Delete"), st.none()),
    st.tuples(st.just("Update"), st.tuples(TEXTS, st.sampled_from(["g", "n", "vec"]))),
)
# A write is a key, a change, and whether the item must exist (True), must not (False), or either.
WRITES = st.tuples(KEYS, CHANGES, st.sampled_from([None, None, None, True, False]))
SOURCES = {None: ("pk", "sk"), "local": ("pk", "r"), "global": ("g", "r"), "by_n": ("g", "n")}
SORT_TESTS = {
    "{} < :b": lambda value, bound: value < bound,
    "{} <= :b": lambda value, bound: value <= bound,
    "{} = :b": lambda value, bound: value == bound,
    "{} >= :b": lambda value, bound: value >= bound,
    "{} > :b": lambda value, bound: value > bound,
    "begins_with({}, :b)": lambda value, bound: value.startswith(bound),
}


def identity(row):
    return row["pk"], row["sk"]


def request_for(key, change, must_exist):
    verb, detail = change
    request = {"TableName": TABLE, "Key": item(key)}
    if verb == "Put":
        request["Item"] = request.pop("Key") | item(detail)
    if verb == "Update":
        request |= {"UpdateExpression": f"SET r = :r REMOVE {detail[1]}", **values(r=detail[0])}
    if must_exist is not None:
        request["ConditionExpression"] = f"attribute_{'' if must_exist else 'not_'}exists(pk)"
    return verb, request


class Engines(RuleBasedStateMachine):
    """Two engines share a store and take turns, so each also has to catch up with the other."""

    def __init__(self):
        super().__init__()
        self.rows = {}
        self.client = Client().create(
            ("pk", "sk"),
            {"sk": "N", "g": "S", "r": "S", "n": "N"},
            LocalSecondaryIndexes=[index("local", *SOURCES["local"])],
            GlobalSecondaryIndexes=[index(name, *SOURCES[name]) for name in ("global", "by_n")],
            VectorIndexes=[vector_index("near", "EUCLIDEAN", scope="g", filters=["n"])],
        )
        self.other = Client(self.client.storage)

    def allows(self, key, _, must_exist):
        return must_exist in (None, identity(key) in self.rows)

    def apply(self, key, change, _):
        verb, detail = change
        before = self.rows.pop(identity(key), key)
        if verb == "Put":
            self.rows[identity(key)] = key | detail
        if verb == "Update":
            kept = {name: value for name, value in before.items() if name != detail[1]}
            self.rows[identity(key)] = kept | {"r": detail[0]}

    def in_source(self, name):
        return [row for row in self.rows.values() if set(SOURCES[name]) <= set(row)]

    @rule(restart=st.booleans())
    def switch_engines(self, restart):
        self.client, self.other = Client(self.other.storage) if restart else self.other, self.client

    @rule(write=WRITES)
    def write(self, write):
        verb, request = request_for(*write)
        if self.allows(*write):
            self.client.send(f"{verb}Item", request)
            self.apply(*write)
        else:
            with pytest.raises(Refusal, match="ConditionalCheckFailed"):
                self.client.send(f"{verb}Item", request)

    @rule(writes=st.lists(WRITES, min_size=1, max_size=6, unique_by=lambda w: identity(w[0])))
    def transact(self, writes):
        actions = [dict([request_for(*write)]) for write in writes]
        codes = ["None" if self.allows(*write) else "ConditionalCheckFailed" for write in writes]
        if set(codes) == {"None"}:
            self.client.TransactWriteItems(TransactItems=actions)
            for write in writes:
                self.apply(*write)
        else:
            with pytest.raises(Refusal) as caught:
                self.client.TransactWriteItems(TransactItems=actions)
            assert [reason["Code"] for reason in caught.value.body["CancellationReasons"]] == codes

    @rule(
        name=st.sampled_from(list(SOURCES)),
        forward=st.booleans(),
        limit=st.integers(1, 4),
        data=st.data(),
    )
    def query(self, name, forward, limit, data):
        partition, sort = SOURCES[name]
        test = data.draw(st.sampled_from(list(SORT_TESTS)[: None if sort == "r" else -1]))
        bound = data.draw(TEXTS if sort == "r" else NUMBERS)
        for wanted in ("p", "p\0") if partition == "pk" else "xy":
            found = self.client.read_all(
                "Query",
                IndexName=name,
                KeyConditionExpression=f"{partition} = :p AND {test.format(sort)}",
                ScanIndexForward=forward,
                Limit=limit,
                **values(p=wanted, b=bound),
            )
            expected = [
                row
                for row in self.in_source(name)
                if row[partition] == wanted and SORT_TESTS[test](row[sort], bound)
            ]
            expected.sort(key=lambda row: (row[sort], identity(row)), reverse=not forward)
            assert found == expected

    @rule(name=st.sampled_from(list(SOURCES)), segments=st.integers(1, 3), limit=st.integers(1, 4))
    def scan(self, name, segments, limit):
        request = {"IndexName": name, "TotalSegments": segments, "Limit": limit}
        found = [row for n in range(segments) for row in self.client.read_all(Segment=n, **request)]
        assert sorted(found, key=identity) == sorted(self.in_source(name), key=identity)

    @rule(point=POINTS, scope=ATTRIBUTES["g"], least=NUMBERS, count=st.integers(1, 3))
    def search(self, point, scope, least, count):
        results = self.client.SearchVectors(
            IndexName="near",
            SearchVector=item(point=point)["point"]["L"],
            TopK=count,
            SearchConditionExpression="g = :g AND NOT n < :n",
            **values(g=scope, n=least),
        )["SearchResults"]
        distances = sorted(
            math.dist(point, row["vec"])
            for row in self.rows.values()
            if "vec" in row and row.get("g") == scope and row.get("n", least) >= least
        )
        assert [result["Score"] for result in results] == pytest.approx(distances[:count])

    @invariant()
    def every_index_is_true(self):
        """This also keeps them built, so that later writes have to maintain them."""
        for name in SOURCES:
            self.scan(name, segments=1, limit=100)
        for scope in "xy":
            self.search([0, 0], scope, least=0, count=100)

    @invariant()
    def holds_the_same_items(self):
        assert {identity(row): row for row in self.client.read_all()} == self.rows


TestEngines = Engines.TestCase
TestEngines.settings = settings(
    max_examples=30, stateful_step_count=40, derandomize=True, deadline=None, database=None
)
