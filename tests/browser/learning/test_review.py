import json
from contextlib import closing

from playwright.sync_api import expect

from tests.browser.scribe.chat import Chat, kept_on_device
from tests.browser.support import axe_violations, wait_for_model, wait_until
from tests.scribe.scripted import Held, ScriptedEndpoint, call, calls

CHATS = {
    "Dinner": ["I'm vegetarian, give me a quick dinner", "I am a chef. Try **dal**.", "thanks"],
    "Running": ["I live in Oslo. Where can I run?", "By the river.", "I play the cello in a band"],
    "Moving": ["We just moved to Bern, how do I register?", "At the town hall.", "cool"],
    "Sleep": ["As a nurse, how can I sleep by day?", "Use blinds.", "I have a CSV file"],
}


def import_chats(page, chats):
    """As Claude exports them, a month apart."""
    conversations = [
        {
            "uuid": name,
            "name": name,
            "chat_messages": [
                {
                    "sender": ("human", "assistant")[place % 2],
                    "text": text,
                    "created_at": f"2024-{month:02}-10T12:{place % 60:02}:00Z",
                }
                for place, text in enumerate(texts)
            ],
        }
        for month, (name, texts) in enumerate(chats.items(), 1)
    ]
    script = "(text) => wampPy.importFile(new File([text], 'conversations.json'))"
    assert page.evaluate(script, json.dumps(conversations))["ok"]


def test_from_an_import_to_a_profile(chromium, host):
    page = chromium.open(host.page())
    panel = Chat(page)
    import_chats(page, CHATS)
    panel.go("codex")
    expect(panel.text("12 messages in Conversations")).to_be_visible()
    panel.expect_cards()
    panel.go("review")
    suggestions = page.get_by_role("list", name="Suggestions").get_by_role("listitem")
    expect(suggestions).to_have_count(5)
    assert axe_violations(page) == []

    suggestions.first.press("e")
    wording = page.get_by_role("textbox", name="The fact")
    wording.fill("")
    wording.press("Control+Enter")
    panel.click("Dismiss", page.get_by_role("alert").filter(has_text="The text is empty"))
    expect(page.get_by_role("alert")).to_have_count(0)
    wording.fill("I'm a nurse and a midwife")
    panel.hold("learning.accept")  # The keys go on to the next suggestion without waiting.
    for key in ("Enter", "ArrowDown", "d"):
        page.keyboard.press(key)
    panel.release()
    expect(suggestions).to_have_count(3)
    expect(panel.text("Dismissed: “I play the cello")).to_be_visible()
    panel.click("Accept all")
    expect(panel.text("Nothing to review")).to_be_visible()
    expect(panel.text("Settled elsewhere")).to_have_count(0)
    facts = [
        "We just moved to Bern",
        "I live in Oslo",
        "I'm a nurse and a midwife",
        "I'm vegetarian",
    ]
    assert [fact["text"] for fact in panel.tool("list_lore")["profile"]] == facts

    panel.click("Show profile")
    food = page.get_by_role("region", name="Food")
    expect(food).to_contain_text("I'm vegetarian")
    assert axe_violations(page) == []
    panel.click("Source", food)
    turns = page.locator("wamp-conversations-view").get_by_role("listitem")
    expect(turns).to_contain_text(["quick dinner", "Try dal", "thanks"])
    assert axe_violations(page) == []
    panel.click("Forget conversation")
    panel.click("Forget", page.get_by_role("dialog", name="Forget 3 entries?"))
    expect(panel.text("You erased the source of 1 fact")).to_be_visible()
    panel.click("Review facts")
    panel.click("Forget", page.get_by_role("region", name="Learnt from what you erased"))
    wait_until(page, lambda: len(panel.tool("list_lore")["profile"]) == 3)
    assert "vegetarian" not in kept_on_device(page)


def test_every_guess_waits_in_the_review_with_a_count(chromium, host):
    page = chromium.open(host.page())
    panel = Chat(page)
    panel.tool("record_lore", text="I live in Oslo", when="2020-01-01")
    panel.tool("record_lore", text="My dentist is Dr Lee", when="2020-01-01")
    for text in ("My dentist is Dr Amin", "Feed the hens at dawn", "Feed the hens at dawn!"):
        panel.tool("record_lore", text=text)
    wait_for_model(page)
    import_chats(page, {"Moving": ["I live in Bern now, how do I register?"]})
    panel.go("codex")
    expect(panel.button("Review")).to_have_text("Review 2")
    panel.go("review")
    suggestion = page.get_by_role("listitem", name="I live in Bern now")
    expect(suggestion).to_contain_text("May replace: I live in Oslo")
    assert axe_violations(page) == []
    panel.click("Replace", suggestion)
    panel.click("Replace the earlier", page.get_by_role("region", name="Possible replacements"))
    panel.click("Merge", page.get_by_role("region", name="Likely duplicates"))
    expect(panel.text("Nothing to review")).to_be_visible()
    current = {entry["text"] for entry in panel.tool("list_lore")["entries"]}
    assert {"I live in Bern now", "My dentist is Dr Amin"} <= current
    assert not {"I live in Oslo", "My dentist is Dr Lee", "Feed the hens at dawn"} & current
    expect(panel.button("Review")).to_have_text("Review")


