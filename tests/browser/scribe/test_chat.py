import socket
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.browser.scribe.chat import Chat, kept_on_device
from tests.browser.support import STRICT_CSP, axe_violations, wait_for_model, wait_until
from tests.scribe.scripted import (
    MODEL,
    Held,
    Reply,
    ScriptedEndpoint,
    Streamed,
    call,
    calls,
    delta,
    refuses,
    says,
    tool_results,
)

BETRAYAL = "The innkeeper sold our route to the bandits"
KEY = "sk-0123456789"


@pytest.fixture(scope="module")
def shared_host(module_serve):
    return module_serve(csp=f"{STRICT_CSP}; connect-src 'self' http://127.0.0.1:*")


@pytest.fixture
def endpoint():
    with closing(ScriptedEndpoint()) as scripted:
        yield scripted


@pytest.fixture
def chat(chromium, shared_host, endpoint, request):
    """In a space of this test's own, on the module's engine."""
    page = chromium.open(shared_host.page(space=request.node.name[:50]))
    yield Chat(page).set_up(endpoint)
    page.evaluate("() => localStorage.clear()")  # Else the next test opens a space picked here.


def until_asked(chat, held):
    wait_until(chat.page, held.asked.is_set)


def test_it_shows_its_calls_runs_them_through_webmcp_and_links_its_answer(chat, endpoint):
    entry = chat.record(BETRAYAL)
    invoked = []
    session = chat.page.context.new_cdp_session(chat.page)
    session.on("WebMCP.toolInvoked", lambda event: invoked.append(event["toolName"]))
    session.send("WebMCP.enable")
    endpoint.will(
        calls(call("recall_lore", query="innkeeper"), call("record_lore", text="Avoid the inn")),
        says(f"It was **the innkeeper** [1](entry:{entry['id']})."),
    )
    chat.say("Who betrayed us?")

    expect(chat.log.locator("strong")).to_have_text("the innkeeper")
    expect(chat.log.locator("summary")).to_contain_text(["recall_lore", "record_lore"])
    assert invoked == ["recall_lore", "record_lore"]
    assert tool_results(endpoint.bodies[1])[1]["entry"]["author"] == "scribe"
    assert axe_violations(chat.page) == []
    chat.log.get_by_role("link", name="Show entry 1").press("Enter")
    expect(chat.page.locator("wamp-entry-view")).to_contain_text(BETRAYAL)
    chat.go("codex")
    chat.expect_cards("Avoid the inn", BETRAYAL)


def test_a_reply_is_markdown_that_runs_and_loads_nothing(chat, endpoint, shared_host):
    reply = f"""<img src="{shared_host.origin}/leak-1" onerror="window.ran = 1">

![a map]({shared_host.origin}/leak-2) <b>bold</b> [run](javascript:alert(1))
[read](https://docs.example/page) [unseen](entry:123) R&amp;D

1. `a < b`

| Who |
| --- |
| Mira |"""
    endpoint.will(says(reply))
    chat.say("<i>Hello</i>")

    for text in ("<i>Hello</i>", "<img src=", "<b>bold</b>", "image not loaded: a map", "R&D"):
        chat.shows(text)
    expect(chat.log.get_by_role("listitem")).to_have_text("a < b")
    expect(chat.log.get_by_role("cell")).to_have_text("Mira")
    expect(chat.log.get_by_role("link")).to_have_text(["read"])
    expect(chat.log.locator("img, b, i, button")).to_have_count(0)
    assert not [path for path, _ in shared_host.requests if "leak" in path]


def test_it_asks_before_forgetting_and_takes_an_answer_by_keyboard(chat, endpoint):
    entry = chat.record(BETRAYAL)
    for answer in ("Kept it.", "Forgot it."):
        endpoint.will(calls(call("forget_lore", id=entry["id"])), says(answer))
    question = chat.log.get_by_role("group", name="Forget this entry?")

    chat.say("Forget the innkeeper")
    expect(question).to_contain_text(BETRAYAL)
    assert axe_violations(chat.page) == []
    chat.page.keyboard.press("Shift+Tab")
    chat.page.keyboard.press("Enter")
    chat.shows("Kept it.")
    assert BETRAYAL in chat.stored()

    chat.say("I mean it")
    chat.click("Forget", question)
    chat.shows("Forgot it.")
    assert chat.stored() == {}


