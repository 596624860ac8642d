"""`wamp-py connect`, in a temporary home."""

import asyncio
import json
import os
import shlex
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
from mcp import Client, StdioServerParameters

from wamp_py import HashEmbedder, open_store
from wamp_py.native.cli import main
from wamp_py.native.connect import clients, settings
from wamp_py.native.connect.json_text import value_at, with_value, without_value


@pytest.fixture(autouse=True)
def home(home):
    (home / ".cursor").mkdir(parents=True)
    return home


@pytest.mark.parametrize(
    ("client", "name", "section"),
    [
        ("claude-desktop", "Claude/claude_desktop_config.json", "mcpServers"),
        ("claude-code", ".claude.json", "mcpServers"),
        ("cursor", ".cursor/mcp.json", "mcpServers"),
        ("vscode", "Code/User/mcp.json", "servers"),
    ],
)
def test_each_client_gets_what_print_shows(home, capsys, client, name, section):
    assert main(["connect", client, "--print"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert list(home.rglob("*.json")) == []

    assert main(["connect", client]) == 0
    (file,) = home.rglob(name)
    assert file.read_text() == json.dumps(printed, indent=2) + "\n"
    assert Path(printed[section]["wamp-py"]["command"]).is_absolute()


async def test_the_command_starts_without_the_shells_path_or_folder(home, monkeypatch):
    monkeypatch.chdir(home)
    await asyncio.to_thread(main, ["connect", "cursor", "--db", "notes.db"])
    server = json.loads((home / ".cursor/mcp.json").read_text())["mcpServers"]["wamp-py"]
    bare = os.environ | {"PATH": "", "HF_HUB_OFFLINE": "1"}
    async with Client(StdioServerParameters(**server, env=bare, cwd=home.parent)) as client:
        names = {tool.name for tool in (await client.list_tools()).tools}
    assert names == {f"{verb}_lore" for verb in ("record", "recall", "list", "revise", "forget")}
    assert (home / "notes.db").exists()


def test_all_else_stays_and_each_change_has_a_backup(home, capsys):
    file, kept = home / ".cursor/mcp.json", home / "dotfiles.json"
    top = '\ufeff// mine\r\n{\r\n\t"mcpServers": {'
    rest = '\r\n\t\t/* a } */ "é": {"url": "http://a/,}", "n": 1.50},\r\n\t},\r\n}'
    kept.write_bytes((top + rest).encode())
    kept.chmod(0o640)
    file.symlink_to(kept)

    main(["connect", "cursor"])
    first = kept.read_bytes().decode()
    assert first.startswith(top + '\r\n\t\t"wamp-py": {\r\n') and first.endswith("}," + rest)
    assert file.is_symlink() and kept.stat().st_mode & 0o777 == 0o640

    main(["connect", "cursor"])
    assert "connected already" in capsys.readouterr().out
    second = first.replace('"command"', '"env": {"A": "b"}, "command"')
    kept.write_bytes(second.encode())
    main(["connect", "cursor", "--space", "work"])
    assert '"env": {"A": "b"}' in kept.read_text() and '"work"' in kept.read_text()
    backups = sorted(file.parent.glob("*.bak*"))
    assert [each.read_bytes().decode() for each in backups] == [top + rest, second]


def test_the_hubs_http_settings_give_way_to_the_command(home, capsys):
    file = home / ".cursor/mcp.json"
    pasted = {"type": "http", "url": "http://127.0.0.1:9267/mcp", "headers": {"A": "b"}}
    file.write_text(json.dumps({"mcpServers": {"wamp-py": pasted}}))
    main(["connect", "cursor", "--db", "~/notes.db"])
    assert set(json.loads(file.read_text())["mcpServers"]["wamp-py"]) == {"command", "args"}
    assert str(home / "notes.db") in capsys.readouterr().out


@pytest.mark.parametrize(
    ("db", "said"), [(".", "is a folder"), ("a.txt", "not a wamp-py store"), ("a.db", "--reembed")]
)
def test_a_store_that_the_server_would_refuse_is_refused_at_once(home, capsys, db, said):
    (home / "a.txt").write_text("Notes, and no database at all")
    open_store(home / "a.db", model=HashEmbedder(8)).close()
    assert main(["connect", "cursor", "--db", str(home / db)]) == 1
    assert said in capsys.readouterr().err
    assert list(home.rglob("*.json")) == []


@pytest.mark.parametrize("content", [b'{"a": ', b"[]", b'{"mcpServers": []}', b"\xff\xfe{\0}\0"])
def test_a_file_that_is_no_configuration_is_left_alone(home, capsys, content):
    file = home / ".cursor/mcp.json"
    file.write_bytes(content)
    assert main(["connect", "cursor"]) == 1
    assert "was left as it is" in capsys.readouterr().err
    assert [each.read_bytes() for each in file.parent.iterdir()] == [content]


@pytest.mark.parametrize(
    "text",
    ["", " ", "{}", "{ }", '{"a":{}}', '{"x":{"a":1},"a":{"b":[2],"c":3}}', '{"a":1,"a":{}}'],
)
def test_only_the_named_value_changes(text):
    before = json.loads(text.strip() or "{}")
    after = before | {"a": before.get("a", {}) | {"b": "new"}}
    assert json.loads(with_value(text, ["a", "b"], "new")) == after


def files_in(home):
    return {file: file.read_bytes() for file in home.rglob("*") if file.is_file()}


THEIR_HOOKS = """{
    // mine
    "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}, /* more? */ ],
              "SessionStart": [], "AfterAgent": [{"hooks": []}] },
    "mcpServers": {}
}"""
THEIR_TOML = (
    '# mine\r\nmodel = "o"\r\n[mcp_servers.other]\r\ncommand = "x" # hers\r\n[tui]\r\na = 1'
)
AGENTS = {
    "claude-code": {".claude.json": '{"userID":"é"}', ".claude/settings.json": THEIR_HOOKS},
    "codex": {".codex/config.toml": THEIR_TOML, ".codex/hooks.json": THEIR_HOOKS},
    "gemini": {".gemini/settings.json": THEIR_HOOKS},
}


def configured(home, client):
    for name, text in AGENTS[client].items():
        (home / name).parent.mkdir(exist_ok=True)
        (home / name).write_bytes(text.encode())
    return [home / name for name in AGENTS[client]]


@pytest.mark.parametrize("has_files", [False, True])
@pytest.mark.parametrize("client", AGENTS)
def test_disconnecting_leaves_the_files_as_they_were(home, capsys, client, has_files):
    if has_files:
        configured(home, client)
    before = files_in(home)
    for options in ([], [], ["--db", "~/other.db"]):
        assert main(["connect", client, *options]) == 0
    assert "What is kept: your prompts" in capsys.readouterr().out
    written = "".join((home / name).read_text() for name in AGENTS[client])
    assert (written.count("wamp-py hook --db"), written.count('"--project"')) == (3, 1)
    for _ in range(2):
        assert main(["disconnect", client]) == 0
        assert files_in(home) == before


@pytest.mark.parametrize("client", AGENTS)
def test_disconnecting_keeps_what_was_changed_meanwhile(home, client):
    files = configured(home, client)
    main(["connect", client])
    for file in files:
        file.write_bytes(file.read_bytes().replace(b"mine", b"ours").replace(b"userID", b"user"))
    main(["disconnect", client])
    for file in files:
        text = file.read_text()
        assert "wamp-py" not in text and ("ours" in text or value_at(text) == {"user": "é"})
        if file.suffix == ".toml":
            assert tomllib.loads(text) == tomllib.loads(THEIR_TOML)
        elif "ours" in text:
            assert value_at(text, ["hooks", "Stop"]) == value_at(THEIR_HOOKS, ["hooks", "Stop"])


def test_the_persons_hooks_keep_their_places_and_no_hooks_takes_ours_out(home):
    _, file = configured(home, "codex")
    main(["connect", "codex"])
    theirs, ours = value_at(file.read_text(), ["hooks", "Stop"])
    assert theirs["hooks"][0]["command"] == "say done"
    assert shlex.split(ours["hooks"][0]["command"])[1:3] == ["hook", "--db"]
    main(["connect", "codex", "--no-hooks"])
    assert value_at(file.read_text(), ["hooks", "Stop"]) == [theirs]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("hooks.json", '{"hooks": {"Stop": {}}}'),
        ("config.toml", "a ="),
        ("config.toml", "mcp_servers = 1"),
    ],
)
def test_one_bad_file_leaves_the_other_unchanged_too(home, capsys, name, text):
    configured(home, "codex")
    (home / ".codex" / name).write_text(text)
    before = files_in(home)
    assert main(["connect", "codex"]) == 1
    assert name in capsys.readouterr().err and files_in(home) == before


