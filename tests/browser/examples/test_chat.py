"""The chat example, against a scripted endpoint."""

from contextlib import closing

from playwright.sync_api import expect

from tests.browser.support import axe_violations
from tests.browser.support.wamp import press
from tests.scribe.scripted import ScriptedEndpoint, says

ALLERGY = "I'm vegetarian and allergic to peanuts"


def send(page, text, reply):
    page.get_by_label("Message").fill(text)
    press(page, "Send")
    expect(page.get_by_role("log")).to_contain_text(reply)


def test_a_returning_visitors_question_carries_their_allergy(example, publish, launch):
    folder, chromium = example("chat"), launch()
    script = (folder / "chat.js").read_text()
    assert len(script.splitlines()) < 40
    with closing(ScriptedEndpoint()) as endpoint:
        (folder / "chat.js").write_text(script.replace("http://localhost:11434/v1", endpoint.url))
        endpoint.will(says("Noted!"), says("Try dal."), says("Or a stew."))
        url = publish(folder)

        page = chromium.open(url)
        send(page, ALLERGY, "Noted!")
        expect(page.get_by_text("This site keeps your conversation")).to_be_visible()
        prompt = page.get_by_role("complementary", name="Memory")
        expect(prompt).to_contain_text("peanuts")
        assert axe_violations(page) == []
        press(page, "OK")
        press(page, "Keep")
        expect(prompt).not_to_contain_text("peanuts")

        chromium.restart()
        page = chromium.open(url)
        send(page, "What shall I cook?", "Try dal.")
        send(page, "What else shall I cook?", "Or a stew.")
        first, second, third = (request["messages"] for request in endpoint.bodies)

    assert first[-1]["content"] == ALLERGY
    system, question = second
    assert "peanuts" in question["content"] and question["content"].endswith("What shall I cook?")
    assert "peanuts" not in system["content"]
    assert third[-1]["content"] == "What else shall I cook?"
    expect(page.get_by_text("This site keeps your conversation")).to_be_hidden()
    assert chromium.errors == []
