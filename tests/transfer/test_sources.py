"""An import belongs to a source, and importing that again is a comparison."""

import json
import random

import pytest

from tests.support import LocalApp
from tests.transfer.files import fixture, source_of, zipped
from tests.transfer.stores import bring, entries, export, history, records, revise, texts, undo
from wamp_py.memory.call import Call

VAULT = {
    "People/Omar.md": "Lives in Cairo and sails with [[Zoë]]",
    "People/Zoë.md": "Prefers café au lait",
    "Todo.md": "Descale the boiler",
}
OMAR, ZOE, TODO = (f"{path[:-3].split('/')[-1]}\n\n{text}" for path, text in VAULT.items())
SHEET = "Name,City,Phone\nAnn,Oslo,101\nBob,Rome,202\nCy,Lima,303\n"


async def take(app, content, name="vault.zip", route="import_file", **params):
    blob = source_of(zipped(content) if isinstance(content, dict) else content, name)
    result = await app.request(f"transfer.{route}", params, blob=blob)
    assert result["ok"], result
    return result


def figures(result):
    return tuple(result[name] for name in ("added", "changed", "renamed", "gone"))


def without(files, name):
    return {path: text for path, text in files.items() if path != name}


async def links(app):
    return sum(record["kind"] == "relation" for record in await records(app))


async def test_the_preview_shows_what_was_added_changed_renamed_and_is_gone(app):
    await take(app, VAULT | {"Old.md": "Sell the trailer"})
    later = without(VAULT, "People/Zoë.md") | {
        "Friends/Zoë Berg.md": VAULT["People/Zoë.md"],
        "Todo.md": "Wax the skis",
        "New.md": "Plot nine has the water butt",
    }
    shown = await take(app, later, "vault-2.zip", "preview")
    assert (shown["source"], shown["isNewSource"]) == ("vault.zip", False)
    assert [entry["text"] for entry in shown["goneSample"]] == ["Old\n\nSell the trailer"]
    titles = [entry["text"].partition("\n")[0] for entry in shown["sample"]]
    assert titles == ["Zoë Berg", "New", "Todo"]
    assert figures(shown) == figures(await take(app, later, "vault-2.zip")) == (1, 1, 1, 1)
    assert len(await texts(app)) == 5
    binned = await take(app, later, binGone=True)
    assert (figures(binned), binned["removed"]) == ((0, 0, 0, 1), 1)
    assert await texts(app) == [
        "New\n\nPlot nine has the water butt",
        OMAR,
        "Todo\n\nWax the skis",
        "Zoë Berg\n\nPrefers café au lait",
    ]
    assert figures(await take(app, later)) == (0, 0, 0, 0)


@pytest.mark.parametrize("files", [VAULT, {"Omar.md": VAULT["People/Omar.md"]}], ids=["3", "1"])
async def test_the_top_folder_and_the_name_may_differ(app, files):
    await take(app, {f"Vault/{path}": text for path, text in files.items()})
    later = {f"Vault 2/{path}": text.replace("Cairo", "Giza") for path, text in files.items()}
    assert figures(await take(app, later, "export.zip")) == (0, 1, 0, 0)


async def test_a_note_that_was_changed_back_reads_as_it_does_now(app):
    for city in ("Cairo", "Lisbon", "Cairo"):
        await take(app, VAULT | {"People/Omar.md": f"Lives in {city}"})
    assert await texts(app) == ["Omar\n\nLives in Cairo", TODO, ZOE]


async def test_a_note_is_followed_through_a_new_name_and_then_a_new_text(app):
    await take(app, VAULT)
    before = {entry["id"] for entry in await entries(app)}
    moved = without(VAULT, "Todo.md")
    await take(app, moved | {"Home/Chores.md": VAULT["Todo.md"]})
    await take(app, moved | {"Home/Chores.md": "Wax skis"})
    assert {entry["id"] for entry in await entries(app)} == before
    assert "Chores\n\nWax skis" in await texts(app)


async def test_a_note_may_be_moved_and_rewritten_at_once(app):
    await take(app, VAULT)
    moved = without(VAULT, "Todo.md") | {"Home/Todo.md": "Wax skis"}
    assert figures(await take(app, moved)) == (0, 0, 1, 0)


async def test_a_short_note_is_not_taken_for_a_like_one_of_another_name(app):
    await take(app, VAULT | {"Ann.md": "Lives in Oslo with her cats"})
    assert figures(await take(app, VAULT | {"Eva.md": "Lives in Rome with her cats"})) == (
        1,
        0,
        0,
        1,
    )


