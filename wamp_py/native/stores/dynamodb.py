"""The codex on Amazon DynamoDB: memory's Tables port, through boto3."""

import asyncio
import base64
import re
import time
from collections.abc import Awaitable, Callable
from datetime import datetime
from typing import Any, TypeVar

import numpy as np

from wamp_py.codex.errors import DynamoError
from wamp_py.codex.store.vector_forms import to_wire
from wamp_py.errors import InvalidInput, NotAvailable
from wamp_py.memory import ports
from wamp_py.native.extras import needs_extra
from wamp_py.urls import ServiceUrl, web_schemes

with needs_extra("dynamodb", "A codex on DynamoDB"):
    import boto3
    from botocore import xform_name
    from botocore.config import Config
    from botocore.exceptions import BotoCoreError, ClientError

T = TypeVar("T")

EXAMPLE = "dynamodb:///name?region=eu-west-1, or dynamodb://localhost:8000/name"
DEFAULT_NAME = "wamp-py"
MAX_TRANSACTION_ITEMS = 100
TABLE_WAIT_SECONDS = 600
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 0.05, 2.0
_BY_TABLE_NAME = ("RequestItems", "Responses", "UnprocessedKeys", "UnprocessedItems")


class DynamoTables:
    """Its tables are named `<name>.codex` and so on, and it sees no others in the account.

    Credentials, and the region unless the URL gives one, come from wherever boto3 finds them.
    """

    keeps_site_tables = False
    most_actions: int | None = MAX_TRANSACTION_ITEMS

    def __init__(self, url: str) -> None:
        parsed = ServiceUrl.parse(url, web_schemes("dynamodb"), EXAMPLE, ["region"])
        name = parsed.path.strip("/") or DEFAULT_NAME
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,200}", name):
            raise InvalidInput(
                f'A DynamoDB name has letters, digits, "_" and "-". Write {EXAMPLE}.'
            )
        self._prefix = f"{name}."
        self._place = f"DynamoDB at {parsed.origin}" if parsed.origin else "DynamoDB"
        try:
            self._client = boto3.Session().client(
                "dynamodb",
                endpoint_url=parsed.origin,
                region_name=parsed.options.get("region"),
                config=Config(retries={"mode": "standard"}, parameter_validation=False),
            )
        except BotoCoreError as error:
            raise self._unreachable(error) from error

    async def run(self, work: Callable[[], Awaitable[T]]) -> T:
        return await work()

    def site_tables(self) -> list[str]:
        return []

    def damaged(self) -> int:
        return 0

    def erased_at(self) -> int | None:
        return None

    async def call(
        self, target: str, body: dict[str, Any], receipt: tuple[str, Any] | None = None
    ) -> dict[str, Any]:
        if (size := len(body.get("TransactItems", ()))) > MAX_TRANSACTION_ITEMS:
            raise InvalidInput(
                f"This change touches {size} items, and DynamoDB commits at most "
                f"{MAX_TRANSACTION_ITEMS} at once. Nothing was written: make it in smaller parts."
            )
        if target == "UpdateTable":
            await self._until_ready(body["TableName"], for_an_index=True)
        try:
            reply = await asyncio.to_thread(self._send, target, body)
        except DynamoError as error:
            if not _was_made_by_another(target, error):
                raise
            reply = {}
        if target in ("CreateTable", "UpdateTable"):
            await self._until_ready(body["TableName"], for_an_index=target == "UpdateTable")
        elif target == "ListTables":  # another process may have only just asked for them
            listed = [name for name in reply["TableNames"] if name in ports.TABLES]
            await asyncio.gather(*map(self._until_ready, listed))
        return reply

    def receipt(self, request: str) -> None:
        """Only a page's calls carry request ids. boto3 makes its own retries safe."""

    def close(self) -> None:
        self._client.close()

    def _send(self, target: str, body: dict[str, Any]) -> dict[str, Any]:
        request = _renamed(_to_boto(body), lambda name: self._prefix + name)
        try:
            reply = getattr(self._client, xform_name(target))(**request)
        except ClientError as error:
            fault = error.response["Error"]
            raise DynamoError(fault.get("Code", ""), fault.get("Message", "")) from error
        except BotoCoreError as error:
            raise self._unreachable(error) from error
        del reply["ResponseMetadata"]
        if target == "ListTables":
            reply["TableNames"] = [n for n in reply["TableNames"] if n.startswith(self._prefix)]
        ours = "TableName" not in body or body["TableName"] in ports.TABLES
        return _renamed(_from_boto(reply, ours), lambda name: name.removeprefix(self._prefix))

    async def _until_ready(self, table: str, *, for_an_index: bool = False) -> None:
        """It never waits for a new vector index: that takes minutes, and searches do without."""
        deadline, pause = time.monotonic() + TABLE_WAIT_SECONDS, FIRST_PAUSE_SECONDS
        while time.monotonic() < deadline:
            try:
                described = (await self.call("DescribeTable", {"TableName": table}))["Table"]
            except DynamoError as error:
                if error.type != "ResourceNotFoundException":  # which a new table may be
                    raise
            else:
                indexes = [index.get("IndexStatus") for index in described.get("VectorIndexes", [])]
                is_usable = described["TableStatus"] in ("ACTIVE", "UPDATING")
                if is_usable and not (for_an_index and "DELETING" in indexes):
                    return
            await asyncio.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE_SECONDS)
        raise NotAvailable(f"DynamoDB is still preparing {self._prefix}{table}. Try again later.")

    def _unreachable(self, error: BotoCoreError) -> NotAvailable:
        return NotAvailable(
            f"{self._place} failed ({error}). Check the URL, the region and the AWS credentials."
        )


