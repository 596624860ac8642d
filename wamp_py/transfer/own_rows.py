"""What the rows of our own CSV or Markdown export say about one another."""

from collections import defaultdict

from wamp_py.transfer.findings import Home


class OwnRows:
    """A row may name one that comes later, so this is complete only after a first reading."""

    def __init__(self) -> None:
        self._spaces: set[str] = set()
        self._by_id: defaultdict[str, dict[Home, None]] = defaultdict(dict)
        self._by_successor: defaultdict[str, dict[Home, None]] = defaultdict(dict)

    def completed(self, home: Home) -> Home:
        """Take note of a row, and fill in what the others have told about it."""
        if home.place:
            self._spaces.add(home.place)
        if home.id:
            self._by_id[home.id][home] = None
        if home.id and home.superseded_by:
            self._by_successor[home.superseded_by][home] = None
        older = self._by_successor.get(home.id or "", ())
        return home._replace(
            makes_space=len(self._spaces) > 1 or home.is_moved,
            successor=self._successor_of(home),
            predecessors=tuple(each for each in older if self._successor_of(each) == home),
        )

    def _successor_of(self, home: Home) -> Home | None:
        """Two spaces may use one id. A successor that is not in the file has yet to arrive."""
        if not home.superseded_by or home.superseded_by == home.id:
            return None
        missing = Home(home.space_name, home.space, home.superseded_by)
        rows = self._by_id.get(home.superseded_by, ())
        return min(rows, key=lambda row: row.place != home.place, default=missing)
