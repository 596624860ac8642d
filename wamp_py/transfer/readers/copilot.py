"""Microsoft Copilot's activity history: a table with a row for each message, the newest first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from wamp_py.transfer.findings import Finding, Format, Pause
from wamp_py.transfer.readers.chat import Turn, read_turns, role_named
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.table_layout import Layout, cells_in

NAME = "Copilot activity"

# Each layout's columns: the conversation, the time, the speaker and the message.
_LAYOUTS = (
    ("conversation", "time", "author", "message"),
    ("chatname", "createdat", "author", "messagecontent"),
)


def columns_in(layout: Layout) -> list[str]:
    """Empty for any other table, such as one of messages between people."""
    named = {name.casefold(): name for name in layout.columns}
    columns = next(([named[n] for n in each] for each in _LAYOUTS if named.keys() >= {*each}), [])
    speakers = cells_in(layout.body, layout.columns.index(columns[2])) if columns else []
    return columns if any(map(role_named, speakers)) else []


def read(rows: Iterable[list[str]], context: Context) -> Iterator[Finding]:
    yield Format(NAME)
    conversations = defaultdict[str, list[Turn]](list)
    for title, time, speaker, text in rows:
        conversations[title].append(Turn(role_named(speaker) or "assistant", text, time))
        yield Pause()
    for title, turns in conversations.items():
        # A prompt and its answer often have one time.
        turns.sort(
            key=lambda turn: (context.dates.read(turn.time, title) or 0, turn.role != "user")
        )
        session = f"{turns[0].time} {title}"
        yield from read_turns(turns, context, source="copilot", session=session, title=title)
