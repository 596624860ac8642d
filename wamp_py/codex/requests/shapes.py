"""The kinds of member a request is made of, checked and worded as DynamoDB's front end does.

A member of the wrong JSON type ends the check at once. Broken constraints are collected, and
reported together.
"""

import re
from collections.abc import Mapping
from typing import Any

from wamp_py.codex.errors import DynamoError, invalid, unsupported, wrong_type
from wamp_py.codex.values import Json

NAME_PATTERN = "[a-zA-Z0-9_.-]+"
_MAX_FAULTS = 100
_MAX_SHOWN = 2000


class Faults:
    def __init__(self) -> None:
        self._messages: list[str] = []

    def add(self, shown: str | None, where: str, rule: str) -> None:
        """`shown` is None where DynamoDB does not echo the value."""
        value = "Value" if shown is None else f"Value {shown}"
        self._messages.append(f"{value} at '{where}' failed to satisfy constraint: {rule}")
        if len(self._messages) == _MAX_FAULTS:
            self.settle()

    def settle(self) -> None:
        if count := len(self._messages):
            plural = "s" if count > 1 else ""
            raise invalid(f"{count} validation error{plural} detected: {'; '.join(self._messages)}")


class Shape:
    json_type: type = object
    java_type = ""

    def read(self, value: Any, where: str, faults: Faults) -> Any:
        """The value without the null and unknown members in it, which DynamoDB passes over."""
        if type(value) is not self.json_type:
            raise wrong_type(value, self.java_type)
        for rule in self.broken_rules(value):
            faults.add(f"'{self.show(value)}'", where, rule)
        return value

    def broken_rules(self, value: Any) -> list[str]:
        return []

    def show(self, value: Any) -> str:
        return "..." if isinstance(value, dict | list) else str(value)[:_MAX_SHOWN]


def outside(measure: str, amount: int, least: int | None, most: int | None) -> list[str]:
    if least is not None and amount < least:
        return [f"Member must have {measure} greater than or equal to {least}"]
    if most is not None and amount > most:
        return [f"Member must have {measure} less than or equal to {most}"]
    return []


class Flag(Shape):
    json_type, java_type = bool, "Boolean"


class Attributes(Shape):
    """An item, key or value. The operation checks what is inside."""

    json_type, java_type = dict, "Map"


class Integer(Shape):
    json_type, java_type = int, "Long"

    def __init__(self, least: int | None = None, most: int | None = None) -> None:
        self._least, self._most = least, most

    def read(self, value: Any, where: str, faults: Faults) -> Any:
        is_whole = isinstance(value, float) and value.is_integer()
        return super().read(int(value) if is_whole else value, where, faults)

    def broken_rules(self, value: int) -> list[str]:
        return outside("value", value, self._least, self._most)


class Text(Shape):
    json_type, java_type = str, "String"

    def __init__(self, least: int = 0, most: int | None = None, pattern: str = "") -> None:
        self._least, self._most, self._pattern = least, most, pattern

    def broken_rules(self, value: str) -> list[str]:
        rules = outside("length", len(value), self._least, self._most)
        if self._pattern and not re.fullmatch(self._pattern, value):
            rules.insert(0, f"Member must satisfy regular expression pattern: {self._pattern}")
        return rules


class Choice(Shape):
    json_type, java_type = str, "String"

    def __init__(self, *choices: str) -> None:
        self._choices = choices

    def broken_rules(self, value: str) -> list[str]:
        if value in self._choices:
            return []
        return [f"Member must satisfy enum value set: [{', '.join(self._choices)}]"]


class ListOf(Shape):
    json_type, java_type = list, "List"

    def __init__(self, element: Shape, least: int = 0, most: int | None = None) -> None:
        self._element, self._least, self._most = element, least, most

    def read(self, value: Any, where: str, faults: Faults) -> Any:
        super().read(value, where, faults)
        if self.broken_rules(value):
            return value
        return [
            self._element.read(element, f"{where}.{place}.member", faults)
            for place, element in enumerate(value, 1)
        ]

    def broken_rules(self, value: list[Any]) -> list[str]:
        return outside("length", len(value), self._least, self._most)

    def show(self, value: Any) -> str:
        if not isinstance(value, list):
            return super().show(value)
        return f"[{', '.join(map(self._element.show, value[:100]))[:_MAX_SHOWN]}]"


class MapOf(Shape):
    json_type, java_type = dict, "Map"

    def __init__(self, entry: Shape) -> None:
        self._entry = entry

    def read(self, value: Any, where: str, faults: Faults) -> Any:
        super().read(value, where, faults)
        return {
            key: self._entry.read(entry, f"{where}.{key}.member", faults)
            for key, entry in value.items()
        }


class Structure(Shape):
    """A member whose name ends in "!" is required. `refused` maps a name to the way out."""

    json_type, java_type = dict, "Structure"

    def __init__(
        self, name: str, members: Mapping[str, Shape], refused: Mapping[str, str] = {}
    ) -> None:
        self.members = {member.rstrip("!"): shape for member, shape in members.items()}
        self.name = name
        self._required = {member[:-1] for member in members if member.endswith("!")}
        self._refused = refused

    def read(self, value: Any, where: str, faults: Faults) -> Json:
        super().read(value, where, faults)
        kept = {}
        for member, shape in self.members.items():
            place = f"{where}.{_lower_first(member)}" if where else _lower_first(member)
            if value.get(member) is not None:
                kept[member] = shape.read(value[member], place, faults)
            elif member in self._required:
                faults.add("null", place, "Member must not be null")
        if refused := [member for member in self._refused if value.get(member) is not None]:
            raise self._refusal(refused, kept)
        return kept

    def show(self, value: Any) -> str:
        if not isinstance(value, dict):
            return super().show(value)
        shown = (
            f"{_lower_first(member)}={shape.show(value[member])}"
            for member, shape in self.members.items()
            if value.get(member) is not None
        )
        return f"{self.name}({', '.join(shown)})"

    def _refusal(self, refused: list[str], kept: Json) -> DynamoError:
        if expressions := [member for member in kept if member.endswith("Expression")]:
            return invalid(
                "Can not use both expression and non-expression parameters in the same request: "
                f"Non-expression parameters: {{{', '.join(refused)}}} "
                f"Expression parameters: {{{', '.join(expressions)}}}"
            )
        return unsupported(refused[0], self._refused[refused[0]])


class TableName(Text):
    """A name, or an ARN, which is read as the name in it."""

    def __init__(self) -> None:
        super().__init__(3, 255, NAME_PATTERN)

    def read(self, value: Any, where: str, faults: Faults) -> Any:
        return super().read(name_in(value) if isinstance(value, str) else value, where, faults)

    def broken_rules(self, value: str) -> list[str]:
        return super().broken_rules(value) if value else outside("length", 0, 1, None)


def name_in(name_or_arn: str) -> str:
    match = re.fullmatch(r"arn:[^:]+:dynamodb:[^:]*:[^:]*:table/([^/]+)", name_or_arn)
    return match[1] if match else name_or_arn


def _lower_first(member: str) -> str:
    return member[0].lower() + member[1:]


TABLE_NAME = TableName()
INDEX_NAME = Text(3, 255, NAME_PATTERN)
