"""Which space an entry of a file goes to. Only our own CSV and Markdown have a say in that."""

from typing import Any

from wamp_py.memory.call import DEFAULT_SPACE
from wamp_py.memory.imports.merging import merge_space
from wamp_py.memory.imports.step import Step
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
        self._taken = set(self._by_name)

    def of(self, finding: Finding) -> str:
        home = finding.home if isinstance(finding, Draft) else None
        return self._space_of(home, home.makes_space) if home else self.chosen

    def successor_of(self, home: Home) -> Ref | None:
        return home.successor and self._ref(home.successor, home.makes_space)

    def predecessors_of(self, home: Home) -> list[Ref]:
        return [self._ref(each, home.makes_space) for each in home.predecessors]

    def _ref(self, home: Home, makes_space: bool) -> Ref:
        return Ref(home.made_in or self._space_of(home, makes_space), home.id or "")

    def _space_of(self, home: Home, makes_space: bool) -> str:
        space = home.place or self.chosen
        if space in self.before or space == self.chosen:
            return space
        if named := self._by_name.get(home.space_name.casefold()):
            return named
        if not makes_space:
            return self.chosen
        name = home.space_name if home.space_name not in ("", space) else None
        return self.made.setdefault(space, SpaceState(space, name)).id

    async def enter(self, step: Step, given: SpaceState | None) -> bool:
        """Make the step's space if need be. False if it is to stay deleted."""
        self._taken.discard(self._names.get(step.space, "").casefold())
        if space := await merge_space(step, given, self._taken):
            self._names[space.id] = space.name or self._names.get(space.id, space.id)
            self._taken.add(self._names[space.id].casefold())
        return bool(space)

    def described(self, space: str) -> dict[str, Any]:
        """As the report shows it. A space that nobody has named has no name."""
        name = self._names.get(space, space)
        is_named = name != ("Default" if space == DEFAULT_SPACE else space)
        return {"id": space, "name": name if is_named else None, "isNew": space not in self.before}