async def test_links_and_the_tail_of_a_note_go_with_its_text_and_come_back(app):
    long = VAULT | {"Log.md": "\n\n".join(f"Paragraph {n} goes on." for n in range(9000))}
    await take(app, long)
    assert (await links(app), len(await texts(app))) == (1, 6)
    shorter = VAULT | {"Log.md": "Paragraph 1 goes on.", "People/Omar.md": "Lives in Cairo"}
    result = await take(app, shorter)
    assert (await links(app), len(await texts(app)), result["gone"]) == (0, 4, 0)
    await undo(app, result)
    assert (await links(app), len(await texts(app))) == (1, 6)
    await take(app, shorter)
    assert (await take(app, long, skipForgotten=True))["forgotten"] == 0
    assert (await links(app), len(await texts(app))) == (1, 6)


@pytest.mark.parametrize("name", ["vault.zip", "work.zip"])
async def test_a_second_vault_keeps_its_own_todo(app, name):
    work = {"Todo.md": "Ship the release", "Team.md": "Stand-up is at nine"}
    await take(app, VAULT)
    assert (await take(app, work, name))["isNewSource"]
    await take(app, work | {"Todo.md": "Write the changelog"}, name, binGone=True)
    await take(app, VAULT, binGone=True)
    team = "Team\n\nStand-up is at nine"
    assert await texts(app) == [OMAR, team, TODO, "Todo\n\nWrite the changelog", ZOE]


async def test_a_given_name_decides(app):
    await take(app, {"Todo.md": "Buy milk"}, source="Home")
    await take(app, {"Todo.md": "Buy milk for the office"}, source="Work")
    await take(app, {"Todo.md": "Fix the gate"}, "other.zip", source="Home")
    assert await texts(app) == ["Todo\n\nBuy milk for the office", "Todo\n\nFix the gate"]


async def test_what_two_sources_say_stays_until_both_have_dropped_it(app):
    home, work = "Likes tea\nOwns a cat\nSails", "Likes tea\nTypes fast\nCycles in"
    await take(app, home, "home.txt")
    await take(app, work, "work.txt")
    await take(app, home.replace("Likes tea", "Likes green tea"), "home.txt", binGone=True)
    assert {"Likes tea", "Likes green tea"} <= set(await texts(app))
    await take(app, work.removeprefix("Likes tea\n"), "work.txt", binGone=True)
    assert "Likes tea" not in await texts(app)


@pytest.mark.parametrize(
    ("before", "after"), [("Rome", "Turin"), ("Bob", "Robert"), ("Bob,Rome,202", "Bob,,")]
)
@pytest.mark.parametrize("name", ["people.csv", "people (1).csv"])
async def test_an_edited_cell_changes_its_row(app, name, before, after):
    await take(app, SHEET, "people.csv")
    assert figures(await take(app, SHEET.replace(before, after), name)) == (0, 1, 0, 0)
    assert len(await texts(app)) == 3


async def test_rows_may_be_sorted_and_gain_a_column(app):
    await take(app, SHEET, "people.csv")
    wider = "Name,City,Phone,Age\nCy,Lima,303,30\nBob,Rome,202,40\nAnn,Oslo,101,50\n"
    assert figures(await take(app, wider, "people.csv")) == (0, 3, 0, 0)


async def test_an_edited_date_or_detail_changes_its_row(app):
    log = "text,date,Client\nSailed,2024-03-01,Ann\nSailed,2024-03-08,Ann\nRowed,2024-03-09,Bo\n"
    await take(app, log, "log.csv")
    assert figures(await take(app, log.replace("-08", "-07").replace("Bo", "Cy"), "log.csv")) == (
        0,
        2,
        0,
        0,
    )


@pytest.mark.parametrize(
    ("first", "second", "name"),
    [
        ("Name,Hours\nAnn,10\nBob,20\n", "Name,Hours\nAnn,11\nBob,21\n", "other.csv"),
        ("Name,Phone\nAnn,101\nBob,202\n", "Name,Diet\nAnn,vegan\nBob,any\n", "data.csv"),
        ("Ann is vegetarian", "Bob is vegetarian", "data.txt"),
        (
            "Date,What\n2024-03-01,Ran\n2024-03-02,Swam\n",
            "Date,What\n2024-03-02,Swam\n2024-03-03,Ran\n",
            "data.csv",
        ),
    ],
    ids=["another month", "other columns", "a like line", "a later window"],
)
async def test_a_file_that_only_resembles_another_replaces_nothing(app, first, second, name):
    await take(app, first, f"data.{name[-3:]}")
    before = await texts(app)
    result = await take(app, second, name)
    assert (result["updated"], len(await texts(app))) == (0, len(before) + result["added"])
    assert result["added"]


