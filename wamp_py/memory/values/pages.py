"""Web pages and bookmarks as entries. Their text is a stranger's, and never the person's."""

import hashlib

from wamp_py.memory.clock import DAY_MS
from wamp_py.memory.values.entry import Entry
from wamp_py.memory.values.space import BROWSING_SPACE

PAGE, BOOKMARK = WEB_TYPES = "web_page", "web_bookmark"
LIFE_MS = 30 * DAY_MS  # of a page that was kept by itself
KEY_LENGTH = 16


def is_from_web(entry: Entry) -> bool:
    return entry.type in WEB_TYPES


def key_of(kind: str, address: str) -> str:
    """The end of the entry's id, by which it is found again without reading any entry."""
    named = f"{kind} {address}".encode(errors="replace")
    return hashlib.blake2s(named, digest_size=KEY_LENGTH // 2).hexdigest()


def expiry_after_pinning(entry: Entry, pinned: bool, now: int) -> int | None:
    """A pin keeps a page. Without it, one in Browsing has its 30 days again."""
    if entry.type != PAGE or entry.space != BROWSING_SPACE or pinned == entry.pinned:
        return entry.expires
    return None if pinned else now + LIFE_MS
