"""Which project a folder belongs to, and the commands that work in one."""

import pytest

from tests.native.repositories import git, repository
from wamp_py import open_store
from wamp_py.native.cli import main
from wamp_py.native.projects import KeptOut, name_of_remote, project_of

SHOP = "project:example.org/acme/shop"


@pytest.mark.parametrize(
    "url",
    [
        "https://example.org/acme/shop",
        "https://example.org/Acme/Shop.git/",
        "git@example.org:acme/shop.git",
        "example.org:/acme/shop",
        "ssh://git@example.org:2222/acme/shop.git",
        "https://ada:s3c@r/et@example.org/acme/shop.git",
        "https://example.org/acme/shop.git?access_token=s3cret",
        "gcrypt::https://example.org/acme/shop",
    ],
)
def test_every_form_of_a_remote_gives_one_name_and_no_credential(url):
    assert name_of_remote(url) == "example.org/acme/shop"


def test_clones_worktrees_and_folders_within_agree(tmp_path):
    shop = repository(tmp_path / "shop", "git@example.org:acme/shop.git")
    git(shop, "remote", "add", "a-fork", "git@example.org:ada/shop.git")
    git(shop, "worktree", "add", tmp_path / "fix")
    git(tmp_path, "clone", "shop", "copy")
    other = repository(tmp_path / "other")
    git(other, "remote", "add", "upstream", "https://example.org/acme/shop")
    folders = [shop, shop / "src", shop / "gone", tmp_path / "fix", tmp_path / "copy", other]
    assert {project_of(folder) for folder in folders} == {SHOP}


def test_with_no_remote_the_path_names_it(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(repository(tmp_path, "git@example.org:ada/dotfiles")))
    notes = repository(tmp_path / "notes")
    git(notes, "worktree", "add", tmp_path / "fix")
    assert project_of(notes / "src") == project_of(tmp_path / "fix") == f"project:{notes}"
    assert project_of(tmp_path / "plain") == f"project:{tmp_path}/plain"
    deep = [project_of(tmp_path / ("a" * 200) / name) for name in "ab"]
    assert deep[0] != deep[1] and len(deep[0]) == 200


def test_a_file_keeps_a_repository_out_with_its_worktrees_and_what_lies_within(tmp_path):
    shop = repository(tmp_path / "shop", "git@example.org:acme/shop.git")
    git(shop, "worktree", "add", tmp_path / "fix")
    (shop / ".wamp-py-ignore").touch()
    for folder in (shop, shop / "src", tmp_path / "fix", repository(shop / "vendored")):
        with pytest.raises(KeptOut):
            project_of(folder)


@pytest.fixture
def db(tmp_path):
    notes = {"default": "I run", SHOP: "Run pytest", "project:example.org/acme/blog": "Run jest"}
    for space, text in notes.items():
        with open_store(tmp_path / "default.db", space=space) as store:
            store.store_memory(text)


@pytest.mark.parametrize("command", [["search", "run"], ["briefing"]])
def test_a_command_reads_the_project_with_the_default_space(
    db, tmp_path, monkeypatch, capsys, command
):
    monkeypatch.chdir(repository(tmp_path / "shop", "git@example.org:acme/shop.git") / "src")
    for where in (["--project"], ["--project", ".."], ["--space", "Example.org/acme/shop"]):
        assert main([*command, *where]) == 0
        printed = capsys.readouterr().out
        assert "pytest" in printed and "I run" in printed and "jest" not in printed


@pytest.mark.parametrize("command", [["search", "run"], ["briefing"], ["bin"]])
def test_a_mistyped_space_is_no_empty_memory(db, capsys, command):
    assert main([*command, "--space", "defualt"]) == 1
    assert "The spaces are: Default, example.org/acme/" in capsys.readouterr().err


@pytest.mark.parametrize(
    "home", ["$HOME", "${HOME}", "%USERPROFILE%", "${userHome}", "${env:HERE}"]
)
def test_a_variable_that_a_client_passed_on_is_expanded(db, tmp_path, monkeypatch, capsys, home):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("HERE", str(tmp_path))
    monkeypatch.setenv("WAMP_PY_DB", f"{home}/default.db")
    assert main(["briefing"]) == 0
    assert "I run" in capsys.readouterr().out


def test_a_variable_that_is_not_set_is_refused(capsys):
    with pytest.raises(SystemExit):
        main(["mcp", "--db", "$NOWHERE/memory.db"])
    assert "$NOWHERE is not set" in capsys.readouterr().err
