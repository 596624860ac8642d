"""The graph on Neo4j. Every statement here is a constant: people's values travel as parameters."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from wamp_py.errors import InvalidInput, NotAvailable
from wamp_py.memory.call import DEFAULT_SPACE
from wamp_py.native.encodable import encodable
from wamp_py.native.extras import needs_extra
from wamp_py.native.stores.graphs import (
    WalkedGraph,
    check_query,
    node_properties,
    relation_properties,
)
from wamp_py.native.stores.values import (
    Direction,
    Memory,
    Relation,
    from_document,
    missing,
    with_ids,
)
from wamp_py.urls import ServiceUrl

with needs_extra("neo4j", "A graph on Neo4j"):
    import neo4j
    from neo4j.exceptions import ClientError, DriverError, Neo4jError
    from neo4j.graph import Node

SCHEMES = ("neo4j", "neo4j+s", "neo4j+ssc", "bolt", "bolt+s", "bolt+ssc")
EXAMPLE = "neo4j://user@host:7687/database"
RETRY_SECONDS = 2  # the codex keeps what is owed, so a long wait here gains nothing

SCHEMA = (
    "CREATE CONSTRAINT memory_key IF NOT EXISTS FOR (m:Memory) REQUIRE (m.id, m.space) IS UNIQUE",
    "CREATE INDEX memory_id IF NOT EXISTS FOR (m:Memory) ON (m.id)",
)
STORE = "UNWIND $nodes AS node MERGE (m:Memory {id: node.id, space: node.space}) SET m = node"
GET = "MATCH (m:Memory {id: $id, space: $space}) RETURN m"
DELETE = "MATCH (m:Memory {id: $id, space: $space}) DETACH DELETE m"
# A relationship's own type cannot be a parameter, so ours is a property of :RELATED.
RELATE = (
    "MATCH (a:Memory {id: $source, space: $space}), (b:Memory {id: $target, space: $space}) "
    "MERGE (a)-[r:RELATED {type: $type}]->(b) SET r = $properties RETURN a.id"
)
UNRELATE = (
    "MATCH (:Memory {id: $source, space: $space})-[r:RELATED {type: $type}]->"
    "(:Memory {id: $target, space: $space}) DELETE r"
)
NEIGHBOURS = {
    direction: f"UNWIND $ids AS id MATCH (:Memory {{id: id, space: $space}}){arrow}(m:Memory) "
    "WHERE size($types) = 0 OR r.type IN $types RETURN DISTINCT m"
    for direction, arrow in {
        "out": "-[r:RELATED]->",
        "in": "<-[r:RELATED]-",
        "both": "-[r:RELATED]-",
    }.items()
}
GET_LABEL = "MATCH (l:WampPyLabel) RETURN l.label"
SET_LABEL = "MERGE (l:WampPyLabel) SET l.label = $label"
ANY_MEMORY = "MATCH (m:Memory) RETURN m.id LIMIT 1"
DELETE_SOME = "MATCH (m:Memory) WITH m LIMIT 5000 DETACH DELETE m"


class Neo4jGraphStore(WalkedGraph):
    """Credentials come from the URL, or NEO4J_USERNAME and NEO4J_PASSWORD."""

    def __init__(self, url: str) -> None:
        parsed = ServiceUrl.parse(url, SCHEMES, EXAMPLE)
        if not parsed.host:
            raise InvalidInput(f"The Neo4j URL names no host. Write {EXAMPLE}.")
        username = parsed.username or os.environ.get("NEO4J_USERNAME", "neo4j")
        password = parsed.password or os.environ.get("NEO4J_PASSWORD")
        self._address = parsed.address
        self._database = parsed.path.strip("/") or None
        self._has_schema = False
        self._driver = neo4j.AsyncGraphDatabase.driver(
            f"{parsed.scheme}://{parsed.address}",
            auth=(username, password) if password else None,
            max_transaction_retry_time=RETRY_SECONDS,
            initial_retry_delay=RETRY_SECONDS / 10,
            notifications_min_severity="OFF",
        )

    async def store_memories(self, memories: Sequence[Memory]) -> list[str]:
        nodes = [node_properties(memory) for memory in with_ids(memories)]
        if not self._has_schema:
            for statement in SCHEMA:
                await self._run(statement)
            self._has_schema = True
        await self._run(STORE, nodes=nodes)
        return [node["id"] for node in nodes]

    async def get_memory(self, id: str, *, space: str = DEFAULT_SPACE) -> Memory:
        for node in await self._read(GET, id=id, space=space):
            return from_document(node)
        raise missing(id)

    async def delete_memory(self, id: str, *, space: str = DEFAULT_SPACE) -> None:
        await self._run(DELETE, id=id, space=space)

    async def create_relation(self, relation: Relation) -> None:
        made = await self._run(
            RELATE,
            source=relation.source,
            target=relation.target,
            type=relation.type,
            space=relation.space,
            properties=relation_properties(relation),
        )
        if not made:
            await self.get_memory(relation.source, space=relation.space)
            raise missing(relation.target)

    async def delete_relation(
        self, source: str, target: str, relation_type: str, *, space: str = DEFAULT_SPACE
    ) -> None:
        await self._run(UNRELATE, source=source, target=target, type=relation_type, space=space)

    async def _neighbours(
        self, ids: list[str], types: Sequence[str], direction: Direction, space: str
    ) -> list[Memory]:
        nodes = await self._read(NEIGHBOURS[direction], ids=ids, types=list(types), space=space)
        return [from_document(node) for node in nodes]

    async def query_graph(
        self, query: str, params: Mapping[str, Any] | None = None
    ) -> list[Memory]:
        check_query(query)
        with self._explained():
            async with self._driver.session(
                database=self._database, default_access_mode=neo4j.READ_ACCESS
            ) as session:
                # Not every server enforces read access, so this is never committed.
                transaction = await session.begin_transaction()
                running = await transaction.run(query, encodable(dict(params or {})))
                result = await running.to_eager_result()
                await transaction.rollback()
        if result.summary.counters.contains_updates:
            raise InvalidInput("A graph query may only read. Write through the store's methods.")
        values = [value for record in result.records for value in record]
        if not all(isinstance(value, Node) and "Memory" in value.labels for value in values):
            raise InvalidInput("A graph query has to return :Memory nodes, as in RETURN m.")
        return [from_document(node) for node in values]

    async def ping(self) -> None:
        await self._read("RETURN 1")

    async def label(self) -> str | None:
        for label in await self._read(GET_LABEL):
            return str(label)
        return "" if await self._read(ANY_MEMORY) else None

    async def reset(self, label: str) -> None:
        while await self._read(ANY_MEMORY):
            await self._run(DELETE_SOME)
        await self._run(SET_LABEL, label=label)

    async def close(self) -> None:
        await self._driver.close()

    async def _read(self, statement: str, **params: Any) -> list[Any]:
        return await self._run(statement, neo4j.RoutingControl.READ, **params)

    async def _run(
        self,
        statement: str,
        access: neo4j.RoutingControl = neo4j.RoutingControl.WRITE,
        **params: Any,
    ) -> list[Any]:
        with self._explained():
            result = await self._driver.execute_query(
                statement, encodable(params), routing_=access, database_=self._database
            )
        return [value for record in result.records for value in record]

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (Neo4jError, DriverError, OSError, ValueError) as error:
            cause = str(getattr(error, "message", None) or error).partition("\n")[0]
            if isinstance(error, ClientError) and ".Statement." in (error.code or ""):
                raise InvalidInput(f"Neo4j refused the query: {cause}") from error
            raise NotAvailable(
                f"Neo4j at {self._address} failed ({cause}). "
                "Check that it is running, and the URL and password."
            ) from error
