"""Splits a text into its sentences."""

import re

# English words that no sentence ends with, so a line that ends with one goes on in the next.
_UNFINISHED = re.compile(
    r"(?:,|\b(?:an?|the|my|our|and|or|but|that|because|if|of|to|with|am|is|are))$", re.IGNORECASE
)
_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Za-z]\.)(?<!\b(?:Dr|Mr|Ms|St|vs)\.)(?<!\bMrs\.)(?<!\.\.\.) +"
    r"|(?<=\.\.\.) +(?=[A-Z])|(?<=[。！？])"
)
_LIST_MARK = re.compile(r"(?:[-*•]|\d{1,2}[.)]) ")


def sentences(text: str) -> list[str]:
    """Each with single spaces, and without the mark of a list's item."""
    lines: list[list[str]] = []
    for written in text.splitlines():
        line = " ".join(written.split())
        if mark := _LIST_MARK.match(line):
            lines.append([line[mark.end() :]])
        elif lines and is_unfinished(lines[-1][-1]):
            lines[-1].append(line)
        else:
            lines.append([line])
    return [each for parts in lines for each in _END.split(" ".join(parts).strip()) if each]


def is_unfinished(words: str) -> bool:
    """Whether they break off, as "My plan is" does."""
    return bool(_UNFINISHED.search(words, max(0, len(words) - len("because"))))
