"""The first check of a request: its members' JSON types, presence and ranges."""

from wamp_py.codex.errors import invalid, malformed
from wamp_py.codex.requests.item_requests import ITEM_REQUESTS
from wamp_py.codex.requests.shapes import TABLE_NAME, Faults
from wamp_py.codex.requests.table_requests import TABLE_REQUESTS
from wamp_py.codex.values import Json

_SHAPES = {shape.name: shape for shape in (*ITEM_REQUESTS, *TABLE_REQUESTS)}


def read_request(operation: str, body: object) -> Json:
    """The request, with only the members that the operation knows and none that is null."""
    if not isinstance(body, dict):
        raise malformed("The request body must be a JSON object")
    shape, faults = _SHAPES[operation], Faults()
    # A bad table name is reported alone, ahead of everything else.
    if "TableName" in shape.members:
        if body.get("TableName") is not None:
            TABLE_NAME.read(body["TableName"], "tableName", faults)
        elif operation.endswith("Table"):
            raise invalid(
                "The parameter 'TableName' is required but was not present in the request"
            )
        else:
            faults.add("null", "tableName", "Member must not be null")
        faults.settle()
    request = shape.read(body, "", faults)
    faults.settle()
    return request
