"""Which space an entry of a file goes to. Only our own CSV and Markdown have a say in that."""

from typing import Any

from wamp_py.memory.call import DEFAULT_SPACE
from wamp_py.memory.values.entry import Ref
from wamp_py.memory.values.space import SpaceState
from wamp_py.transfer.findings import Draft, Finding, Home


class Destinations:
    def __init__(self, chosen: str, names: dict[str, str]) -> None:
        """`chosen` is the call's space, and `names` has the store's, by id, before the import."""
        self.made: dict[str, SpaceState] = {}  # those that the file's rows ask for, by id
        self.chosen = chosen
        self.before = set(names)
        self._names = dict(names)
        self._by_name = {name.casefold(): space for space, name in names.items()}

    def of(self, finding: Finding) -> str:
        home = finding.home if isinstance(finding, Draft) else None
        return self._space_of(home, home.makes_space) if home else self.chosen

    def successor_of(self, home: Home) -> Ref | None:
        return home.successor and self._ref(home.successor, home.makes_space)

    def predecessors_of(self, home: Home) -> list[Ref]:
        return [self._ref(each, home.makes_space) for each in home.predecessors]

    def _ref(self, home: Home, makes_space: bool) -> Ref:
        return Ref(self._space_of(home, makes_space), home.id or "")

    def _space_of(self, home: Home, makes_space: bool) -> str:
        space = home.place or self.chosen
        if space in self.before or space == self.chosen:
            return space
        if named := self._by_name.get(home.space_name.casefold()):
            return named
        if not makes_space:
            return self.chosen
        name = home.space_name if home.space_name not in ("", space) else None
        self._names.setdefault(space, name or space)
        return self.made.setdefault(space, SpaceState(space, name)).id

    def note_name(self, space: str, name: str) -> None:
        self._names[space] = name

    def described(self, space: str) -> dict[str, Any]:
        """As the report shows it. A space that nobody has named has no name."""
        name = self._names[space]
        is_named = name != ("Default" if space == DEFAULT_SPACE else space)
        return {"id": space, "name": name if is_named else None, "isNew": space not in self.before}
