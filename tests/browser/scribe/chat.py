"""The scribe as a person meets it."""

from playwright.sync_api import expect

from tests.browser.panel.driver import Interface
from tests.scribe.scripted import MODEL

VAULT = """async () => {
  const done = (request) =>
    new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const database = await done(indexedDB.open("wamp-py:default"));
  const values = await done(database.transaction("vault").objectStore("vault").getAll());
  database.close();
  return JSON.stringify([values, { ...localStorage }]);
}"""


def kept_on_device(page):
    """All that outlives the tab, apart from the codex."""
    return page.evaluate(VAULT)


class Chat(Interface):
    def __init__(self, page):
        super().__init__(page)
        self.scribe = page.locator("wamp-scribe-view")
        self.log = page.get_by_role("log", name="Conversation")
        self.box = page.get_by_role("textbox", name="Your message")
        self.open()

    def open(self):
        self.click("Memory")
        self.go("scribe")
        expect(self.button("Chat settings")).to_be_enabled()

    def fill_in(self, url, key=None):
        self.click("Chat settings")
        self.scribe.get_by_label("Endpoint URL").fill(url)
        self.scribe.get_by_label("Model", exact=True).fill(MODEL)
        if key:
            self.scribe.get_by_label("API key").fill(key)

    def set_up(self, endpoint, key=None):
        self.fill_in(endpoint.url, key)
        self.click("Save")
        expect(self.box).to_be_focused()
        return self

    def say(self, text):
        expect(self.button("Send")).to_be_visible()
        self.box.fill(text)
        self.box.press("Enter")
        expect(self.box).to_have_value("")

    def shows(self, text):
        expect(self.log).to_contain_text(text)