def test_claude_desktop_has_to_be_quit_first(home, capsys):
    main(["connect", "claude-desktop"])
    assert "quit it" in capsys.readouterr().out
    (file,) = home.rglob("claude_desktop_config.json")
    file.with_name("SingletonLock").symlink_to(f"a-computer-{os.getpid()}")
    assert main(["disconnect", "claude-desktop"]) == 1
    assert "Quit it" in capsys.readouterr().err and file.exists()


def test_on_windows_claude_desktop_reads_its_packages_folder(home, monkeypatch):
    monkeypatch.setattr(clients, "sys", SimpleNamespace(platform="win32"))
    file = clients.CLIENTS["claude-desktop"].server.file
    assert file().parent == home / "AppData/Roaming/Claude"
    (package := home / "AppData/Local/Packages/Claude_pzs8sxrjxfjjc").mkdir(parents=True)
    assert file().parent == package / "LocalCache/Roaming/Claude"


def test_on_windows_a_hook_is_quoted_for_any_of_its_shells(monkeypatch):
    monkeypatch.setattr(settings, "sys", SimpleNamespace(platform="win32", maxsize=2**31))
    hooks = clients.CLIENTS["claude-code"].hooks
    text = hooks.added("", [r"C:\Łódź\wamp-py.exe", "hook", "--db", r"C:\O'Brien\R&D.db"])
    line = value_at(text, ["hooks", "Stop"])[0]["hooks"][0]["command"]
    assert line == 'C:/Łódź/wamp-py.exe hook --db "C:/O\'Brien/R&D.db"'
    assert hooks.command(text)[-1] == "C:/O'Brien/R&D.db"


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ('{"a": 1, "x": 2}', '{"a": 1}'),
        ('{"x": 2, "a": 1}', '{ "a": 1}'),
        ('{"a": 1, // why\n "x": 2\n}', '{"a": 1 // why\n \n}'),
        ('{"a": 1, "x": 2 /* , */ ,}', '{"a": 1, /* , */ }'),
        ('{"x": 2}', "{}"),
    ],
)
def test_a_value_goes_with_one_comma_and_no_comment(text, left):
    assert without_value(text, ["x"]) == left
