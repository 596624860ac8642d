"""`wamp-py import --from`, on files laid out as each coding agent keeps them."""

import asyncio
import json
import re

import pytest

from tests.native.agents.events import event
from tests.native.repositories import repository
from wamp_py.memory.call import Call
from wamp_py.native.backend.backend import Backend
from wamp_py.native.cli import main
from wamp_py.native.hooks.answering import answer
from wamp_py.native.hooks.events import read_event

pytestmark = pytest.mark.usefixtures("models")

WHEN, WHEN_MS = "2026-03-10T12:00:00Z", 1773144000000
SHOP, BLOG = "project:example.org/shop", "project:example.org/blog"


def write(file, *records):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(f"{json.dumps(r) if isinstance(r, dict) else r}\n" for r in records))


def claude_code(home, folder, prompt, reply, note):
    kept = home / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(folder))
    about = {"sessionId": folder.name, "cwd": str(folder), "timestamp": WHEN, "isSidechain": False}
    turns = {"user": prompt, "assistant": reply}.items()
    write(
        kept / f"{folder.name}.jsonl",
        *(about | {"type": role, "message": {"content": text}} for role, text in turns),
    )
    write(kept / "memory/notes.md", note)


def codex(home, folder, prompt, reply, note):
    turns = {"user_message": prompt, "agent_message": reply}.items()
    write(
        home / f".codex/sessions/2026/03/10/rollout-{folder.name}.jsonl",
        {"type": "session_meta", "payload": {"id": folder.name, "cwd": str(folder)}},
        *(
            {"type": "event_msg", "timestamp": WHEN, "payload": {"type": kind, "message": text}}
            for kind, text in turns
        ),
    )
    write(home / f".codex/memories/rollout_summaries/{folder.name}.md", f"cwd: {folder}", note)


def gemini(home, folder, prompt, reply, note):
    kept, turns = home / ".gemini/tmp" / folder.name, {"user": prompt, "gemini": reply}.items()
    write(kept / ".project_root", folder)
    write(
        kept / f"chats/session-{folder.name}.jsonl",
        {"sessionId": folder.name, "projectHash": "0"},
        *({"id": kind, "type": kind, "timestamp": WHEN, "content": text} for kind, text in turns),
    )
    write(folder / "GEMINI.md", note)


def held(db):
    async def read():
        async with await Backend.open(db, needs_model=False) as backend:
            spaces, listing = await backend.memory.spaces.names(Call()), backend.memory.listing
            return {space: await listing.all(Call(space=space)) for space in spaces}

    return asyncio.run(read())


@pytest.mark.parametrize(
    ("client", "keep"), [("claude-code", claude_code), ("codex", codex), ("gemini", gemini)]
)
def test_each_goes_into_its_project_once(home, tmp_path, capsys, client, keep):
    db = tmp_path / "default.db"
    shop, blog, private = (
        repository(tmp_path / name, f"git@example.org:{name}")
        for name in ("shop", "blog", "private")
    )
    (private / ".wamp-py-ignore").touch()
    keep(home, shop, "The password is hunter2", "Logged in", "Test with pytest")
    keep(home, blog, "Fix the feed", "Fixed", "Test with jest")
    keep(home, private, "A private prompt", "A private reply", "A private note")

    async def seen_by_the_hook():
        sent = event(client, "prompt", shop, "shop", prompt="The password is hunter2")
        async with await Backend.open(db) as backend:
            await answer(backend.store, read_event(sent), SHOP)

    asyncio.run(seen_by_the_hook())
    main(["connect", client])
    assert f"run wamp-py import --from {client}" in capsys.readouterr().out
    for _ in range(2):
        assert main(["import", "--from", client]) == 0
        spaces = held(db)
        assert {space: len(entries) for space, entries in spaces.items()} == {
            "default": 0,
            SHOP: 3,
            BLOG: 3,
        }
    texts = {space: " ".join(entry.text for entry in entries) for space, entries in spaces.items()}
    assert "[masked]" in texts[SHOP] and "pytest" in texts[SHOP] and "jest" in texts[BLOG]
    assert b"hunter2" not in db.read_bytes() and b"private" not in db.read_bytes()
    turns = {(e.metadata["role"], e.created) for e in spaces[BLOG] if e.session}
    assert turns == {("user", WHEN_MS), ("assistant", WHEN_MS)}


def test_a_memory_file_about_several_projects_goes_into_none(home, tmp_path, capsys):
    write(home / ".codex/memories/MEMORY.md", "applies_to: cwd=/a; one", "applies_to: cwd=/b; two")
    write(home / ".codex/memories/memory_summary.md", "Prefers short answers")
    assert main(["import", "--from", "codex"]) == 0
    assert "MEMORY.md, whose project cannot be told" in capsys.readouterr().err
    ((space, (entry,)),) = held(tmp_path / "default.db").items()
    assert space == "default" and "Prefers short answers" in entry.text


def test_with_nothing_to_import_it_says_so(home, capsys):
    assert main(["import", "--from", "gemini"]) == 0
    assert "no sessions or memory files" in capsys.readouterr().out