def _was_made_by_another(target: str, error: DynamoError) -> bool:
    if target == "CreateTable":
        return error.type == "ResourceInUseException"
    return target == "UpdateTable" and "already exists" in str(error)


def _renamed(body: dict[str, Any], rename: Callable[[str], str]) -> dict[str, Any]:
    """Table names stand only in these places; items are never looked into."""
    renamed = dict(body)
    for member, value in body.items():
        if member == "TableName":
            renamed[member] = rename(value)
        elif member == "TableNames":
            renamed[member] = [rename(name) for name in value]
        elif member in _BY_TABLE_NAME and isinstance(value, dict):
            renamed[member] = {rename(name): part for name, part in value.items()}
        elif member in ("Table", "TableDescription"):
            renamed[member] = _renamed(value, rename)
        elif member == "TransactItems":
            renamed[member] = [
                {verb: _renamed(part, rename) for verb, part in action.items()} for action in value
            ]
    return renamed


def _to_boto(value: Any) -> Any:
    match value:
        case {"V": np.ndarray() as vector}:
            return to_wire(vector)
        case {"B": str(text)}:
            return {"B": base64.b64decode(text)}
        case {"BS": list(texts)}:
            return {"BS": [base64.b64decode(text) for text in texts]}
        case np.ndarray():
            return to_wire(value)["L"]
        case dict():
            return {name: _to_boto(member) for name, member in value.items()}
        case list():
            return [_to_boto(member) for member in value]
    return value


def _from_boto(value: Any, pack_vectors: bool) -> Any:
    match value:
        case {"pk": _, ports.VECTOR_ATTRIBUTE: {"L": numbers}} if pack_vectors and all(
            "N" in number for number in numbers
        ):
            vector = np.array([number["N"] for number in numbers], np.float32)
            return _from_boto(value | {ports.VECTOR_ATTRIBUTE: {"V": vector}}, False)
        case dict():
            return {name: _from_boto(member, pack_vectors) for name, member in value.items()}
        case list():
            return [_from_boto(member, pack_vectors) for member in value]
        case bytes():
            return base64.b64encode(value).decode()
        case datetime():
            return value.timestamp()
    return value