async def test_a_line_may_change_and_its_old_wording_return_beside_it(app):
    lines = "Owns a cat\n[2024-03-01] Sailed to Malmö\nLikes tea"
    await take(app, lines, "list.txt")
    await take(app, lines.replace("Malmö", "Visby"), "list.txt")
    await take(app, lines + "\n[2024-03-01] Sailed to Visby", "list.txt")
    assert await texts(app) == ["Likes tea", "Owns a cat", "Sailed to Malmö", "Sailed to Visby"]


async def test_an_edit_made_here_stays_until_the_note_changes_and_is_then_in_history(app):
    await take(app, VAULT)
    todo = next(entry for entry in await entries(app) if entry["text"] == TODO)
    await revise(app, todo["id"], "Descale it in May")
    await app.memory.entries.revise(Call(), todo["id"], None, pinned=True)
    assert not (await take(app, VAULT))["changes"]
    result = await take(app, VAULT | {"Todo.md": "Wax the skis"})
    assert "edited here is now in its history" in result["notices"][0]
    assert "Descale it in May" in await history(app, todo["id"])
    assert [each["text"] for each in await entries(app) if each["pinned"]] == [
        "Todo\n\nWax the skis"
    ]


async def test_an_erased_note_stays_forgotten_once_edited_and_only_in_its_own_vault(app):
    await take(app, VAULT)
    todo = next(entry for entry in await entries(app) if entry["text"] == TODO)
    await app.memory.forget.many(Call(), [todo["id"]])
    edited = await take(app, VAULT | {"Todo.md": "Wax the skis"}, skipForgotten=True)
    other = await take(app, {"Todo.md": "Ship the release"}, "work.zip", skipForgotten=True)
    assert (edited["added"], edited["forgotten"], other["added"]) == (0, 1, 1)


async def test_a_file_that_cannot_be_read_is_not_gone(app):
    await take(app, VAULT | {"people.csv": SHEET})
    result = await take(app, VAULT | {"people.csv": f'{SHEET}"Never closed'}, binGone=True)
    assert (result["gone"], len(await texts(app))) == (0, 6)


async def test_a_deleted_conversation_is_gone_and_the_assistants_turns_are_not(app):
    (chat,) = json.loads(fixture("claude.json"))
    other = chat | {"uuid": "2", "chat_messages": [{"sender": "human", "text": "Is it raining?"}]}
    await take(app, json.dumps([chat, other]), "conversations.json")
    result = await take(app, json.dumps([chat]), "conversations.json", onlyMyMessages=True)
    assert [entry["text"] for entry in result["goneSample"]] == ["Is it raining?"]


async def test_replacing_names_the_entries_of_other_sources(app):
    await take(app, VAULT)
    await app.record("Likes figs")
    notices = (await take(app, SHEET, "people.csv", "preview", replace=True))["notices"]
    assert 'an entry of "vault.zip" to the bin (3 times' in notices[0]
    assert "Likes figs" in notices[1]


async def test_a_source_is_followed_in_a_restored_store(app):
    await take(app, VAULT)
    other = LocalApp()
    await bring(other, await export(app))
    assert figures(await take(other, VAULT | {"Todo.md": "Wax the skis"})) == (0, 1, 0, 0)


async def test_entries_of_an_import_without_a_source_are_followed_from_the_next(app):
    await take(app, VAULT)
    other = LocalApp()
    await bring(other, await export(app, format="csv"))
    result = await take(other, VAULT)
    assert (result["imported"], result["followed"], result["changes"]) == (0, 3, True)
    assert figures(await take(other, VAULT | {"Todo.md": "Wax the skis"})) == (0, 1, 0, 0)