def test_streaming_stop_a_rate_limit_and_trying_again(chat, endpoint):
    held = Held()
    endpoint.will(Streamed([delta(content="So far"), held, delta(content="Too late")]))
    chat.say("Hello")
    chat.shows("So far")
    chat.click("Stop")
    chat.shows("Stopped.")
    wait_until(chat.page, held.abandoned.is_set)

    endpoint.will(Streamed([delta(content="Half")]))
    chat.say("Go on")
    chat.shows("was lost")

    endpoint.will(refuses(429, "Wait", {"Retry-After": "60"}))
    chat.say("Are you there?")
    chat.shows("Trying again in 60 s")
    chat.click("Stop")

    endpoint.will(refuses(429, "Wait", {"Retry-After": "0"}), refuses(500, "Oops"))
    chat.say("Hello again")
    chat.shows("HTTP 500")
    endpoint.will(says("Here now."))
    chat.click("Try again")
    chat.shows("Here now.")
    expect(chat.log).not_to_contain_text("Too late")


@pytest.mark.parametrize("worker_dies", [False, True])
def test_a_turn_survives_navigation(chat, endpoint, chromium, worker_dies):
    chat.set_up(endpoint, KEY)
    held = Held(calls(call("record_lore", text=BETRAYAL)))
    endpoint.will(held, *[held.reply] * worker_dies, says("Noted."))
    chat.say("Note the betrayal")
    until_asked(chat, held)
    chat.page.reload()
    if worker_dies:
        chromium.kill_shared_workers()
    held.release()
    chat.open()
    chat.shows("Noted.")
    assert list(chat.stored()) == [BETRAYAL]
    assert endpoint.headers[-1]["authorization"] == f"Bearer {KEY}"


def test_a_draft_stays_with_its_space_and_clearing_asks_first(chat, endpoint):
    home = chat.space_picker.input_value()
    chat.record(BETRAYAL)
    chat.box.fill("Half a thought")
    chat.page.reload()
    chat.open()
    expect(chat.box).to_have_value("Half a thought")
    chat.create_space("Drafts")
    expect(chat.box).to_have_value("")
    chat.space_picker.select_option(home)
    expect(chat.box).to_have_value("Half a thought")

    endpoint.will(says("Go on."))
    chat.box.press("Enter")
    chat.shows("Go on.")
    expect(chat.box).to_have_value("")
    chat.click("Clear chat")
    chat.click("Cancel", chat.question)
    chat.shows("Go on.")
    chat.click("Clear chat")
    chat.click("Clear", chat.question)
    chat.shows("Talk to your memory")


def test_a_turn_stays_with_its_space(chat, endpoint):
    home = chat.space_picker.input_value()
    held = Held(calls(call("record_lore", text=BETRAYAL)))
    endpoint.will(held, says("Noted."))
    chat.say("Note the betrayal")
    until_asked(chat, held)
    chat.create_space("Elsewhere")
    chat.shows("Talk to your memory")
    held.release()
    wait_until(chat.page, lambda: len(endpoint.bodies) == 2)
    assert chat.stored() == {}
    chat.space_picker.select_option(home)
    chat.shows("Noted.")
    assert list(chat.stored()) == [BETRAYAL]


def test_the_key_is_kept_past_the_visit_only_if_asked(chat, endpoint, chromium):
    chat.set_up(endpoint, KEY)
    assert KEY not in kept_on_device(chat.page)
    later = Chat(chromium.open(chat.page.url))
    later.click("Enter the key")
    later.page.keyboard.type(KEY)
    later.page.get_by_label("Remember the key").check()
    later.click("Save")
    expect(later.box).to_be_visible()
    assert KEY in kept_on_device(chat.page)

    endpoint.will(says("Welcome back."))
    Chat(chromium.open(chat.page.url)).say("Hello")
    chat.shows("Welcome back.")
    assert endpoint.headers[0]["authorization"] == f"Bearer {KEY}"
    assert KEY not in chat.page.evaluate("async () => (await wampPy.exportFile()).text()")


def test_erasing_an_entry_takes_it_out_of_the_chat(chat, endpoint):
    chat.record("The vault opens to zanzibar")
    endpoint.will(calls(call("recall_lore", query="vault")), says("Say zanzibar."))
    chat.say("How do I get in?")
    chat.shows("Say zanzibar.")
    chat.go("codex")
    chat.click("Forget", chat.card("zanzibar"))
    chat.go("scribe")
    chat.shows("later erased")
    assert "zanzibar" not in kept_on_device(chat.page)


