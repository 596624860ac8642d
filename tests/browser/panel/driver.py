"""The interface as a person meets it: by roles and names, with real clicks and keys."""

from contextlib import contextmanager

from playwright.sync_api import expect

from tests.browser.support import call_tool

HOLD = """(route) => {
  const { postMessage } = MessagePort.prototype;
  const held = [];
  MessagePort.prototype.postMessage = function (data) {
    if (data.message?.includes(route)) held.push(() => postMessage.call(this, data));
    else postMessage.call(this, data);
  };
  window.release = () => {
    MessagePort.prototype.postMessage = postMessage;
    for (const send of held) send();
  };
}"""

# Each view by its name in `data-views`: its place, and its tab there unless it is the first.
WAYS = {
    "codex": ["Entries"],
    "names": ["Entries", "People and places"],
    "graph": ["Entries", "Graph"],
    "bin": ["Entries", "Bin"],
    "assistants": ["Assistants"],
    "profile": ["Assistants", "Profile"],
    "conversations": ["Assistants", "Conversations"],
    "connect": ["Assistants", "Connect"],
    "review": ["Review"],
    "duplicates": ["Review", "Duplicates"],
    "scribe": ["Chat"],
    "privacy": ["Settings"],
    "transfer": ["Settings", "Import & export"],
    "sync": ["Settings", "Sync"],
    "wire": ["Settings", "Requests"],
}
SPACE_MENU = ("New space", "Rename or delete space", "Try the sample")


class Interface:
    def __init__(self, page):
        self.page = page
        self.cards = page.get_by_role("article")
        self.places = page.get_by_role("navigation", name="Views", exact=True)
        self.tabs = page.get_by_role("navigation", name="More views")
        self.search_box = page.get_by_role("searchbox", name="Search entries")
        self.composer = page.get_by_role("textbox", name="New entry", exact=True)
        self.note_tags = page.get_by_role("textbox", name="Tags for the new entry")
        self.editor = page.get_by_role("textbox", name="Entry text")
        self.space_picker = page.get_by_role("combobox", name="Space", exact=True)
        self.question = page.locator("wamp-dialog").get_by_role("dialog")

    def open_panel(self):
        self.click("Memory")
        expect(self.composer).to_be_visible()
        return self

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=True)

    def control(self, name):
        """The first button or item of a menu with this name."""
        return self.button(name).or_(self.page.get_by_role("menuitem", name=name, exact=True)).first

    def click(self, name, within=None):
        self.button(name, within).click()

    def go(self, view):
        for label, within in zip(WAYS[view], (self.places, self.tabs), strict=False):
            self.click(label, within)
        return self

    def choose(self, name, card=None):
        """From a card's menu, or from that of the spaces."""
        self.click("Manage spaces" if name in SPACE_MENU else "More", card)
        self.page.get_by_role("menuitem", name=name, exact=True).click()

    def filter(self, name):
        """Turns a filter on or off, and folds them away again."""
        self.click("Filters")
        self.click(name, self.page.get_by_role("search"))
        self.click("Filters")

    @contextmanager
    def timers_stopped(self):
        """So that no time passes for the page, however slow this machine is."""
        self.page.clock.install()
        self.page.clock.pause_at(self.page.evaluate("Date.now()") / 1000 + 1)
        try:
            yield
        finally:
            self.page.clock.resume()

    def double_click(self, control):
        """Two clicks on one spot, 400 ms apart: long enough for the first to have acted."""
        # The stopped clock could not cancel the timer that an earlier click has left running.
        expect(self.page.locator("wamp-shield[raised]")).to_have_count(0)
        control.hover()
        box = control.bounding_box()
        spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        with self.timers_stopped():
            self.page.mouse.click(*spot)
            self.page.wait_for_timeout(400)
            self.page.clock.run_for(400)
            self.page.mouse.click(*spot)

    def hold(self, route):
        """Keeps the page's requests for a route waiting, as a busy engine would."""
        self.page.evaluate(HOLD, route)

    def release(self):
        self.page.evaluate("release()")

    def toast(self, text):
        return self.page.locator("wamp-toasts .toast").filter(has_text=text)

    def card(self, text):
        return self.cards.filter(has_text=text)

    def text(self, text):
        return self.page.get_by_text(text).filter(visible=True)

    def add(self, text, tags=""):
        self.composer.fill(text)
        self.note_tags.fill(tags)
        self.click("Add entry")
        expect(self.composer).to_have_value("")

    def create_space(self, name):
        self.choose("New space")
        self.page.keyboard.type(name)
        self.page.keyboard.press("Enter")
        self.expect_space(name)

    def expect_space(self, name):
        expect(self.space_picker.locator("option:checked")).to_have_text(name)

    def expect_cards(self, *texts):
        expect(self.cards).to_have_count(len(texts))
        expect(self.cards).to_contain_text(list(texts))

    def allow_app(self, name):
        """The site asks to read and write, and the person agrees."""
        app = {"appName": name, "appId": "test"}
        self.page.evaluate("(app) => { window.asked = agentMemory.requestPermission(app) }", app)
        self.click("Allow")
        assert self.page.evaluate("window.asked")["granted"]

    def tool(self, name, **arguments):
        """What an agent does meanwhile."""
        result = call_tool(self.page, name, **arguments)
        assert result["ok"], result
        return result

    def record(self, text, **arguments):
        return self.tool("record_lore", text=text, **arguments)["entry"]

    def relate(self, source, kind, target, **arguments):
        ends = {"source_id": source["id"], "target_id": target["id"]}
        self.tool("memory_unified_relate", relation_type=kind, **ends, **arguments)

    def stored(self):
        """The open space as agents see it: each text with its tags."""
        return {entry["text"]: entry["tags"] for entry in self.tool("list_lore")["entries"]}
