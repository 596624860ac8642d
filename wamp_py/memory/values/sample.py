"""The sample campaign has a space of its own, and its cards are neither synced nor exported.

What the person adds there, rewords or moves out is theirs, and travels like any other entry.
"""

from wamp_py.memory.values.entry import Entry

SAMPLE_SPACE = "wamp-py-sample"
SAMPLE_BATCH = "sample"


def is_sample(entry: Entry) -> bool:
    is_untouched = entry.batch == SAMPLE_BATCH and "space" not in entry.lineage.stamps
    return is_untouched and entry.space == SAMPLE_SPACE
