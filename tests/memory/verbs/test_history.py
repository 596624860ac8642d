"""History says who wrote each wording, and grows with the changes."""

from tests.memory.helpers import AGENT, PERSON, record
from wamp_py.memory.call import Call, Caller

SENTENCE = "Entry {:05d} of the log tells of one more uneventful day out."


async def test_only_a_change_of_the_text_changes_who_wrote_it(memory):
    note = await record(memory, "Pay into account 111")
    await memory.entries.revise(AGENT, note.id, None, text="Pay into account 999")
    await memory.entries.revise(PERSON, note.id, None, pinned=True)
    await memory.entries.retag(PERSON, [note.id], ["bank"])
    await memory.duplicates.merge(PERSON, note.id, [(await record(memory, "Pay in")).id])
    await record(memory, "Pay in cash", note.id)
    entry = await memory.listing.get(PERSON, note.id)
    earlier = [e.entry for e in await memory.history.of(PERSON, note.id) if not e.merged_from]
    assert [(e.writer, e.lineage.changed_by, *e.lineage.changed) for e in [entry, *earlier]] == [
        ("tool", "person", "successor"),
        ("tool", "person", "merged_duplicate"),
        ("tool", "person", "tags"),
        ("tool", "person", "pinned"),
        ("tool", "tool", "text"),
        ("person", "person"),
    ]


async def test_a_restored_wording_is_still_its_writers(memory):
    cursor = Call(Caller("tool", client="Cursor"))
    note = await record(memory, "From the agent", call=cursor)
    assert (await memory.entries.revise(PERSON, note.id, None, text="Mine")).client is None
    (first,) = await memory.history.of(PERSON, note.id)
    restored = await memory.history.restore(PERSON, note.id, first.id)
    assert (restored.writer, restored.client, restored.lineage.changed_by) == (
        "tool",
        "Cursor",
        "person",
    )


async def test_a_draft_that_is_set_aside_changes_nothing_and_can_be_restored(memory):
    note = await record(memory, "Theirs")
    for _ in range(2):
        await memory.history.set_aside(PERSON, note.id, "Mine", ["draft"])
    assert await memory.listing.get(PERSON, note.id) == note
    (draft,) = await memory.history.of(PERSON, note.id)
    restored = await memory.history.restore(PERSON, note.id, draft.id)
    assert (restored.text, restored.tags) == ("Mine", ("draft",))


async def test_appending_stores_and_embeds_little_more_than_what_was_added(memory, storage, model):
    log = await record(memory, SENTENCE.format(0))
    embed, embedded = model.embed, []
    model.embed = lambda given: embedded.extend(given) or embed(given)
    wordings = [log.text]
    for number in range(1, 400):
        embedded.clear()
        log = await memory.entries.revise(AGENT, log.id, None, append=SENTENCE.format(number))
        wordings.append(log.text)
        assert sum(map(len, embedded)) < 1500
    assert sum(map(len, storage.records.values())) < sum(map(len, wordings)) / 10
    history = await memory.history.of(PERSON, log.id)
    assert [each.entry.text for each in reversed(history)] == wordings[:-1]
    page = await memory.history.of(PERSON, log.id, 3, after=history[149].id)
    assert page == history[150:153]
    (hit,) = (await memory.recall(PERSON, "00250")).hits
    assert "00250" in log.text[hit.focus : hit.focus + 700]


async def test_what_a_review_decided_passes_to_the_duplicate_that_is_kept(memory):
    kept, twin = await record(memory, "I live in Bern"), await record(memory, "Lives in Bern")
    await memory.entries.add_decisions(PERSON, {kept.id: ["k1"], twin.id: ["k2"]})
    await memory.duplicates.merge(PERSON, kept.id, [twin.id])
    assert (await memory.listing.get(PERSON, kept.id)).reviewed == ("k1", "k2")
