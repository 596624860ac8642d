"""The words of a space in alphabetical order, for finding those that begin alike."""

from bisect import bisect_left
from collections.abc import Iterable
from os.path import commonprefix

MOST_FOUND = 24
SHORTEST_ROOT = 4
LONGEST_ENDING = 3


class Vocabulary:
    """The words of one initial are sorted when they are first asked for, so loading is quick."""

    def __init__(self) -> None:
        self._added: set[str] = set()
        self._sorted: dict[str, list[str]] = {}
        self._waiting: dict[str, set[str]] = {}

    def add(self, words: Iterable[str]) -> None:
        """Also takes the strings that `packed` gives."""
        self._added.update(words)

    def packed(self) -> list[str]:
        self._file_added()
        return [" ".join(self._with_initial(each)) for each in {*self._sorted, *self._waiting}]

    def completions(self, start: str) -> list[str]:
        """The shortest first."""
        return sorted(self._starting(start), key=len)[:MOST_FOUND]

    def relatives(self, word: str) -> list[str]:
        """Words that differ from this one only in a short ending, as inflections do."""
        if len(word) < SHORTEST_ROOT:
            return []

        def is_relative(other: str) -> bool:
            root = len(commonprefix([word, other]))  # noqa: RUF071
            shorter, longer = sorted((len(word) - root, len(other) - root))
            return shorter <= min(2, root - SHORTEST_ROOT + 1) and longer <= LONGEST_ENDING

        root = word[: max(SHORTEST_ROOT, len(word) - LONGEST_ENDING)]
        return list(filter(is_relative, self._starting(root)))[:MOST_FOUND]

    def _starting(self, start: str) -> list[str]:
        words = self._with_initial(start[0])
        return words[bisect_left(words, start) : bisect_left(words, start + "\U0010ffff")]

    def _file_added(self) -> None:
        while self._added:
            word = self._added.pop()
            self._waiting.setdefault(word[0], set()).add(word)

    def _with_initial(self, initial: str) -> list[str]:
        self._file_added()
        if waiting := self._waiting.pop(initial, None):
            known = self._sorted.get(initial, [])
            self._sorted[initial] = sorted({*known, *" ".join(waiting).split()})
        return self._sorted.get(initial, [])
