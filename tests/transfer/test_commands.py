"""`wamp-py import` and `wamp-py export`."""

import json
import subprocess
import sys

import pytest

from tests.transfer.files import FIXTURES, ms
from tests.transfer.stores import numbered
from wamp_py.memory.store import batches
from wamp_py.native.cli import main

# The base install has none of the extras.
WITHOUT_EXTRAS = """import sys
sys.modules.update(dict.fromkeys(["onnxruntime", "tokenizers", "mcp", "boto3"]))
from wamp_py.native.cli import main
sys.exit(main())"""
KILLED = """import os
from wamp_py.memory.imports.runs import Imports
from wamp_py.native.cli import main
Imports.end = lambda *_, **__: os._exit(9)
main()"""


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in ("MODEL", "VECTORS", "GRAPH"):
        monkeypatch.delenv(f"WAMP_PY_{name}", raising=False)
    monkeypatch.setenv("WAMP_PY_DB", str(tmp_path / "memory.db"))

    def run(*words):
        return (main(list(map(str, words))), *capsys.readouterr())

    return run


@pytest.mark.slow
def test_commands_wait_until_a_killed_import_has_been_removed(run, tmp_path, monkeypatch):
    (tmp_path / "first.txt").write_text("Was here first")
    (tmp_path / "facts.txt").write_text(numbered(350))
    run("import", "first.txt")
    monkeypatch.setattr(batches, "LEASE_MS", 2000)
    for command in (["export"], ["sync", "start", "folder"]):
        assert subprocess.call([sys.executable, "-c", KILLED, "import", "facts.txt"]) == 9
        status, out, err = run(*command)
        assert (status, err.count("Waiting for an import")) == (0, 1)
        assert ("Was here first" in out or "Sent 1," in out) and "Fact number" not in out


def test_a_dry_run_reads_a_pipe_on_the_base_install():
    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_EXTRAS, "import", "-", "--dry-run"],
        input=(FIXTURES / "list.txt").read_bytes(),
        capture_output=True,
        check=True,
    )
    title = "Things to remember"
    assert [json.loads(line) for line in done.stdout.splitlines()][1:] == [
        {"text": f"{title}: The boiler code is 0451 #home", "tags": ["home"], "created": None},
        {"text": f"{title}: Paid invoice INV-2041", "tags": [], "created": ms(2024, 3, 25)},
    ]


def test_ambiguous_dates_print_no_entry_and_name_the_flag(run, tmp_path):
    (tmp_path / "a.csv").write_text("text,date\nAte,05/05/2024\nSailed,01/02/2024\n")
    status, out, err = run("import", "a.csv", "--dry-run")
    assert (status, out) == (1, "")
    assert "--date-order" in err
    _, out, _ = run("import", "a.csv", "--dry-run", "--date-order", "mdy")
    assert json.loads(out.splitlines()[1])["created"] == ms(2024, 1, 2)
    assert not (tmp_path / "memory.db").exists()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("import", "missing.csv"), "No such file"),
        (("import", "."), "Nothing could be read"),
        (("import", "--undo", "x", "--dry-run"), "cannot be used"),
        (("export",), "There is no memory"),
        (("export", "memory.db"), "the memory itself"),
    ],
)
def test_mistakes_are_named(run, words, cause):
    status, _, err = run(*words)
    assert status == 1
    assert cause in err


def test_import_export_and_undo(run, tmp_path):
    status, out, _ = run("import", FIXTURES / "table.csv", "--space", "notes")
    assert (status, out.splitlines()[0]) == (0, "CSV: imported 5, skipped 0")
    assert run("export", "notes.md", "--space", "notes")[0] == 0
    assert "> The boiler code is 0451" in (tmp_path / "notes.md").read_text("utf-8")

    assert run("export", "notes.md", "--space", "nowhere")[0] == 1
    assert "boiler" in (tmp_path / "notes.md").read_text("utf-8")

    assert "removed 5" in run("import", "--undo", out.split()[-1])[1]
    assert json.loads(run("export")[1])["records"] == [{"kind": "space", "id": "default"}]


