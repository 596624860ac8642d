"""The manual and the examples agree with the repository."""

import json
import re
import subprocess
import sys

import pytest

from scripts.release import npm_version
from tests.manual import FENCED, PAGES, ROOT, read, sample, samples

LINK = re.compile(r"\]\((?!\w+:)([^)\s]+)\)")


def prose(text):
    return FENCED.sub("", text)


def anchors(path):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(path.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def resolves(page, link):
    name, _, anchor = link.partition("#")
    target = (ROOT / page).parent / name if name else ROOT / page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES)
def test_relative_links_resolve(page):
    links = LINK.findall(re.sub(r"`[^`]*`", "", prose(read(page))))
    assert [link for link in links if not resolves(page, link)] == []


def test_no_python_sample_is_left_unrun():
    """A page that gains one needs a test, as these have in tests/codex, native and browser/wamp."""
    with_python = [page for page in PAGES if samples(page, "python")]
    assert with_python == [
        "README.md",
        "docs/chat.md",
        "docs/codex.md",
        "docs/native.md",
        "docs/wamp.md",
    ]


@pytest.mark.parametrize("shown", samples("docs/import-export.md", "console"))
def test_the_dry_run_prints_what_the_manual_says(shown):
    command, expected = shown.splitlines()
    command = command.removeprefix("$ ").replace("wamp-py", f'"{sys.executable}" -m wamp_py')
    assert subprocess.check_output(command, shell=True, cwd=ROOT, text=True).strip() == expected


def test_the_examples_name_the_npm_versions_that_are_tested():
    def dependencies(manifest):
        package = json.loads(manifest.read_text())
        return (package.get("dependencies", {}) | package.get("devDependencies", {})).items()

    named = {pin for path in ROOT.glob("examples/*/package.json") for pin in dependencies(path)}
    named |= set(re.findall(r'"([\w-]+)@([\d.]+)"', read("examples/agent-client/mcp.json")))
    ours = ("wamp-py", f"file:../../dist/wamp-py-{npm_version()}.tgz")
    assert named - dependencies(ROOT / "package.json") == {ours}


def test_getting_started_has_the_tested_agent_configuration():
    assert sample("docs/getting-started.md", "json") == read("examples/agent-client/mcp.json")
