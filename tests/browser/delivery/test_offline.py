"""With the host out of reach. It hangs up, since Playwright's offline mode misses workers."""

import pytest
from playwright.sync_api import expect

from tests.browser.panel.driver import WAYS, Interface
from tests.browser.support import HANG_UP, STRICT_CSP, call_tool, wait_for_model, wait_until

NO_STORE = {"Cache-Control": "no-store"}
NOTE_VIOLATIONS = """window.violations = [];
addEventListener("securitypolicyviolation", (event) => violations.push(event.blockedURI));"""
IS_READY = """async (url) => {
  const registration = await navigator.serviceWorker.getRegistration(url);
  return registration?.active?.state === "activated";
}"""

# In Windows' code page and with front matter, so that it takes both chardet and PyYAML.
IMPORT_A_NOTE = r"""() => {
  const note = "---\ntags: [places]\n---\nThe café by the château serves crème brûlée.\n";
  return wampPy.importFile(new File([Uint8Array.from(note, (c) => c.charCodeAt(0))], "note.md"));
}"""


def use(page, host):
    for text in ["Allergic to peanuts", "Prefers a window seat"]:
        assert call_tool(page, "record_lore", text=text)["ok"]
    wait_for_model(page)
    wait_until(page, lambda: page.evaluate(IS_READY, host.base))


def recalls_by_meaning(page):
    found = call_tool(page, "recall_lore", query="which food is unsafe?")
    assert found["ok"] and "degraded" not in found, found
    return found["entries"][0]["text"] == "Allergic to peanuts"


def test_the_codex_page_installs_and_every_view_works_offline(serve, launch):
    host, chromium = serve(headers=NO_STORE), launch()
    chromium.context.add_init_script(NOTE_VIOLATIONS)
    page = chromium.open(host.base)
    wait_until(page, lambda: any("import-libraries" in path for path, _ in host.requests))
    use(page, host)
    assert page.evaluate("window.violations") == []
    session = chromium.context.new_cdp_session(page)
    assert session.send("Page.getAppManifest")["manifest"]["name"] == "Memory"
    assert session.send("Page.getInstallabilityErrors")["installabilityErrors"] == []

    host.faults = {"/": HANG_UP}
    chromium.restart()
    page = chromium.open(host.base + "?from=home-screen")
    expect(Interface(page).cards.first).to_be_visible()
    assert recalls_by_meaning(page)
    for view in WAYS:
        Interface(page).go(view)
        expect(page.locator(f".view.open > wamp-{view}-view")).to_be_visible()
        expect(page.get_by_text("did not load")).to_have_count(0)
    assert page.evaluate(IMPORT_A_NOTE)["imported"] == 1
    assert call_tool(page, "recall_lore", query="café")["entries"][0]["tags"] == ["places"]
    assert chromium.errors == []


def test_a_sites_memory_and_its_unopened_panel_work_offline(serve, launch):
    host, chromium = serve(headers=NO_STORE), launch()
    url = host.page()
    page = chromium.open(url)
    use(page, host)
    host.faults = {"/": HANG_UP}
    Interface(page).open_panel().expect_cards("Prefers a window seat", "Allergic to peanuts")

    # Keeping its own page and the tag is the site's part.
    host.faults = {"/assets/": HANG_UP, "wamp-py.json": HANG_UP}
    chromium.restart()
    assert recalls_by_meaning(chromium.open(url))
    assert recalls_by_meaning(chromium.open(url, shared=False))

    host.headers["Content-Security-Policy"] = f"{STRICT_CSP} blob:"
    page = chromium.open(url)
    Interface(page).open_panel().expect_cards("Prefers a window seat", "Allergic to peanuts")
    assert chromium.errors == []


@pytest.mark.parametrize(("name", "csp"), [("agent-memory", STRICT_CSP), ("recall", None)])
def test_the_codex_page_at_its_folders_url_without_the_slash(serve, site, chromium, name, csp):
    host = serve(csp=csp)
    for file in filter(lambda path: path.is_file(), site.rglob("*")):
        host.add(f"/{name}/{file.relative_to(site).as_posix()}", file.read_bytes())
    url = host.add(f"/{name}", host.files[f"/{name}/index.html"])
    page = chromium.open(f"{url}?a=b")
    expect(Interface(page).button("Try the sample")).to_be_visible()
    assert page.url.startswith(f"{url}/?a=b")
    expect(page.locator("body")).to_have_css("margin", "0px")