def test_an_edit_outlasts_its_suggestion_and_orphans_are_settled_together(chromium, host):
    page = chromium.open(host.page())
    panel = Chat(page)
    import_chats(page, {"Us": ["I'm vegetarian. I play the cello in a band.", "Good.", "thanks"]})
    panel.go("review")
    page.get_by_role("listitem", name="I'm vegetarian").press("e")
    page.get_by_role("textbox", name="The fact").fill("I'm vegetarian, but I eat fish")

    other = Chat(chromium.open(host.page()))
    other.go("review")
    other.click("Accept all")
    unsaved = page.get_by_role("region", name="Settled elsewhere while you were editing")
    wording = unsaved.get_by_role("textbox")
    expect(wording).to_have_value("I'm vegetarian, but I eat fish")
    wording.fill("")
    wording.press_sequentially("I eat fish")
    assert axe_violations(page) == []
    panel.click("Save as a new entry", unsaved)
    expect(unsaved).to_have_count(0)
    assert len(panel.tool("list_lore")["profile"]) == 3

    other.go("conversations")
    other.click("Us")
    other.click("Forget conversation")
    other.click("Forget", other.page.locator("wamp-dialog"))
    panel.click("Forget all", page.get_by_role("region", name="Learnt from what you erased"))
    panel.click("Forget", page.get_by_role("dialog", name="Forget 2 entries?"))
    expect(panel.text("2 entries forgotten")).to_be_visible()
    profile = panel.tool("list_lore")["profile"]
    assert [fact["text"] for fact in profile] == ["I eat fish"]


def test_the_model_reads_after_a_yes_and_goes_on_after_a_reload(chromium, serve):
    page = chromium.open(serve(csp=None).page())
    with closing(ScriptedEndpoint()) as endpoint:
        panel = Chat(page).set_up(endpoint, key="sk-visit")
        import_chats(page, {"Long": [f"Melding nummer {number}" for number in range(130)]})
        fact = {"text": "Jeg teller meldinger", "sources": ["m1"]}
        held, last = Held(calls(call("suggest_facts", facts=[fact]))), Held()
        endpoint.will(calls(call("suggest_facts", facts=[])), held, last)
        panel.go("review")
        panel.click("Let the model read…")
        expect(panel.question).to_contain_text("65 messages")
        expect(panel.question).to_contain_text(endpoint.url.split("/")[2])
        assert endpoint.bodies == []
        panel.click("Send", panel.question)
        expect(panel.text("read 30 of 65")).to_be_visible()
        wait_until(page, held.asked.is_set)

        page.reload()
        held.release()
        panel.click("Memory")
        panel.go("review")
        expect(panel.text("read 60 of 65")).to_be_visible()
        expect(page.get_by_role("listitem", name=fact["text"])).to_be_visible()
        wait_until(page, last.asked.is_set)
        panel.click("Cancel")
        wait_until(page, last.abandoned.is_set)
        assert len(endpoint.bodies) == 3


def test_a_kept_message_is_shown_as_its_speakers_until_it_is_reworded(chromium, host):
    page = chromium.open(host.page(suggest="off"))
    panel = Chat(page)
    said = {"user": "Which quince is ripe?", "assistant": "A yellow quince."}
    messages = [{"role": role, "content": text} for role, text in said.items()]
    page.evaluate("(messages) => wampPy.observe(messages)", messages)
    panel.go("codex")
    page.get_by_role("searchbox").fill("quince")
    expect(panel.card("Which quince").locator(".meta bdi").first).to_have_text("You")
    expect(panel.card("A yellow").locator(".meta bdi").first).to_have_text("Assistant")

    [asked] = panel.tool("list_lore", tags=["user"])["entries"]
    panel.tool("revise_lore", id=asked["id"], expected_version=1, text="Buy me a quince")
    expect(panel.card("Buy me").locator(".meta bdi").first).to_have_text("Assistant")
