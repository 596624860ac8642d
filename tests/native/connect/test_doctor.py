"""`wamp-py doctor`, in a temporary home."""

import json

import pytest

from wamp_py import HashEmbedder, open_store
from wamp_py.native.cli import main
from wamp_py.native.hooks.folder import note_fault, note_run

pytestmark = pytest.mark.usefixtures("models", "home")


@pytest.fixture
def problems(capsys):
    def examine():
        capsys.readouterr()
        status = main(["doctor"])
        found = [
            line for line in capsys.readouterr().out.splitlines() if line.startswith("problem")
        ]
        assert status == bool(found)
        return " ".join(found)

    return examine


def test_a_good_set_up_has_no_problem_and_nothing_is_made(problems, tmp_path):
    assert problems() == ""
    main(["connect", "claude-code"])
    assert problems() == "" and not list(tmp_path.rglob("*.db*"))


def test_one_store_may_be_spelt_in_two_ways_as_on_windows(problems, home):
    main(["connect", "claude-code"])
    hooks = home / ".claude" / "settings.json"
    hooks.write_text(hooks.read_text().replace("/default.db", "//default.db"))
    assert "//default.db" in hooks.read_text() and problems() == ""


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("/wamp-py hook", "/gone/wamp-py hook", "which is not there"),
        ('"Stop"', '"Other"', "no hook for Stop"),
        ('"hooks": {', '"disableAllHooks": true, "hooks": {', "turns all hooks off"),
        ("default.db", "other.db", "different stores"),
        ("]", "", "cannot be read"),
    ],
)
def test_a_broken_setting_is_explained(problems, home, old, new, said):
    main(["connect", "claude-code"])
    file = home / ".claude/settings.json"
    file.write_text(file.read_text().replace(old, new))
    assert said in problems()


def test_codex_skips_hooks_until_they_are_trusted(problems, home):
    main(["connect", "codex"])
    assert "trust" in problems()
    with (home / ".codex/config.toml").open("a") as config:
        for event in ("session_start", "user_prompt_submit", "stop"):
            key = json.dumps(f"{home}/.codex/hooks.json:{event}:0:0")
            config.write(f'[hooks.state.{key}]\ntrusted_hash = "sha256:0"\n')
    assert problems() == ""


def test_it_checks_the_store_that_a_client_uses(problems, home):
    main(["connect", "cursor", "--db", "~/work.db"])
    open_store(home / "work.db", model=HashEmbedder()).close()
    assert "work.db cannot be opened" in (found := problems()) and "--reembed" in found


def test_a_hooks_fault_is_a_problem_until_one_works(problems, tmp_path):
    note_fault(db := str(tmp_path / "default.db"), "The disk is full.")
    assert "The disk is full." in problems()
    note_run(db, "codex")
    assert problems() == ""


def test_missing_models_are_named(problems, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "empty"))
    assert "Not downloaded: Xenova/all-MiniLM-L6-v2" in problems()
