"""`wamp-py search` and `wamp-py bin`."""

import json
import os
import subprocess
import sys

import pytest

import wamp_py
from wamp_py.native.cli import main


@pytest.fixture
def run(capsys):
    def run(*words, status=0):
        assert main([*map(str, words)]) == status
        return capsys.readouterr()

    return run


def test_search_prints_the_best_entry_first(run):
    with wamp_py.open_store(os.environ["WAMP_PY_DB"]) as store:
        text = "The innkeeper sold our route\nto the bandits\x1b[2J"
        store.call_tool("record_lore", {"text": text, "tags": ["plot"], "when": "2024-03-05"})
        store.store_memory("Bread costs two coins")

    first = run("search", "who", "betrayed", "us?").out.splitlines()[0]
    assert first.endswith("%  2024-03-05  The innkeeper sold our route to the bandits�[2J #plot")
    for option in (["--tag", "plot"], ["--until", "2024-12-31"]):
        result = json.loads(run("search", "the price of bread at the inn", "--json", *option).out)
        assert [entry["text"] for entry in result["entries"]] == [text]
    assert run("search", "bread", "--tag", "other") == (
        "",
        'Nothing in the space "default" matches.\n',
    )
    assert "since" in run("search", "bread", "--since", "whenever", status=1).err


def test_a_mistyped_file_is_not_an_empty_memory(run, tmp_path):
    assert "no memory at" in run("search", "x", "--db", tmp_path / "typo.db", status=1).err
    assert not (tmp_path / "typo.db").exists()


def test_mcp_refuses_an_unknown_tool_before_it_serves(run):
    assert '"lorre" is no tool' in run("mcp", "--tools", "lorre", status=1).err


def test_search_reembeds_only_when_asked(run):
    with wamp_py.open_store(os.environ["WAMP_PY_DB"], model=wamp_py.HashEmbedder()) as store:
        store.store_memory("The innkeeper sold our route to the bandits")
    assert "--reembed" in run("search", "betrayal", status=1).err
    out, err = run("search", "betrayal", "--reembed")
    assert "innkeeper" in out
    assert err == ""


def test_a_refused_model_is_told_the_name_that_opens_the_store(run):
    with wamp_py.open_store(os.environ["WAMP_PY_DB"], reranker=False) as store:
        store.store_memory("The mill burned")
    with pytest.raises(wamp_py.InvalidInput, match="made by the model english "):
        wamp_py.open_store(os.environ["WAMP_PY_DB"], model=wamp_py.HashEmbedder())
    assert "mill" in run("search", "fire", "--model", "english", "--no-reranker").out


def test_the_bin_restores_and_erases_without_the_stores_model(run):
    with wamp_py.open_store(os.environ["WAMP_PY_DB"], model=wamp_py.HashEmbedder(16)) as store:
        kept, unwanted = store.store_memory("The mill burned"), store.store_memory("Gossip")
        for id in (kept, unwanted):
            store.call_tool("forget_lore", {"id": id})
        assert f"{kept}  " in run("bin").out
        assert run("bin", "--restore", kept).out == "Restored: 1\n"
        assert run("bin", "--empty").out == "Erased: 1\n"
        assert run("bin").out == ""
        store.ping()
        assert len(store.get_memory(kept).embedding) == 16


def in_a_new_process(*words, before="", **environment):
    script = f"import sys; {before}from wamp_py.native.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", script, *words]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, check=True)
    return done.stdout.decode(), done.stderr.decode()


def test_any_letter_is_printed_under_a_windows_code_page():
    with wamp_py.open_store(os.environ["WAMP_PY_DB"]) as store:
        store.store_memory("Born in Łódź")
        store.space("Łódź").store_memory("The mill burned")
    assert "Born in Łódź" in in_a_new_process("search", "born", PYTHONIOENCODING="cp1252")[0]
    _, remark = in_a_new_process(
        "search", "mill", "--tag", "x", "--space", "Łódź", PYTHONIOENCODING="cp1252"
    )
    assert '"Łódź" matches' in remark


def test_without_onnxruntime_recall_goes_by_keywords_and_says_so():
    with wamp_py.open_store(os.environ["WAMP_PY_DB"]) as store:
        store.store_memory("The mill burned")
    out, err = in_a_new_process("search", "mill", before="sys.modules['onnxruntime'] = None; ")
    assert "The mill burned" in out
    assert "onnxruntime is not installed" in err