def test_the_command_offers_the_options_that_matter_for_a_file(run, tmp_path):
    def texts(*words):
        _, out, err = run("import", *words, "--dry-run")
        return [json.loads(line)["text"] for line in out.splitlines()], err

    everyones, err = texts(FIXTURES / "chatgpt.json")
    assert "--only-my-messages" in err
    mine, err = texts(FIXTURES / "chatgpt.json", "--only-my-messages")
    assert set() < set(mine) < set(everyones)
    assert "Take the Öresund train." not in str(mine)
    assert "--only-my-messages" not in err

    (tmp_path / "a.csv").write_text("Name,City,Notes\nAnn,Oslo,PIN: 4821\n")
    assert "--mask-secrets" in texts("a.csv")[1]
    chosen = ("--text-column", "Name", "--text-column", "Notes", "--mask-secrets")
    assert texts("a.csv", *chosen)[0] == ["Ann\nPIN: [masked]"]


def test_the_command_names_the_spaces_that_receive_the_entries(run):
    assert "Into: Work (new), default\n" in run("import", FIXTURES / "two-spaces-0.1.csv")[1]


def test_a_folder_is_imported_as_it_lies_and_followed(run, tmp_path):
    vault = tmp_path / "Vault"
    for path in ("People/Omar.md", "Todo.md", "Old.md", ".obsidian/app.md"):
        (vault / path).parent.mkdir(parents=True, exist_ok=True)
        (vault / path).write_text(f"About {path}")
    assert "imported 3, skipped 0" in run("import", "Vault")[1]
    (vault / "Old.md").unlink()
    (vault / "Todo.md").write_text("Wax the skis")
    for flags in (["--preview", "--bin-gone"], []):
        assert (
            "Source: Vault: added 0, changed 1, renamed 0, gone 1"
            in run("import", "Vault", *flags)[1]
        )
    assert "Gone: About Old.md" in run("import", "Vault/")[1]
    assert "removed 1" in run("import", "Vault", "--bin-gone")[1]
    assert "Source: Work (new)" in run("import", "Vault", "--source", "Work")[1]


def test_a_dry_run_shows_each_script_as_it_is_and_no_control_code(run, tmp_path, monkeypatch):
    (tmp_path / "a.json").write_text(json.dumps(["Любит чай \x9b\u2028\ud83d."]))
    assert run("import", "a.json", "--dry-run")[1].isascii()
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    out = run("import", "a.json", "--dry-run")[1]
    assert '"Любит чай \\u009b\\u2028\\ud83d."' in out


def test_a_space_is_known_by_its_name(run, tmp_path):
    space = {"kind": "space", "id": "s-1", "name": "Allotment"}
    backup = {"format": "wamp-py", "version": 1, "records": [space]}
    (tmp_path / "backup.json").write_text(json.dumps(backup))
    (tmp_path / "a.txt").write_text("Sow leeks in March")
    run("import", "backup.json")
    assert "Into: Allotment\n" in run("import", "a.txt", "--space", "allotment")[1]
    for named in ("s-1", "Allotment"):
        assert "Sow leeks" in run("export", "--space", named)[1]


def test_a_linked_folder_is_read_once(run, tmp_path):
    for name in ("vault/own", "shared"):
        (tmp_path / name).mkdir(parents=True)
        (tmp_path / name / "Note.md").write_text(f"A note of {name}")
    links = {"vault/team": "shared", "vault/again": "vault/own", "shared/back": "vault"}
    for link, target in (links | {"vault/up": "."}).items():
        (tmp_path / link).symlink_to(tmp_path / target)
    _, out, err = run("import", "vault", "--dry-run")
    texts = [json.loads(line)["text"] for line in out.splitlines()]
    assert (texts, err) == (["A note of vault/own", "A note of shared"], "")


def test_a_write_protected_export_is_not_replaced(run, tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text("Sow leeks in March")
    (kept := tmp_path / "kept.json").write_text("{}")
    run("import", "a.txt")
    monkeypatch.setattr("os.access", lambda path, _: path != kept)  # root may write anything
    status, _, err = run("export", kept)
    assert (status, kept.read_text()) == (1, "{}")
    assert "write-protected" in err and "kept.json" in err


def test_the_advice_to_review_chats_names_their_space(run, tmp_path):
    (tmp_path / "a.json").write_text('[{"role": "user", "content": "I keep bees."}]')
    assert "learn --space 'My farm'\n" in run("import", "a.json", "--space", "My farm")[1]
