"""The person's message, and which stored turns would only say it again."""

import re

from wamp_py.errors import InvalidInput
from wamp_py.language.own_words import tells_of_self
from wamp_py.language.words import terms
from wamp_py.loop.block import without_blocks
from wamp_py.loop.relevance import is_clear
from wamp_py.memory.limits import MAX_QUERY_CHARACTERS
from wamp_py.memory.values.entry import Entry


class Prompt:
    def __init__(self, message: str) -> None:
        if not isinstance(message, str):
            raise InvalidInput("The prompt must be a string: the text of the person's message.")
        self.query = without_blocks(message).strip()[-MAX_QUERY_CHARACTERS:]
        self._terms = set(terms(self.query))

    def learns_from(self, entry: Entry) -> bool:
        """The model has the prompt itself in front of it."""
        return not (entry.session and self._covers(entry.text))

    def may_use_reply_to(self, turn: Entry) -> bool:
        """The very same question, asked before, has a reply too."""
        return not self._covers(turn.text) or is_clear(self.query)

    def repeats(self, turn: Entry) -> bool:
        """Then the turn's reply can do without it. A "yes" to a narrower question cannot."""
        text = turn.text
        return self._covers(text) and (tells_of_self(text) or self._terms == set(terms(text)))

    def _covers(self, text: str) -> bool:
        if len(text) > len(self.query) or not self._terms >= set(terms(text)):
            return False
        # "I'm vegan" has no term that "a vegan dinner" lacks, and yet it says more.
        # Only a clause that begins with it states it: "Do I have a cat?" does not.
        stated = rf"(^|[^\w ]) *{re.escape(text.rstrip('.!'))}"
        return not tells_of_self(text) or bool(re.search(stated, self.query, re.IGNORECASE))
