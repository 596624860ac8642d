"""A space keeps its entries apart from the others'."""

import os
import re
from typing import NamedTuple

from wamp_py.memory.values.entry import Ref

PROJECT_PREFIX = "project:"  # and then its name, which is the same on every machine
# What the extension keeps by itself: the person's messages on chat sites, and the pages they read.
CHATS_SPACE, BROWSING_SPACE = CAPTURE_SPACES = "wamp-py-chats", "wamp-py-browsing"


class SpaceState(NamedTuple):
    id: str
    name: str | None = None
    stamp: int = 0  # of the name
    generation: int = 1

    @property
    def ref(self) -> Ref:
        return space_ref(self.id)


def space_ref(space: str) -> Ref:
    return Ref(space, "")


def new_space_id() -> str:
    return os.urandom(6).hex()


def is_project(space: str) -> bool:
    return space.startswith(PROJECT_PREFIX)


def standard_name(space: str) -> str:
    """Of a space that feeds the default one, or that the extension fills."""
    names = {CHATS_SPACE: "Chat sites", BROWSING_SPACE: "Browsing"}
    return names.get(space, space.removeprefix(PROJECT_PREFIX))


def feeds_default(space: str) -> bool:
    """Whether the facts found in its conversations go to the default space, through Review."""
    return is_project(space) or space == CHATS_SPACE


def was_made_by_person(space: str) -> bool:
    """Otherwise a site or a program chose the id, and may go on using it after a deletion."""
    return re.fullmatch("[0-9a-f]{12}", space) is not None
