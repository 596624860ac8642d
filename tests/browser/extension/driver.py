"""The extension as a person meets it on a site: its toolbar window, its button and its frames."""

import hashlib
import json

from playwright.sync_api import expect

from tests.browser.support import wait_until

CHATS, BROWSING = "wamp-py-chats", "wamp-py-browsing"
OFFER = "Offer my memory as I write"
MESSAGES = "Remember what I write here"
PAGES = "Remember the pages I read here"


def allow_ahead(profile, folder):
    """What the person allows in the browser's own windows, which no automation can press.

    That is private windows, and bookmarks, for which the extension must still ask.
    """
    digits = hashlib.sha256(str(folder.resolve()).encode()).hexdigest()[:32]
    extension_id = digits.translate(str.maketrans("0123456789abcdef", "abcdefghijklmnop"))
    allowed = {"incognito": True, "runtime_granted_permissions": {"api": ["bookmarks"]}}
    (profile / "Default").mkdir()
    preferences = {"extensions": {"settings": {extension_id: allowed}}}
    (profile / "Default" / "Preferences").write_text(json.dumps(preferences))


class Extension:
    def __init__(self, chromium):
        self.chromium, context = chromium, chromium.context
        self.worker = next(iter(context.service_workers), None) or context.wait_for_event(
            "serviceworker"
        )
        self.url = self.worker.url.removesuffix("background.js")

    def tab_of(self, page):
        page.bring_to_front()
        return self.worker.evaluate(
            "async () => (await chrome.tabs.query({ active: true, lastFocusedWindow: true }))[0]"
        )

    def toolbar(self, page):
        """The toolbar button's window, as a tab behind: Playwright cannot reach the real one."""
        options = {"url": "popup.html", "active": False, "windowId": self.tab_of(page)["windowId"]}
        with self.chromium.context.expect_page() as opened:
            self.worker.evaluate("(options) => chrome.tabs.create(options)", options)
        expect(opened.value.get_by_role("heading")).to_be_visible()
        return opened.value

    def switch(self, page, *labels, on=True):
        window = self.toolbar(page)
        for label in labels:
            window.get_by_role("checkbox", name=label).set_checked(on)
        expect(window.get_by_text("Saving…")).to_be_hidden()
        window.close()

    def badge(self, page):
        tab = {"tabId": self.tab_of(page)["id"]}
        return self.worker.evaluate("(tab) => chrome.action.getBadgeText(tab)", tab)

    def wait_for_badge(self, page, text):
        wait_until(page, lambda: self.badge(page) == text)

    def request(self, method, params=None, space="default"):
        """Of an engine that is running."""
        message = {"to": "offscreen", "method": method, "params": params or {}}
        message["options"] = {"space": space}
        reply = self.worker.evaluate("(message) => chrome.runtime.sendMessage(message)", message)
        assert "result" in reply, reply
        return reply["result"]

    def tool(self, name, space="default", **arguments):
        return self.request("tools.call", {"name": name, "arguments": arguments}, space)

    def messages(self, origin):
        """What is kept from a site, by each conversation's address."""
        listed = self.request("conversations.show", space=CHATS)
        kept = {
            each["source"].removeprefix(origin): [
                turn["text"]
                for turn in self.request("conversations.read", {"id": each["id"]}, CHATS)["turns"]
            ]
            for each in listed["conversations"]
            if each["source"].startswith(f"{origin}/")
        }
        # A message may have moved to its conversation's new address between those requests.
        is_settled = listed == self.request("conversations.show", space=CHATS)
        return kept if is_settled else self.messages(origin)

    def said(self, page, origin, last):
        """All of a site's messages, once the `last` has been kept."""

        def texts():
            return [text for texts in self.messages(origin).values() for text in texts]

        wait_until(page, lambda: last in texts())
        return texts()


def frames(page, name):
    return [frame for frame in page.frames if f"/{name}.html" in frame.url]


def frame_of(page, name):
    return wait_until(page, lambda: frames(page, name))[-1]


def button_of(page):
    """Its middle, if it is shown. Only the accessibility tree sees into a closed shadow root."""
    session = page.context.new_cdp_session(page)
    for node in session.send("Accessibility.getFullAXTree")["nodes"]:
        role, name = (node.get(each, {}).get("value") for each in ("role", "name"))
        if (role, name) == ("button", "Add from my memory"):
            box = session.send("DOM.getBoxModel", {"backendNodeId": node["backendDOMNodeId"]})
            left, top, _, _, right, bottom, _, _ = box["model"]["border"]
            return (left + right) / 2, (top + bottom) / 2
    return None


def compose(page, *steps):
    """Types through an input method, and confirms the last step with Enter."""
    session = page.context.new_cdp_session(page)
    key = {"key": "Process", "windowsVirtualKeyCode": 229}
    for text in steps:
        session.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", **key})
        caret = {"selectionStart": len(text), "selectionEnd": len(text)}
        session.send("Input.imeSetComposition", {"text": text, **caret})
    session.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", **key, "key": "Enter"})
    session.send("Input.insertText", {"text": steps[-1]})
