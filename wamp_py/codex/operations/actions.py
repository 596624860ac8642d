"""One read or write of one item, whether it comes alone, in a batch or in a transaction.

An action is checked in three steps, since a transaction reports each step's faults differently:
by itself when it is made, against its table in `locate`, and against the stored item in `perform`.
"""

from collections.abc import Sequence

from wamp_py.codex.errors import DynamoError, invalid, invalid_parameter
from wamp_py.codex.expressions import read_expressions
from wamp_py.codex.expressions.conditions import holds
from wamp_py.codex.expressions.paths import containers_in, project
from wamp_py.codex.expressions.syntax import Call, Literal
from wamp_py.codex.expressions.updates import only_removes, updated
from wamp_py.codex.operations.capacity import Meter
from wamp_py.codex.store.database import Context
from wamp_py.codex.store.records import Key
from wamp_py.codex.tables.keys import check_indexed, check_not_keys, locate, locate_item
from wamp_py.codex.tables.schema import find_table
from wamp_py.codex.values import Item, Json
from wamp_py.codex.values.sizes import MAX_ITEM_BYTES, item_size
from wamp_py.codex.values.validation import clean_item

CONDITION_FAILED = "The conditional request failed"


def whole_items(context: Context, name: str, keys: Sequence[Item]) -> list[Item]:
    """For memory's own reads, which name distinct keys and no expression, and are very many."""
    table, schema = find_table(context, name)
    return [item for key in keys if (item := table.get(locate(schema, key), packed=True))]


class Action:
    expression_members: tuple[str, ...] = ()
    attributes_member = "Key"

    def __init__(self, context: Context, request: Json) -> None:
        packed = context.in_process
        self.attributes = clean_item(request[self.attributes_member], packed=packed)
        self.expressions = read_expressions(request, *self.expression_members, packed=packed)
        self.size = item_size(self.attributes)
        if self.size > MAX_ITEM_BYTES:
            raise invalid("Item size has exceeded the maximum allowed size")
        self.table, self.schema = find_table(context, request["TableName"])
        self.key: Key = ("", "")
        self._context = context
        self._request = request

    def locate(self) -> tuple[str, Key]:
        """Which item this is about, in which table."""
        self.key = self._checked_key()
        return self.schema.name, self.key

    def stored(self) -> Item | None:
        return self.table.get(self.key, packed=self._context.in_process)

    def _checked_key(self) -> Key:
        return locate(self.schema, self.attributes)


class Get(Action):
    expression_members = ("ProjectionExpression",)

    def perform(self, meter: Meter) -> Item | None:
        item = self.stored()
        if meter.is_on:
            consistent = self._request.get("ConsistentRead", False)
            meter.read(self.schema.name, item_size(item), consistent=consistent)
        return None if item is None else project(item, self.expressions.projection)

    def _checked_key(self) -> Key:
        key = super()._checked_key()
        check_not_keys(self.schema, containers_in(self.expressions.projection))
        return key


class Write(Action):
    expression_members: tuple[str, ...] = ("ConditionExpression",)
    reads_item = False

    def perform(self, meter: Meter, *, want_old: bool = False) -> tuple[Item | None, Item | None]:
        """The item before, if anything needed it, and the item after."""
        condition = self.expressions.condition
        old = self.stored() if condition or want_old or self.reads_item or meter.is_on else None
        if condition and not holds(condition, old or {}):
            wanted = self._request.get("ReturnValuesOnConditionCheckFailure") == "ALL_OLD"
            details: Json = {"Item": old} if wanted and old else {}
            raise DynamoError("ConditionalCheckFailedException", CONDITION_FAILED, **details)
        new = self._change(old)
        meter.write(self.schema, old, new)
        meter.touch_collection(self.schema, self.attributes)
        return old, new

    def _change(self, old: Item | None) -> Item | None:
        raise NotImplementedError

    def _store(self, item: Item) -> Item:
        self._context.changes.put(self.schema.name, self.key, item, self.schema.vector_attributes)
        return item


class ConditionCheck(Write):
    def _change(self, old: Item | None) -> Item | None:
        return old


class Delete(Write):
    def _change(self, old: Item | None) -> None:
        self._context.changes.delete(self.schema.name, self.key)


class Put(Write):
    attributes_member = "Item"

    def _checked_key(self) -> Key:
        key = locate_item(self.schema, self.attributes)
        check_indexed(self.schema, self.attributes)
        return key

    def _change(self, old: Item | None) -> Item:
        return self._store(self.attributes)


class Update(Write):
    expression_members = ("UpdateExpression", "ConditionExpression")
    reads_item = True

    def _checked_key(self) -> Key:
        key = super()._checked_key()
        actions = self.expressions.update or {}
        for attribute in self.schema.keys:
            if attribute.name in actions:
                raise invalid_parameter(
                    f"Cannot update attribute {attribute.name}. This attribute is part of the key"
                )
        check_not_keys(self.schema, containers_in(actions))
        assigned = {
            str(name): action.operands[1].value
            for name, action in actions.items()
            if isinstance(action, Call)
            and action.name == "SET"
            and isinstance(action.operands[1], Literal)
        }
        check_indexed(self.schema, assigned, by_update=True)
        return key

    def _change(self, old: Item | None) -> Item | None:
        new = old or self.attributes
        if actions := self.expressions.update:
            if old is None and only_removes(actions):
                return None  # the one update that does not create a missing item
            new = updated(new, actions)
            # Only these: an item from before an index was made may hold what the index refuses.
            written = {name: value for name, value in new.items() if name in actions}
            check_indexed(self.schema, written, by_update=True)
        return self._store(new)