@pytest.mark.parametrize("seed", range(12))
async def test_whatever_happens_to_a_vault_the_store_has_each_note_once_as_it_reads(app, seed):
    chance = random.Random(seed)

    def prose():
        return " ".join(
            chance.choices(["tea", "oars", "kiln", "rye", "Oslo", "nine"], k=chance.randint(1, 14))
        )

    def path():
        return f"{chance.choice(['', 'a/', 'b/'])}{chance.choice('PQRSTU')}x.md"

    notes, result = {"Keep.md": "Stays"}, None
    for _ in range(8):
        before = await texts(app)
        for _ in range(3):
            name = chance.choice([*notes][1:] or [path()])
            was = notes.pop(name, "rye")
            change = chance.choice(
                [{}, {path(): was}, {name: f"{was} tea"}, {name: was, path(): prose()}]
            )
            notes |= change | {path(): prose()}
        result = await take(app, notes, source="Vault", binGone=True)
        assert await texts(app) == sorted(
            f"{p.split('/')[-1][:-3]}\n\n{t}" for p, t in notes.items()
        )
        assert not (await take(app, notes, source="Vault"))["changes"]
    await undo(app, result)
    assert await texts(app) == before


async def test_imports_of_one_source_and_of_two_are_undone_one_after_the_other(app):
    first = await take(app, VAULT)
    second = await take(
        app, without(VAULT, "People/Zoë.md") | {"Todo.md": "Wax skis"}, binGone=True
    )
    third = await take(app, f'text\n"{OMAR}"\nOwns a cat\nSails\n', "other.csv")
    for result in (third, second):
        await undo(app, result)
    assert (await texts(app), await links(app)) == ([OMAR, TODO, ZOE], 1)
    await undo(app, first)
    assert await texts(app) == []


async def test_a_session_that_was_observed_is_not_imported_twice(app):
    said = [("user", "My token is ghp_" + "aB3" * 12), ("assistant", "Noted."), ("user", "yes")]
    about = {"isSidechain": False, "sessionId": "s", "timestamp": "2026-02-11T08:15:00Z"}
    lines = (json.dumps(about | {"type": r, "message": {"content": text}}) for r, text in said)
    file, messages = "\n".join(lines), [{"role": role, "content": text} for role, text in said]
    await app.request("loop.observe", {"messages": messages[:2], "conversation": "claude-code:s"})
    assert (await take(app, file, "s.jsonl"))["added"] == 1
    again = await app.request(
        "loop.observe", {"messages": messages, "conversation": "claude-code:s"}
    )
    assert again["stored"] == 0


async def test_a_chat_export_inside_a_vault_hides_no_note(app):
    chat = {"Old/conversations.json": fixture("claude.json"), "Old/users.json": '[{"note": "x"}]'}
    assert (await take(app, VAULT | chat))["added"] == len(VAULT) + 2


@pytest.mark.parametrize("name", ["backup-with-sources.json", "table-with-details.csv"])
async def test_the_fixtures_of_exports_that_have_sources_and_details(app, name):
    await bring(app, fixture(name))
    assert (await texts(app), await texts(app, "boat")) == ([OMAR, ZOE], [TODO])
    assert {"file": "Todo.md"} in [record.get("metadata") for record in await records(app)]
    result = await take(app, VAULT | {"People/Zoë.md": "Prefers tea"})
    assert result["isNewSource"] == name.endswith(".csv")


@pytest.mark.parametrize(
    ("first", "second", "name"),
    [
        (
            {"Todo.md": "Ship it", "Meet.md": "At nine"},
            {"Todo.md": "Mow", "Meet.md": "On Monday"},
            "a.csv",
        ),
        (
            "Drug,Dose\nAspirin,75mg\nRamipril,5mg",
            "Drug,Dose\nAspirin,300mg\nRamipril,10mg",
            "a.csv",
        ),
        (
            "Item,Cost\nRent,900\nGas,60\nWater,30\nFood,310",
            "Item,Cost\nRent,900\nGas,75\nWater,30\nFood,280",
            "b.csv",
        ),
    ],
    ids=["two people's notes", "two people's tables", "two months"],
)
async def test_like_names_alone_do_not_make_one_source(app, first, second, name):
    await take(app, first, "a.csv")
    result = await take(app, second, name)
    assert (result["isNewSource"], result["updated"], result["added"]) == (True, 0, 2)


async def test_rows_that_share_their_first_cell_are_told_apart_by_the_others(app):
    before = "Person,Drug,Dose\nIda,Ramipril,5mg\nIda,Aspirin,75mg\nJon,Aspirin,75mg"
    after = "Person,Drug,Dose\nIda,Insulin,10u\nIda,Ramipril,10mg\nJan,Aspirin,75mg"
    await take(app, before, "a.csv", source="Meds")
    result = await take(app, after, "a.csv", source="Meds")
    assert figures(result) == (1, 2, 0, 1)
    assert result["goneSample"][0]["text"].startswith("Ida\nDrug: Aspirin")
