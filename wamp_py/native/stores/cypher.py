"""The part of Cypher that the in-memory graph answers: one path, conditions, and one result."""

import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from wamp_py.errors import InvalidInput

GRAMMAR = (
    "MATCH (a {id: $id})-[r:RELATED]->(b) [WHERE r.type = $type AND ...] "
    "RETURN [DISTINCT] b [ORDER BY b.id [DESC]] [LIMIT n]"
)
TOKEN = re.compile(r"""\$?[^\W\d]\w*|-?\d+(?:\.\d+)?|'[^'\\]*'|"[^"\\]*"|<>|<=|>=|\S""")
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "IN": lambda value, among: isinstance(among, list | tuple) and value in among,
    "CONTAINS": lambda text, part: isinstance(text, str) and part in text,
}


@dataclass(frozen=True)
class Condition:
    variable: str
    property: str
    comparison: str
    value: Any

    def holds(self, properties: Mapping[str, Any]) -> bool:
        stored = properties.get(self.property)
        if stored is None or self.value is None:
            return False
        if self.comparison != "IN" and isinstance(stored, bool) != isinstance(self.value, bool):
            return self.comparison == "<>"  # in Cypher, unlike Python, true is not 1
        try:
            return COMPARISONS[self.comparison](stored, self.value)
        except TypeError:
            return False


@dataclass(frozen=True)
class Step:
    relation: str
    direction: str
    node: str


@dataclass
class Query:
    start: str = ""
    steps: list[Step] = field(default_factory=list)
    conditions: list[Condition] = field(default_factory=list)
    result: str = ""
    distinct: bool = False
    order: tuple[str, str] | None = None
    descending: bool = False
    limit: int | None = None


def parse(text: str, params: Mapping[str, Any]) -> Query:
    return _Parser(text, params).parse()


class _Parser:
    def __init__(self, text: str, params: Mapping[str, Any]) -> None:
        self._tokens: list[str] = [*TOKEN.findall(text.rstrip().removesuffix(";")), ""]
        self._at = 0
        self._params = params
        self._query = Query()
        self._labels: dict[str, str] = {}

    def parse(self) -> Query:
        query = self._query
        self._expect("MATCH")
        query.start = self._element("(", "Memory", ")")
        while self._next in ("-", "<"):
            query.steps.append(self._step())
        more = self._accept("WHERE")
        while more:
            variable, name = self._property()
            comparison = self._take(self._next.upper() in COMPARISONS).upper()
            query.conditions.append(Condition(variable, name, comparison, self._value()))
            more = self._accept("AND")
        self._expect("RETURN")
        query.distinct = self._accept("DISTINCT")
        query.result = self._take(self._labels.get(self._next) == "Memory")
        if self._accept("ORDER"):
            self._expect("BY")
            query.order = self._property()
            query.descending = not self._accept("ASC") and self._accept("DESC")
        if self._accept("LIMIT"):
            query.limit = self._value()
            if not isinstance(query.limit, int) or query.limit < 0:
                raise InvalidInput("LIMIT takes a whole number, zero or more.")
        self._expect("")
        return query

    def _step(self) -> Step:
        inward = self._accept("<")
        self._expect("-")
        relation = self._element("[", "RELATED", "]") if self._next == "[" else f"#{self._at}"
        self._expect("-")
        direction = "in" if inward else "out" if self._accept(">") else "both"
        return Step(relation, direction, self._element("(", "Memory", ")"))

    def _element(self, opening: str, label: str, closing: str) -> str:
        self._expect(opening)
        if self._next.isidentifier():
            variable = self._take(self._labels.setdefault(self._next, label) == label)
        else:
            variable = f"#{self._at}"
        if self._accept(":"):
            self._take(self._next == label)
        if more := self._accept("{"):
            while more:
                name = self._take(self._next.isidentifier())
                self._expect(":")
                self._query.conditions.append(Condition(variable, name, "=", self._value()))
                more = self._accept(",")
            self._expect("}")
        self._expect(closing)
        return variable

    def _property(self) -> tuple[str, str]:
        variable = self._take(self._next in self._labels)
        self._expect(".")
        return variable, self._take(self._next.isidentifier())

    def _value(self) -> Any:
        if not self._accept("["):
            return self._single_value()
        values = [] if self._next == "]" else [self._single_value()]
        while self._accept(","):
            values.append(self._single_value())
        self._expect("]")
        return values

    def _single_value(self) -> Any:
        token = self._next
        if token.startswith("$"):
            if token[1:] not in self._params:
                raise InvalidInput(f"The query uses {token}. Give its value in `params`.")
            return self._params[self._take(True)[1:]]
        if token.lower() in ("true", "false"):
            return self._take(True).lower() == "true"
        if len(token) > 1 and token[0] in "'\"":
            return self._take(True)[1:-1]
        self._take(token[-1:].isdecimal() and not token.isidentifier())
        return float(token) if "." in token else int(token)

    @property
    def _next(self) -> str:
        return self._tokens[self._at]

    def _accept(self, word: str) -> bool:
        found = self._next.upper() == word
        self._at += found
        return found

    def _expect(self, word: str) -> None:
        self._take(self._next.upper() == word)

    def _take(self, fits: bool) -> str:
        token = self._next
        if not fits:
            place = f'at "{token}"' if token else "at its end"
            raise InvalidInput(
                f"The graph query was not understood {place}. Without Neo4j it has the form "
                f"{GRAMMAR}, where nodes are :Memory and relations :RELATED."
            )
        self._at += 1
        return token
