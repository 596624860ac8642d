"""Browsers, the extension and a native store, through rclone's WebDAV and S3 servers."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.browser.panel.driver import Interface
from tests.browser.support import STRICT_CSP, all_texts, axe_violations, call_tool, wait_until
from tests.browser.sync.cors_rule import serving
from tests.sync.commands import Computer
from tests.sync.rclone import PASSWORD, USER
from wamp_py.native.cli import main
from wamp_py.sync.link import Link, Target

OPEN_CSP = f"{STRICT_CSP}; connect-src 'self' http://127.0.0.1:*"


def sync(page):
    result = page.evaluate("wampPy.sync()")
    assert result["ok"], result
    return result


def join(page, link):
    return page.evaluate("(link) => wampPy.joinSync(link)", link)


def field(ui, name):
    return ui.page.get_by_label(name, exact=True)


def headline(ui, text):
    return ui.page.get_by_role("heading", name=text, exact=True)


def test_two_profiles_set_up_join_settle_a_conflict_and_erase_all(serve, launch, tmp_path):
    host = serve(csp=OPEN_CSP)
    with serving("webdav", tmp_path, host.origin) as server:
        first = Interface(launch().open(host.page(model="off"))).open_panel()
        first.add("Tea at four")
        first.go("sync")
        expect(first.text("could then read, change and erase this memory")).to_be_visible()
        field(first, "Address").fill(f"http://{server.host}/memory")
        field(first, "User name").fill(USER)
        field(first, "Password").fill(PASSWORD)
        first.click("Test")
        expect(first.text("The storage works")).to_be_visible()
        assert axe_violations(first.page) == []
        first.double_click(first.button("Start syncing"))
        expect(headline(first, "In sync")).to_be_visible()
        expect(first.page.get_by_role("img", name="QR code of the link")).to_be_visible()
        link = field(first, "Sync link").input_value()
        with first.page.expect_download() as download:
            first.click("Save recovery code")
        assert link in download.value.path().read_text()
        assert axe_violations(first.page) == []

        second = Interface(launch().open(link))
        expect(second.text(f"stored, encrypted, at {server.host}")).to_be_visible()
        expect(second.text("0 entries from this device will be sent")).to_be_visible()
        assert second.page.url == f"{host.base}#sync"
        assert all_texts(second.page) == []
        second.click("Join")
        expect(headline(second, "In sync")).to_be_visible()
        second.click("Rename")
        second.page.keyboard.type("Phone\n")
        expect(second.text("Phone")).to_be_visible()
        sync(second.page)
        (entry,) = second.tool("recall_lore", query="tea")["entries"]

        first.click("Pause")
        expect(headline(first, "Paused")).to_be_visible()
        assert "paused" in first.page.evaluate("wampPy.sync()")["error"]["message"]
        for ui, text in ((first, "Tea at five"), (second, "Tea at six")):
            (own,) = ui.tool("list_lore")["entries"]
            ui.tool("revise_lore", id=entry["id"], text=text, expected_version=own["version"])
        sync(second.page)
        first.click("Resume")
        wait_until(second.page, lambda: sync(second.page)["received"])
        second.page.goto(f"{host.base}#entry/{entry['id']}")
        conflict = second.page.get_by_role("region", name="Edited in two places")
        expect(conflict).to_contain_text(re.compile("on Phone.*on Chrome on Linux", re.S))

        first.go("privacy")
        expect(first.text("This memory is synced")).to_be_visible()
        first.click("Erase everything")
        field(first, "On all devices").check()
        first.click("Erase everything", first.question)
        wait_until(first.page, lambda: not list(server.files.glob("*/1-*")))
        sync(second.page)
        assert all_texts(second.page) == all_texts(first.page) == []
        first.go("sync")
        expect(first.text("This device left sync when it erased")).to_be_visible()

    second.tool("record_lore", text="Written while the storage is down")
    second.go("privacy")
    second.click("Erase everything")
    field(second, "On this device only").check()
    second.click("Erase everything", second.question)
    expect(second.question).to_contain_text("1 change could not be sent")
    assert len(all_texts(second.page)) == 1
    second.click("Erase anyway")
    wait_until(second.page, lambda: all_texts(second.page) == [])


def test_the_extension_a_site_and_a_computer_converge_through_s3(serve, launch, tmp_path):
    host = serve(csp=OPEN_CSP)
    main(["build", str(extension := tmp_path / "extension"), "--extension"])
    context = launch(
        args=[f"--disable-extensions-except={extension}", f"--load-extension={extension}"],
        ignore_default_args=["--disable-extensions"],
    ).context
    worker = next(iter(context.service_workers), None) or context.wait_for_event("serviceworker")
    with serving("s3", tmp_path, host.origin) as server:
        computer = Computer(tmp_path / "memory.db", WAMP_PY_SYNC_PASSWORD=PASSWORD)
        computer.record("From the computer", "A secret")
        link = computer.sync("start", server.target.address)[-1]

        browser = launch()
        page = browser.open(host.page(model="off"), shared=False)
        call_tool(page, "record_lore", text="From the site")
        assert join(page, link) == {"ok": True, "sent": 1, "received": 2}
        assert join(page, link) == {"ok": True, "sent": 0, "received": 0}
        site = Interface(page).open_panel()
        site.go("privacy")
        expect(site.text("This site's code joined this memory")).to_be_visible()

        codex = Interface(context.new_page())
        codex.page.goto(worker.url.replace("background.js", "index.html"))
        codex.add("From the extension")
        codex.go("sync")
        field(codex, "Link or recovery code").fill(link)
        codex.click("Continue")
        expect(codex.text("1 entry from this device will be sent")).to_be_visible()
        codex.click("Join")
        expect(headline(codex, "In sync")).to_be_visible()

        computer.erase("A secret")
        computer.sync()
        codex.click("Sync now")
        codex.go("codex")
        everything = ["From the computer", "From the extension", "From the site"]
        codex.expect_cards("From the extension", "From the site", "From the computer")
        sync(page)
        assert computer.texts() == sorted(all_texts(page)) == everything

        call_tool(page, "record_lore", text="Just before the logout")
        everything.append("Just before the logout")
        assert page.evaluate("wampPy.erase()") == {"unsent": 0}
        assert "not linked" in page.evaluate("wampPy.sync()")["error"]["message"]
        assert join(page, link)["ok"]
        assert sorted(all_texts(page)) == everything
        assert browser.errors == []


@pytest.mark.parametrize(("kind", "advice"), [("webdav", "PROPFIND"), ("s3", "AllowedOrigins")])
def test_what_a_browser_cannot_reach_is_named(kind, advice, module_serve, chromium, tmp_path):
    def refusal(page, target):
        result = join(page, Link.new(target).text())
        assert not result["ok"]
        return result["error"]["message"]

    host = module_serve(csp=OPEN_CSP if kind == "s3" else STRICT_CSP)
    page = chromium.open(host.page(model="off"))
    with serving(kind, tmp_path) as server:
        if kind == "webdav":
            assert "connect-src" in refusal(page, server.target)
            host = module_serve(csp=OPEN_CSP)
            page = chromium.open(host.page(model="off"))
        assert re.search(f"{host.origin} \\(CORS\\).*{advice}", refusal(page, server.target))
    assert "No reply came" in refusal(page, server.target)
    with serving(kind, tmp_path, host.origin) as server:
        assert "refused the credentials" in refusal(page, replace(server.target, password="no"))
        assert "holds nothing" in refusal(page, server.target)
    assert "cannot open" in refusal(page, Target("/home/someone/Dropbox"))
    assert "not a sync link" in join(page, None)["error"]["message"]


def test_a_plain_http_page_says_that_it_cannot_encrypt(host, launch):
    browser = launch(args=["--host-resolver-rules=MAP plain.test 127.0.0.1"])
    page = browser.open(host.page(model="off").replace("127.0.0.1", "plain.test"))
    link = Link.new(Target(f"webdav://127.0.0.1:{host.port}/")).text()
    assert "plain HTTP" in join(page, link)["error"]["message"]


def test_the_panel_takes_a_new_s3_key_with_its_id_to_join_and_later(serve, launch, tmp_path):
    host = serve(csp=OPEN_CSP)
    with serving("s3", tmp_path, host.origin) as server:
        computer = Computer(tmp_path / "memory.db", WAMP_PY_SYNC_PASSWORD=PASSWORD)
        ui = Interface(launch().open(host.page(model="off")))
        link = Link.parse(computer.sync("start", server.target.address)[-1])
        outdated = replace(link, target=link.target.with_password("withdrawn", "old-key"))
        ui.open_panel().go("sync")
        field(ui, "Link or recovery code").fill(outdated.text())
        ui.click("Continue")
        ui.click("Join")
        ui.click("Use a new password")
        field(ui, "Access key ID").fill(USER)
        field(ui, "New password").fill(PASSWORD)
        ui.click("Join", ui.question)
        expect(headline(ui, "In sync")).to_be_visible()

        ui.click("Update password")
        field(ui, "Access key ID").fill("another")
        field(ui, "New password").fill(PASSWORD)
        ui.click("Update", ui.question)
        expect(ui.text("refused the credentials")).to_be_visible()
        field(ui, "Access key ID").fill(USER)
        ui.click("Update", ui.question)
        expect(ui.question).to_be_hidden()
        sync(ui.page)

        expect(ui.text("A browser has one link")).to_be_visible()
        ui.click("Remove")
        ui.click("Remove", ui.question)
        expect(ui.button("Remove")).to_have_count(0)
        ui.click("Shut out a lost device")
        ui.click("Make a new key")
        expect(ui.text("The old link and its recovery code no longer work")).to_be_visible()
        assert "retired" in computer.attempt().stderr
        computer.sync("join", input=field(ui, "Sync link").input_value())


def test_the_dialogs_say_what_erasing_does_once_the_link_is_retired(serve, launch, tmp_path):
    host = serve(csp=OPEN_CSP)
    with serving("webdav", tmp_path, host.origin) as server:
        computer = Computer(tmp_path / "memory.db", WAMP_PY_SYNC_PASSWORD=PASSWORD)
        computer.record("Old")
        ui = Interface(launch().open(host.page(model="off"))).open_panel()
        address = f"webdav://{USER}@{server.host}/memory"
        assert join(ui.page, computer.sync("start", address)[-1])["ok"]
        link = computer.sync("new-key")[-1]
        assert "retired" in ui.page.evaluate("wampPy.sync()")["error"]["message"]

        ui.go("privacy")
        ui.click("Erase everything")
        expect(ui.question).to_contain_text("link no longer works")
        field(ui, "On all devices").check()
        ui.click("Erase everything", ui.question)
        wait_until(ui.page, lambda: all_texts(ui.page) == [])
        ui.go("sync")
        field(ui, "Link or recovery code").fill(link)
        ui.click("Continue")
        expect(ui.text("Joining erases the memory")).to_be_visible()
        ui.click("Join and erase")
        expect(ui.text("This device left sync when it erased")).to_be_visible()
        computer.sync()
        assert computer.texts() == []
