"""Claude Code, Codex and Gemini CLI themselves, against a mock of their models. Linux only."""

import json
import os

import pytest

from tests.native.agents.programs import Home, installed
from tests.native.repositories import repository

pytestmark = [
    pytest.mark.soak,
    pytest.mark.skipif(not os.environ.get("WAMP_PY_SOAK"), reason="It installs 800 MB."),
]

ERROR = "The dev server dies with ENOSPC: System limit for number of file watchers reached"
FIX = "Raise fs.inotify.max_user_watches to 524288 with sysctl."
ASKED = "npm run dev crashes with ENOSPC about file watchers"


@pytest.mark.parametrize(
    ("first", "second"), [("claude-code", "codex"), ("codex", "gemini"), ("gemini", "claude-code")]
)
def test_a_fix_reaches_the_next_client_and_no_other_repository(models, tmp_path, first, second):
    work = tmp_path / "work"
    shop = repository(work / "shop", "git@example.org:acme/shop.git")
    clone = repository(work / "clone", "https://example.org/acme/shop")
    blog = repository(work / "blog", "git@example.org:acme/blog.git")
    home = Home(tmp_path / "home", installed(), trusted=work)
    for client in (first, second):
        home.wamp_py("connect", client)
    if "codex" in (first, second):
        assert "trust" in home.wamp_py("doctor", status=1)
        home.trust_codex_hooks()

    home.session(first, shop, ERROR, FIX)
    home.session(first, shop, "Rename the checkout button to Pay", "I renamed it.")
    opening, after_recall = map(json.dumps, home.session(second, clone, ASKED, query=ERROR))
    assert "I renamed it." in opening  # where the last session stopped
    assert (opening.count(FIX), after_recall.count(FIX)) == (1, 2)
    assert 'relevance\\":' not in after_recall  # what only a program needs
    assert FIX not in json.dumps(home.session(second, blog, ASKED, query=ERROR))

    for client in (first, second):
        imported = home.wamp_py("import", "--from", client)
        assert "imported 0" in imported and "imported 1" not in imported
    assert home.wamp_py("doctor").count("hooks last ran") == 2
    for client in (first, second):
        home.wamp_py("disconnect", client)
    assert "wamp-memory" not in json.dumps(home.session(second, shop, ASKED))
