"""The examples, built with their own tools and used as a visitor would."""

import re
import shutil
import subprocess
import sys

from playwright.sync_api import expect

from tests.browser.panel.driver import Interface
from tests.browser.support import Agent, wait_for_model
from tests.browser.support.wamp import press
from tests.manual import sample
from wamp_py.builder.downloads import MICROPIP

# The theme would fetch highlight.js from a CDN.
OFFLINE_THEME = "theme:\n  name: mkdocs\n  highlightjs: false\n"


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def build_handbook(folder, settings):
    with (folder / "mkdocs.yml").open("a") as config:
        config.write(settings)
    run(folder, sys.executable, "-m", "mkdocs", "build", "--strict", "-d", "www/handbook")
    return folder / "www"


def test_getting_started(site, tmp_path, publish, chromium):
    shutil.copytree(site, tmp_path / "agent-memory")
    (tmp_path / "index.html").write_text(sample("docs/getting-started.md", "html"))
    ui = Interface(chromium.open(publish(tmp_path))).open_panel()
    ui.add("Allergic to peanuts")
    ui.add("Prefers a window seat")
    wait_for_model(ui.page)
    ui.search_box.fill("which food is unsafe?")
    expect(ui.cards.first).to_contain_text("Allergic to peanuts")


def test_mkdocs_has_one_memory_across_its_pages(example, publish, chromium):
    home = publish(build_handbook(example("mkdocs"), OFFLINE_THEME)) + "handbook/"
    page = chromium.open(home)
    ui = Interface(page).open_panel()
    note = "Is spelt nice in a pan?"  # The theme has shortcuts on s, p, n and ?.
    ui.composer.press_sequentially(note)
    ui.click("Add entry")
    ui.expect_cards(note)
    assert page.url == home

    page.keyboard.press("Escape")
    page.keyboard.press("n")
    page.wait_for_url(home + "guide/starter/")
    assert Agent(page).call("record_lore", text="Keeps a rye starter")["ok"]

    page.set_viewport_size({"width": 390, "height": 700})
    page.goto(home + "guide/baking/")
    ui.open_panel().expect_cards("Keeps a rye starter", note)


def test_mkdocs_takes_attributes_from_a_template(example, publish, chromium):
    folder = example("mkdocs")
    (folder / "overrides").mkdir()
    (folder / "overrides/main.html").write_text(sample("examples/mkdocs/README.md", "jinja"))
    www = build_handbook(folder, OFFLINE_THEME + "  custom_dir: overrides\n")
    page = chromium.open(publish(www) + "handbook/guide/baking/")
    page.evaluate("() => wampPy.ready()")
    databases = page.evaluate("() => indexedDB.databases()")
    assert [database["name"] for database in databases] == ["wamp-py:handbook"]


def test_vite_builds_from_the_npm_package_and_personalises_its_page(example, publish, chromium):
    folder = example("vite")
    run(folder, "npm", "run", "build", "--", "--base=/trips/", "--outDir=www/trips")
    page = chromium.open(publish(folder / "www") + "trips/")
    expect(page.get_by_text("Say something about yourself")).to_be_visible()
    assert page.evaluate("() => indexedDB.databases()") == []
    answer, known = page.locator("output"), page.locator("#known li")

    page.get_by_label("Something about you").fill("Allergic to peanuts")
    press(page, "Remember")
    press(page, "Allow")
    expect(answer).to_have_text("Remembered.")
    expect(known).to_have_text(["Allergic to peanuts"])
    wait_for_model(page)
    page.get_by_label("A question").fill("which food is unsafe?")
    press(page, "Recall")
    expect(answer).to_have_text("Allergic to peanuts")

    page.reload()
    expect(page.get_by_text("Welcome back")).to_be_visible()
    press(page, "Review what is remembered")
    ui = Interface(page)
    expect(ui.button("Notes")).to_be_visible()
    expect(ui.button("Chat")).to_have_count(0)
    ui.add("Prefers a window seat")
    expect(known).to_have_text(["Prefers a window seat", "Allergic to peanuts"])


def test_a_pyodide_page_installs_the_client(example, publish, chromium):
    folder = example("pyodide")
    version = re.search(r"micropip==(\S+)", sample("examples/pyodide/README.md", "sh"))[1]
    assert MICROPIP.name.startswith(f"micropip-{version}-")
    shutil.copy(MICROPIP.fetch(), folder)
    page = chromium.open(publish(folder))
    press(page, "Allow")
    expect(page.get_by_role("log")).to_contain_text("Remembered: Plots with a logarithmic axis")
