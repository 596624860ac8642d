"""The extension signs in through its own redirect, and its scribe can use what that finds."""

from contextlib import closing

from playwright.sync_api import expect

from tests.browser.panel.driver import Interface
from tests.browser.support import press_to_close
from tests.browser.support.wamp import press
from tests.scribe.scripted import MODEL, ScriptedEndpoint, call, calls, says, tool_results
from wamp_py.builder.extension import build_extension


def test_it_connects_through_its_own_redirect(launch, memcode, tmp_path):
    build_extension(tmp_path)
    chromium = launch(
        args=[f"--load-extension={tmp_path}", *memcode.browser_options],
        ignore_default_args=["--disable-extensions"],
        viewport={"width": 1400, "height": 900},
    )
    memcode.check_mapped_in(chromium)
    memcode.set(results=[{"domain": "profile", "content": "Drinks lapsang"}])
    context = chromium.context
    worker = next(iter(context.service_workers), None) or context.wait_for_event("serviceworker")
    page = chromium.open(worker.url.replace("background.js", "index.html"))

    Interface(page).go("privacy")
    with context.expect_page() as opened:
        press(page, "Connect MemCode")
    press_to_close(opened.value, "Authorize")
    page.get_by_role("switch", name="Enable MemCode recall").check()
    press(page, "Allow")
    [authorization] = memcode.requests("/oauth/authorize")
    assert authorization["query"]["redirect_uri"].endswith(".chromiumapp.org/memcode")

    with closing(ScriptedEndpoint()) as endpoint:
        endpoint.cors = False  # The extension's host permissions stand in for it.
        endpoint.will(calls(call("recall_memcode", query="drinks")), says("Tea."))
        Interface(page).go("scribe").click("Chat settings")
        page.get_by_label("Endpoint URL").fill(endpoint.url)
        page.get_by_label("Model", exact=True).fill(MODEL)
        press(page, "Save")
        page.get_by_label("Your message").fill("What do I drink?")
        press(page, "Send")
        expect(page.get_by_role("log")).to_contain_text("Tea.")
    assert tool_results(endpoint.bodies[1])[0]["results"][0]["content"] == "Drinks lapsang"
