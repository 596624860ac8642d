"""Importing again: an edited note, and our own readable exports."""

import csv
import io

import pytest

from tests.support import LocalApp
from tests.transfer.files import FIXTURES, zipped
from tests.transfer.stores import (
    bring,
    entries,
    export,
    numbered,
    preview,
    records,
    revise,
    texts,
    undo,
)
from wamp_py.memory.call import Call
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.values.entry import NewEntry

READABLE = pytest.mark.parametrize("format_name", ["csv", "markdown"])


async def second_space(app):
    """The id of a second space. Each of the two has an entry."""
    space = (await app.request("spaces.create", {"name": "Work"}))["id"]
    await app.record("Likes tea", tags=["a;b", "#hash", "c, d"])
    await app.record("Ships on Fridays", space=space)
    return space


async def test_an_edited_note_becomes_a_revision_which_undo_takes_back(app):
    await bring(app, zipped({"Omar.md": "Lives in Cairo"}))
    (before,) = await entries(app)
    result = await bring(app, zipped({"Omar.md": "Lives in Lisbon #moved"}))
    (after,) = await entries(app)
    assert (result["added"], result["updated"]) == (0, 1)
    assert (after["id"], after["tags"]) == (before["id"], ["moved"])
    assert after["text"] == "Omar\n\nLives in Lisbon #moved"
    assert "Cairo" in str(await records(app))
    await undo(app, result)
    assert await texts(app) == [before["text"]]


async def test_an_unchanged_note_does_not_undo_an_edit_made_here(app):
    vault = zipped({"Omar.md": "Lives in Cairo"})
    await bring(app, vault)
    await revise(app, (await entries(app))[0]["id"], "Omar lives in Giza")
    assert not (await bring(app, vault))["changes"]


@pytest.mark.parametrize("first", [True, False])
async def test_a_note_is_the_same_masked_or_not(app, first):
    vault = zipped({"Wifi.md": "password: tr0ub4dor"})
    await bring(app, vault, maskSecrets=first)
    assert not (await bring(app, vault, maskSecrets=not first))["changes"]


@READABLE
async def test_our_export_copies_no_space_and_undoes_no_edit(app, format_name):
    work = await second_space(app)
    exported = await export(app, format=format_name)
    await revise(app, (await entries(app))[0]["id"], "Likes green tea")
    for space in (None, work):
        assert not (await bring(app, exported, space=space))["changes"]


@READABLE
async def test_our_export_keeps_its_spaces_and_tags_elsewhere(app, format_name):
    work = await second_space(app)
    exported, other = await export(app, format=format_name), LocalApp()
    into = (await preview(other, exported))["into"]
    assert {"id": work, "name": "Work", "isNew": True} in into
    await bring(other, exported)
    assert [entry["tags"] for entry in await entries(other)] == [["a;b", "#hash", "c, d"]]
    assert await texts(other, work) == ["Ships on Fridays"]


@READABLE
async def test_our_export_goes_into_one_space_if_it_has_one_or_if_asked(app, format_name):
    work = await second_space(app)
    other = LocalApp()
    await bring(other, await export(app, format=format_name, space=work))
    assert await texts(other) == ["Ships on Fridays"]
    await bring(app, await export(app, format=format_name), space="copy", intoThisSpace=True)
    assert await texts(app, "copy") == ["Likes tea", "Ships on Fridays"]


async def test_a_row_edited_in_a_spreadsheet_is_a_revision(app):
    work = await second_space(app)
    edited = (await export(app, format="csv")).replace(b"Fridays", b"Mondays")
    assert (await bring(app, edited))["updated"] == 1
    assert await texts(app, work) == ["Ships on Mondays"]


@READABLE
async def test_a_superseded_fact_does_not_come_back_as_current(app, format_name):
    old = await app.record("Lives in Oslo")
    await app.record("Lives in Rome", supersedes=old["id"])
    other = LocalApp()
    await bring(other, await export(app, format=format_name))
    assert await texts(other) == ["Lives in Rome"]
    assert "Lives in Oslo" in str(await records(other))


@pytest.mark.parametrize("extension", ["csv", "md"])
async def test_the_releases_readable_exports(app, extension):
    exported, other = (FIXTURES / f"two-spaces-0.1.{extension}").read_bytes(), LocalApp()
    await bring(other, exported)
    (current,) = await entries(other)
    assert (current["text"], current["tags"]) == ("Lives in Rome", ["a;b", "#hash"])

    await bring(app, (FIXTURES / "two-spaces-0.1.json").read_bytes())
    if extension == "csv":  # the Markdown has no ids, so only its texts are known again
        await revise(app, (await entries(app))[0]["id"], "Lives in Rome, by the river")
    assert not (await bring(app, exported))["changes"]


async def test_the_preview_names_the_receiving_space(app):
    work = await second_space(app)
    into = (await preview(app, "Likes figs", space=work))["into"]
    assert into == [{"id": work, "name": "Work", "isNew": False}]