def test_with_no_endpoint_it_searches_remembers_corrects_and_forgets(chat):
    chat.click("Chat settings")
    chat.click("Remove")
    for text in ("Rope costs two crowns", BETRAYAL, "It rained all week"):
        chat.record(text)
    wait_for_model(chat.page)
    chat.say("who betrayed us?")
    expect(chat.log.get_by_role("listitem").first).to_contain_text(BETRAYAL)
    chat.say("What is the capital of Mongolia?")
    expect(chat.log.locator(".turn").nth(1)).to_contain_text("I have nothing")
    chat.say("What does rope cost?")
    weaker = chat.log.locator(".turn").nth(2).get_by_role("list", name="Weaker matches")
    expect(weaker.get_by_role("listitem")).to_have_count(2)

    chat.say("I live in Oslo")
    chat.shows("Saved")
    chat.say("I live in Bern")
    chat.click("Replace “I live in Oslo”")
    chat.shows("Replaced: I live in Oslo")
    chat.say("The well is dry")
    chat.shows("Not saved")
    assert axe_violations(chat.page) == []
    chat.click("Save this")
    expect(chat.log.locator(".turn").last).to_contain_text("Saved")
    chat.say("Forget where I live")
    question = chat.log.get_by_role("group", name="Forget this entry?")
    expect(question.locator("blockquote")).to_have_text(["I live in Bern", "I live in Oslo"])
    assert axe_violations(chat.page) == []
    chat.click("Forget", question)
    chat.shows("Forgotten.")
    chat.shows("Current again: I live in Oslo")
    assert "I live in Bern" not in chat.stored()


def test_the_person_is_told_of_a_sites_endpoint_first(chromium, shared_host, endpoint):
    offer = {"endpoint": endpoint.url, "chat-model": "small", "store": "offered"}
    chat = Chat(chromium.open(shared_host.page(**offer)))
    host = endpoint.url.split("/")[2]
    expect(chat.scribe).to_contain_text(f"will go to this site's model at {host}")
    chat.click("Don't use it")
    expect(chat.scribe).to_contain_text("only plain requests")
    chat.say("Remember that this stays here")
    chat.shows("Saved")
    assert endpoint.bodies == []

    chat.click("Use this site's")
    expect(chat.scribe).to_contain_text("will go to")
    endpoint.will(says("Hello from the site."))
    chat.say("Hello")
    chat.shows("Hello from the site.")
    assert [body["model"] for body in endpoint.bodies] == ["small"]


def test_the_connection_test_names_the_fault(chat, endpoint):
    def verdict_is(words):
        chat.click("Test connection")
        expect(chat.scribe.locator(".notice")).to_contain_text(words)

    chat.click("Chat settings")
    expect(chat.scribe).to_contain_text("What leaves the page")
    endpoint.will(
        says("OK"),
        refuses(401, "Who are you?"),
        refuses(404, "The model does not exist"),
        refuses(429, "Wait", {"Retry-After": "20"}),
        Reply("", 307, {"Location": "/v1/chat/completions"}),
        Held(says("Late")),
    )
    for words in ("Connected", "API key", f"It offers: {MODEL}", "in 20 seconds", "a redirect"):
        verdict_is(words)
    assert axe_violations(chat.page) == []
    chat.scribe.get_by_label("Timeout").fill("1")
    verdict_is("timed out")
    chat.scribe.get_by_label("Timeout").fill("60")
    with closing(ScriptedEndpoint()) as unfriendly, socket.socket() as not_listening:
        unfriendly.cors = False
        chat.scribe.get_by_label("Endpoint URL").fill(unfriendly.url)
        verdict_is("CORS")
        not_listening.bind(("127.0.0.1", 0))
        port = not_listening.getsockname()[1]
        chat.scribe.get_by_label("Endpoint URL").fill(f"http://127.0.0.1:{port}/v1")
        verdict_is("cannot be reached")

    chat.scribe.get_by_label("Provider").select_option("Ollama")
    expect(chat.scribe.get_by_label("Endpoint URL")).to_have_value("http://localhost:11434/v1")


def test_the_connection_test_names_a_strict_policy(chromium, host, endpoint):
    chat = Chat(chromium.open(host.page()))
    chat.fill_in(endpoint.url)
    chat.click("Test connection")
    origin = endpoint.url.removesuffix("/v1")
    expect(chat.scribe.get_by_role("alert")).to_contain_text(f"adding {origin} to connect-src")


def test_a_public_site_asks_for_access_to_a_local_server(launch, serve, endpoint):
    site = serve(csp=None)
    chromium = launch(args=[f"--ip-address-space-overrides=127.0.0.1:{site.port}=public"])
    chat = Chat(chromium.open(site.page()))
    session = chromium.context.new_cdp_session(chat.page)

    def answer(setting):
        permission = {"permission": {"name": "loopback-network"}, "origin": site.origin}
        session.send("Browser.setPermission", permission | {"setting": setting})

    chat.fill_in(endpoint.url)
    answer("denied")
    chat.click("Test connection")
    expect(chat.scribe.get_by_role("alert")).to_contain_text("denies this site access")

    # A test cannot press the browser's own Allow. It grants when the page's request would ask.
    answer("prompt")
    chat.page.route("**/v1/models", lambda route: (answer("granted"), route.continue_()))
    endpoint.will(says("Reached."))
    chat.click("Save")
    chat.say("Hello")
    chat.shows("Reached.")
