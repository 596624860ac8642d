"""Calling WAMP from a page, and answering its dialogs as a person does."""

import json

APP = {"appName": "Trip planner", "appId": "trips"}
READ = {**APP, "requestedCapabilities": {"read": True}}


def wamp(page, method, *arguments):
    """What `window.agentMemory[method]` resolves to."""
    return page.evaluate("([method, args]) => agentMemory[method](...args)", [method, arguments])


def begin(page, expression):
    """Starts something that will wait on the person, and returns a function that awaits it."""
    page.evaluate(f"() => {{ window.begun = {expression}; }}")
    return lambda: page.evaluate("begun")


def begin_request(page, app=APP):
    return begin(page, f"agentMemory.requestPermission({json.dumps(app)})")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def answer(page, name, app=APP):
    """Requests permission, and presses "Allow" or "Deny" in the page's own dialog."""
    outcome = begin_request(page, app)
    press(page, name)
    return outcome()


def texts(result):
    assert result["success"], result
    return [memory["text"] for memory in result["data"]["memories"]]


def record_events(page, *names):
    """A function that gives the `[type, detail]` of each of these events so far."""
    page.evaluate(
        """(names) => {
          window.heard = [];
          for (const name of names) addEventListener(name, (e) => heard.push([e.type, e.detail]));
        }""",
        names,
    )
    return lambda: page.evaluate("heard")