async def test_tags_added_here_outlast_an_edit_of_the_note(app):
    await bring(app, zipped({"Omar.md": "---\ntags: [cairo]\n---\nLives in Cairo"}))
    (entry,) = await entries(app)
    await app.memory.entries.revise(Call(), entry["id"], None, tags=("cairo", "friend"))
    edited = zipped({"Omar.md": "---\ntags: [lisbon]\n---\nLives in Lisbon"})
    await bring(app, edited)
    assert sorted((await entries(app))[0]["tags"]) == ["friend", "lisbon"]
    assert not (await bring(app, edited))["changes"]


async def test_a_spreadsheet_can_be_edited_again_and_again(app):
    await app.record("Ships on Fridays", tags=["work"])
    exported = await export(app, format="csv")
    for before, after in ((b"Fridays", b"Mondays"), (b"Fridays", b"Sundays"), (b"work", b"job")):
        assert (await bring(app, exported.replace(before, after)))["updated"] == 1
    (entry,) = await entries(app)
    assert (entry["text"], entry["tags"]) == ("Ships on Fridays", ["job"])
    await bring(app, exported)
    assert (await entries(app))[0]["tags"] == ["work"]


async def test_a_row_edited_on_both_sides_keeps_the_later_edit(app, clock):
    entry = await app.record("Ships on Fridays")
    exported = await export(app, format="csv")
    clock.advance(seconds=1)
    await revise(app, entry["id"], "Ships daily")
    result = await bring(app, exported.replace(b"Fridays", b"Mondays"))
    assert result["reasons"] == ["A later version is here."]


async def test_a_row_copied_in_a_spreadsheet_is_an_entry_of_its_own(app):
    await app.record("Ships on Fridays")
    exported = await export(app, format="csv")
    longer = exported + exported.splitlines()[1].replace(b"Ships", b"Rests")
    await bring(app, longer)
    assert await texts(app) == ["Rests on Fridays", "Ships on Fridays"]
    assert not (await bring(app, longer))["changes"]


@READABLE
async def test_our_export_knows_what_was_moved_or_erased_since(app, format_name):
    work = await second_space(app)
    exported = await export(app, format=format_name)
    (tea,), (ships,) = await entries(app), await entries(app, work)
    await app.memory.entries.move(Call(space=work), [ships["id"]], "default")
    await app.memory.forget.many(Call(), [tea["id"]])
    result = await bring(app, exported, skipForgotten=True, replace=True)
    assert (result["changes"], result["forgotten"], result["present"]) == (False, 1, 1)
    await bring(app, exported)
    assert await texts(app) == ["Likes tea", "Ships on Fridays"]


@pytest.mark.parametrize("apart", [False, True])
async def test_forgetting_an_imported_successor_makes_the_older_fact_current(app, apart):
    old = await app.record("Lives in Oslo")
    new = await app.record("Lives in Rome", supersedes=old["id"])
    exported, other = await export(app, format="csv"), LocalApp()
    if apart:
        exported = b"elsewhere".join(exported.rsplit(b"default", 2))
    await bring(other, exported)
    assert "Lives in Oslo" not in await texts(other)
    await other.tool("forget_lore", id=new["id"], space="elsewhere" if apart else None)
    assert await texts(other) == ["Lives in Oslo"]


@pytest.mark.parametrize("skip", [True, False])
async def test_a_deleted_space_comes_back_unless_what_was_forgotten_is_skipped(app, skip):
    work = await second_space(app)
    exported = await export(app, format="csv")
    await app.memory.spaces.delete(Call(), work)
    shown = await preview(app, exported, skipForgotten=skip)
    result = await bring(app, exported, skipForgotten=skip)
    assert (shown["into"], shown["added"]) == (result["into"], result["added"])
    assert (result["added"], result["forgotten"]) == (int(not skip), 1)
    assert (await app.memory.spaces.names(Call())).get(work) == (None if skip else "Work")


async def test_a_fact_superseded_elsewhere_is_superseded_here_until_that_is_undone(app, clock):
    old, other = await app.record("Lives in Oslo"), LocalApp()
    await bring(other, await export(app, format="csv"))
    clock.advance(seconds=1)
    await app.record("Lives in Rome", supersedes=old["id"])
    result = await bring(other, await export(app, format="csv"))
    assert await texts(other) == ["Lives in Rome"]
    await undo(other, result)
    assert await texts(other) == ["Lives in Oslo"]


async def test_an_edited_note_comes_out_of_the_bin_with_its_new_wording(app):
    await bring(app, zipped({"Omar.md": "Lives in Cairo"}))
    await app.tool("forget_lore", id=(await entries(app))[0]["id"])
    result = await bring(app, zipped({"Omar.md": "Lives in Lisbon"}))
    assert (result["imported"], await texts(app)) == (1, ["Omar\n\nLives in Lisbon"])
    await undo(app, result)
    assert await texts(app) == []


