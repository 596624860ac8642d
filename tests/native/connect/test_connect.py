"""`wamp-py connect`, in a temporary home."""

import asyncio
import json
import os
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from wamp_py import HashEmbedder, open_store
from wamp_py.native.cli import main
from wamp_py.native.connect.json_text import with_value


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    home = tmp_path / "my home"
    for name in ("XDG_CONFIG_HOME", "APPDATA", "CLAUDE_CONFIG_DIR"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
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
