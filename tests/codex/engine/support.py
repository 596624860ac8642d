"""A blocking client for the engine, which needs no event loop and so also runs in Pyodide."""

import json
from decimal import Decimal

from wamp_py.codex.engine import Codex
from wamp_py.testing import MemoryStorage

TABLE = "things"


def wire(value):
    """A Python value as DynamoDB JSON. Bytes stand for their own base64 text."""
    if value is None:
        return {"NULL": True}
    if isinstance(value, bool):
        return {"BOOL": value}
    if isinstance(value, str):
        return {"S": value}
    if isinstance(value, bytes):
        return {"B": value.decode()}
    if isinstance(value, int | float | Decimal):
        return {"N": str(value)}
    if isinstance(value, dict):
        return {"M": item(value)}
    if isinstance(value, list):
        return {"L": [wire(element) for element in value]}
    members = [wire(member).popitem() for member in sorted(value)]
    return {f"{members[0][0]}S": [content for _, content in members]}


def item(attributes=(), /, **more):
    return {name: wire(value) for name, value in dict(attributes, **more).items()}


def plain(attributes):
    """The inverse of `item`."""
    return {name: _plain(value) for name, value in attributes.items()}


def _plain(value):
    ((kind, content),) = value.items()
    if kind in ("SS", "NS", "BS"):
        return {_plain({kind[0]: member}) for member in content}
    if kind == "L":
        return [_plain(element) for element in content]
    convert = {"N": Decimal, "B": str.encode, "M": plain, "NULL": lambda _: None}
    return convert[kind](content) if kind in convert else content


def values(**given):
    """`values(a=1)` is the request member that defines `:a`."""
    return (
        {"ExpressionAttributeValues": item({f":{k}": v for k, v in given.items()})} if given else {}
    )


def key_schema(*names, hashes=1):
    return [
        {"AttributeName": name, "KeyType": "HASH" if place < hashes else "RANGE"}
        for place, name in enumerate(names)
    ]


def attribute_types(**types):
    return [{"AttributeName": name, "AttributeType": kind} for name, kind in types.items()]


def projection(kind):
    """ "ALL", "KEYS_ONLY", or a list of attributes to include."""
    if isinstance(kind, str):
        return {"ProjectionType": kind}
    return {"ProjectionType": "INCLUDE", "NonKeyAttributes": kind}


def index(name, *keys, holds="ALL", hashes=1):
    schema = key_schema(*keys, hashes=hashes)
    return {"IndexName": name, "KeySchema": schema, "Projection": projection(holds)}


def vector_index(name, distance="COSINE", *, dimensions=2, scope=None, filters=(), holds="ALL"):
    roles = [(scope, "HASH")] * bool(scope) + [(each, "INLINE_FILTER") for each in filters]
    schema = [{"AttributeName": a, "SearchSchemaElementType": role} for a, role in roles]
    return {
        "IndexName": name,
        "VectorAttribute": {"AttributeName": "vec"},
        "Dimensions": dimensions,
        "DistanceFunction": distance,
        "Projection": projection(holds),
        **({"SearchSchema": schema} if schema else {}),
    }


def definition(keys=("pk",), types=None, **members):
    return {
        "TableName": TABLE,
        "KeySchema": key_schema(*keys),
        "AttributeDefinitions": attribute_types(**dict.fromkeys(keys, "S") | (types or {})),
        "BillingMode": "PAY_PER_REQUEST",
        **members,
    }


def finish(coroutine):
    """Storage in memory never waits, so one step runs a request to its end."""
    try:
        coroutine.send(None)
    except StopIteration as done:
        return done.value
    raise AssertionError("the engine waited on something")


class Refusal(Exception):
    def __init__(self, status, body):
        self.status, self.body = status, body
        self.type = body["__type"].partition("#")[2]
        super().__init__(f"{self.type}: {body.get('message') or body['Message']}")


class Client:
    """`client.PutItem(Item=...)` makes a request about TABLE, and raises Refusal unless 200."""

    def __init__(self, storage=None):
        self.storage = storage or MemoryStorage()
        self.now = 1_800_000_000.0
        self.codex = Codex(self.storage, clock=lambda: self.now)

    def __getattr__(self, operation):
        return lambda **members: self.send(operation, {"TableName": TABLE, **members})

    def send(self, operation, body):
        status, reply = finish(self.codex.dispatch(operation, body))
        reply = json.loads(json.dumps(reply, allow_nan=False))
        if status != 200:
            raise Refusal(status, reply)
        return reply

    def in_process(self, operation, body):
        database = self.codex.database
        return finish(database.run(lambda: self.codex.call(operation, body, in_process=True)))

    def create(self, *args, **members):
        self.send("CreateTable", definition(*args, **members))
        return self

    def put(self, **attributes):
        self.PutItem(Item=item(attributes))

    def get(self, **key):
        found = self.GetItem(Key=item(key)).get("Item")
        return found and plain(found)

    def pages(self, operation, **members):
        while True:
            page = getattr(self, operation)(**members)
            yield page
            if "LastEvaluatedKey" not in page:
                return
            members["ExclusiveStartKey"] = page["LastEvaluatedKey"]

    def read_all(self, operation="Scan", **members):
        return [plain(each) for page in self.pages(operation, **members) for each in page["Items"]]
