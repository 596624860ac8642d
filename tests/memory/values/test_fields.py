"""A field that is declared with `stored` needs no other code to be kept and carried."""

from dataclasses import replace

import pytest

from wamp_py.memory.record_checks import checked
from wamp_py.memory.store.items import from_item, to_item
from wamp_py.memory.values import records
from wamp_py.memory.values.entry import LOCAL, STAMPED, STORED, Entry
from wamp_py.memory.values.merge import join
from wamp_py.memory.values.versions import EntryState, revised

PLAIN = Entry(id="0000000000001-a", space="default", text="Plain", created=1, updated=1)
SAMPLES = {
    "string": "other",
    "number": 7,
    "strings": ("other",),
    "flag": True,
    "json": {"other": [1]},
    "attributes": {"other": {"N": "1"}},
}


@pytest.mark.parametrize("name", STORED)
def test_it_is_stored_and_travels_unless_it_is_local(name):
    entry = Entry(**vars(PLAIN) | {name: SAMPLES[STORED[name]]})
    assert getattr(from_item(to_item(entry)), name) == getattr(entry, name)
    sent = records.from_json(checked(records.to_json(EntryState(entry)))).entry
    assert getattr(sent, name) == getattr(PLAIN if name in LOCAL else entry, name)


@pytest.mark.parametrize("name", STAMPED)
def test_a_change_to_it_merges_with_a_new_text(name):
    changed = revised(PLAIN, "person", 10, **{name: SAMPLES[STORED[name]]})
    reworded = revised(PLAIN, "person", 20, text="Reworded")
    joined = join(EntryState(reworded), EntryState(changed)).entry
    assert (joined.text, getattr(joined, name)) == ("Reworded", getattr(changed, name))


@pytest.mark.parametrize("name", LOCAL)
def test_a_local_one_outlives_another_devices_edit(name):
    ours = replace(PLAIN, **{name: SAMPLES[STORED[name]]})
    theirs = revised(PLAIN, "person", 20, text="Reworded")
    assert join(EntryState(ours), EntryState(theirs)).entry.local == ours.local
