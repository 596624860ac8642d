"""Importing again: an edited note, our own readable exports, and what release 0.1 imported."""

import json

import pytest

from tests.support import LocalApp
from tests.transfer.files import FIXTURES, source_of, zipped
from tests.transfer.released_files import CHECKLIST, FILES, VAULT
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

READABLE = pytest.mark.parametrize("format_name", ["csv", "markdown"])


async def again(app, space, content=None, **options):
    name, released = FILES[space]
    content = content or released
    blob = source_of(zipped(content) if isinstance(content, dict) else content, name)
    result = await app.request("transfer.import_file", options, blob=blob, space=space)
    assert result["ok"], result
    return result


async def upgraded():
    app = LocalApp()
    await bring(app, (FIXTURES / "imported-by-0.1.json").read_bytes())
    return app


async def second_space(app):
    """The id of a second space. Each of the two has an entry."""
    space = (await app.request("spaces.create", {"name": "Work"}))["id"]
    await app.record("Likes tea", tags=["a;b", "#hash", "c, d"])
    await app.record("Ships on Fridays", space=space)
    return space


@pytest.mark.parametrize("space", sorted(FILES.keys() - {"diets"}))
async def test_what_the_release_imported_is_neither_doubled_nor_revived(space):
    app = await upgraded()
    before = await entries(app, space)
    assert before
    assert (await again(app, space))["imported"] == 0
    for entry in before:
        await app.tool("forget_lore", id=entry["id"], space=space)
    result = await again(app, space, skipForgotten=True)
    assert (result["imported"], bool(result["forgotten"])) == (0, True)


async def test_a_row_that_the_release_took_for_a_repeat_is_added():
    app = await upgraded()
    await again(app, "diets")
    assert await texts(app, "diets") == ["Bob Stone\nVegetarian", "Vegetarian"]


async def test_a_new_checklist_may_share_an_item_with_an_old_one():
    app = await upgraded()
    other = CHECKLIST | {"listContent": [{"text": "milk"}, {"text": "figs"}]}
    result = await again(app, "checklist", {"Keep/Other.json": json.dumps(other)})
    assert result["added"] == 1


async def test_a_note_edited_since_the_release_imported_it_is_revised():
    app = await upgraded()
    edited = VAULT | {"People/Omar Haddad.md": "# Notes\nLives in Lisbon"}
    result = await again(app, "vault", edited)
    assert (result["added"], result["updated"]) == (0, 1)
    assert not (await again(app, "vault", edited))["changes"]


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


async def test_an_older_copy_of_a_note_wins_only_if_told_to(app):
    old, new = (zipped({"Omar.md": f"Lives in {city}"}) for city in ("Cairo", "Lisbon"))
    await bring(app, old)
    await bring(app, new)
    assert (await bring(app, old))["reasons"] == ["A later version is here."]
    await bring(app, old, replace=True)
    assert await texts(app) == ["Omar\n\nLives in Cairo"]


async def test_a_spreadsheet_can_be_edited_again_and_again(app):
    await app.record("Ships on Fridays", tags=["work"])
    exported = await export(app, format="csv")
    for before, after in ((b"Fridays", b"Mondays"), (b"Fridays", b"Sundays"), (b"work", b"job")):
        assert (await bring(app, exported.replace(before, after)))["updated"] == 1
    assert not (await bring(app, exported))["changes"]
    (entry,) = await entries(app)
    assert (entry["text"], entry["tags"]) == ("Ships on Sundays", ["job"])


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


async def test_an_entry_of_the_release_comes_out_of_the_bin_and_is_not_made_twice():
    app = await upgraded()
    (before,) = await entries(app, "books")
    await app.tool("forget_lore", id=before["id"], space="books")
    await again(app, "books")
    assert await entries(app, "books") == [before]


@pytest.mark.parametrize(
    ("name", "content", "as_released"),
    [
        (
            "2024-06-11.md",
            "- 2024-06-01\n- Ran\n# of kids is 5\n- Likes jazz\n",
            ["[2024-06-01] Ran", "Likes jazz"],
        ),
        (
            "Tea.html",
            '<!-- saved -->\n<h1 class="page-title">Tea</h1>\n<div class="page-body">Green</div>',
            None,
        ),
    ],
)
async def test_a_file_that_the_release_read_line_by_line(app, name, content, as_released):
    await bring(app, "\n".join(f"- {line}" for line in as_released or content.split("\n")))
    result = await app.request("transfer.import_file", {}, blob=source_of(content, name))
    assert (result["imported"], result["present"]) == (0, 1)


async def test_no_space_is_made_for_rows_that_are_here_in_another(app):
    await bring(app, "text,date\nShips on Fridays,2024-02-05T10:00:00Z")
    result = await bring(app, (FIXTURES / "two-spaces-0.1.csv").read_bytes(), replace=True)
    assert (result["added"], result["removed"]) == (2, 0)
    assert result["into"] == [{"id": "default", "name": None, "isNew": False}]
    assert list(await app.memory.spaces.names(Call())) == ["default"]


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


async def test_changes_to_many_entries_fit_in_dynamodbs_transactions(app, monkeypatch):
    sizes, actions = [], Plan.actions
    monkeypatch.setattr(Plan, "actions", lambda plan: sizes.append(plan.size) or actions(plan))
    await bring(app, numbered(90))
    while listed := await entries(app):
        await app.tool("forget_lore", id=listed[0]["id"])
    assert (await bring(app, numbered(90)))["added"] == 90
    edited = (await export(app, format="csv")).replace(b"Fact", b"Fiction")
    assert (await bring(app, edited))["updated"] == 90
    assert 50 < max(sizes) <= 100