async def test_changes_to_many_entries_fit_in_dynamodbs_transactions(app, monkeypatch, small_steps):
    sizes, actions = [], Plan.actions
    monkeypatch.setattr(Plan, "actions", lambda plan: sizes.append(plan.size) or actions(plan))
    await bring(app, numbered(90))
    while listed := await entries(app):
        await app.tool("forget_lore", id=listed[0]["id"])
    assert (await bring(app, numbered(90)))["added"] == 90
    edited = (await export(app, format="csv")).replace(b"Fact", b"Fiction")
    assert (await bring(app, edited))["updated"] == 90
    assert 50 < max(sizes) <= 100


def edited_cells(exported, text, **cells):
    rows = list(csv.DictReader(io.StringIO(exported.decode("utf-8-sig"))))
    rows = [row | cells if row["text"] == text else row for row in rows]
    out = io.StringIO()
    writer = csv.DictWriter(
        out, [name for name in rows[0] if cells.get(name, "") is not None], extrasaction="ignore"
    )
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue()


async def test_a_pin_and_an_emptied_tags_cell_count_and_a_deleted_column_does_not(app):
    await app.record("Likes tea", tags=["food"])
    exported = await export(app, format="csv")
    assert not (await bring(app, edited_cells(exported, "Likes tea", tags=None)))["changes"]
    await bring(app, edited_cells(exported, "Likes tea", tags="", pinned="yes"))
    (entry,) = await entries(app)
    assert (entry["tags"], entry["pinned"]) == ([], True)


@pytest.mark.parametrize("name", ["work", "Kitchen"])
async def test_a_row_given_another_space_moves_there_until_that_is_undone(app, name):
    work = await second_space(app)
    edited = edited_cells(await export(app, format="csv"), "Likes tea", space=name)
    assert (await preview(app, edited))["updated"] == 1
    result = await bring(app, edited)
    assert (result["added"], result["updated"], await texts(app)) == (0, 1, [])
    assert "Likes tea" in await texts(app, work if name == "work" else name)
    assert not (await bring(app, edited))["changes"]
    await undo(app, result)
    assert await texts(app) == ["Likes tea"]


async def test_a_space_renamed_since_the_export_keeps_its_entries(app):
    work = await second_space(app)
    exported = await export(app, format="csv")
    await app.memory.spaces.rename(Call(), work, "Office")
    assert not (await bring(app, exported))["changes"]


@READABLE
async def test_our_export_has_an_entrys_details(app, format_name):
    await bring(app, "text,Client\nVegetarian,Ann <b>\n")
    other = LocalApp()
    await bring(other, await export(app, format=format_name))
    (_, entry) = await records(other)
    assert entry["metadata"] == {"Client": "Ann <b>"}


async def test_the_backup_of_a_store_that_the_first_release_imported_into_opens(app):
    backup = (FIXTURES / "imported-by-0.1.json").read_bytes()
    result = await bring(app, backup)
    assert (result["imported"], result["skipped"]) == (backup.count(b'"kind":"entry"'), 0)


@pytest.mark.parametrize("backup_is_older", [False, True])
@READABLE
async def test_a_backup_restored_over_our_export_has_a_moved_entry_once(
    app, format_name, backup_is_older
):
    work, backup = await second_space(app), await export(app)
    await app.memory.entries.move(Call(), [(await entries(app))[0]["id"]], work)
    if backup_is_older:  # or else the export has one space, and goes to the open one
        await app.record("Stays")
    other = LocalApp()
    await bring(other, await export(app, format=format_name))
    await bring(other, backup if backup_is_older else await export(app))
    for space in ("default", work):
        assert await texts(other, space) == await texts(app, space)


async def test_the_same_holds_for_a_table_that_does_not_say_where_an_entry_was_made(app):
    work = await second_space(app)
    await app.record("Stays")
    await app.memory.entries.move(Call(), [(await entries(app))[1]["id"]], work)
    other = LocalApp()
    await bring(other, edited_cells(await export(app, format="csv"), "Likes tea", made_in=None))
    await bring(other, await export(app))
    assert await texts(other, work) == ["Likes tea", "Ships on Fridays"]


@pytest.mark.parametrize("secret", ["tr0ub4dor", "hunter22", "s3same9"])
@pytest.mark.parametrize("format_name", ["csv", "wamp"])
async def test_a_real_text_wins_over_its_masked_copy_in_either_order(app, format_name, secret):
    await app.memory.entries.record(Call(), NewEntry(text := f"Wifi password: {secret}"))
    copy, other = await export(app, format=format_name), LocalApp()
    await bring(other, copy, maskSecrets=True)
    await bring(other, await export(app))
    assert not (await bring(other, copy, maskSecrets=True))["changes"]
    assert (await records(other))[1]["text"] == text


async def test_an_export_of_one_space_has_its_name(app):
    work = await second_space(app)
    assert (await app.request("transfer.export_file", {"space": work}))["name"].startswith(
        "memory-work-2"
    )
