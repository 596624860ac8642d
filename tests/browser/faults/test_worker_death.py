"""The worker dies, or its tab goes away: every call settles and nothing is done twice."""

from tests.browser.support import all_texts, call_tool, wait_until

# While `window.deaf` is set, replies are lost on their way to the page.
LOSE_REPLIES = """
const { set } = Object.getOwnPropertyDescriptor(MessagePort.prototype, "onmessage");
window.lost = 0;
Object.defineProperty(MessagePort.prototype, "onmessage", {
  set(listener) {
    set.call(this, (event) => (window.deaf && event.data.reply ? window.lost++ : listener(event)));
  },
});"""
COUNTER = {"TableName": "counters", "Key": {"name": {"S": "visits"}}}
TABLE = {
    "TableName": "counters",
    "KeySchema": [{"AttributeName": "name", "KeyType": "HASH"}],
    "AttributeDefinitions": [{"AttributeName": "name", "AttributeType": "S"}],
    "BillingMode": "PAY_PER_REQUEST",
}
START_WRITES = """(count) => {
  window.writes = Promise.all(Array.from({ length: count }, (_, n) =>
    wampPy.callTool("record_lore", { text: `Write ${n} of ${location.pathname}` })));
}"""


def test_writes_whose_replies_died_with_the_worker_are_not_doubled(module_host, chromium):
    head = f'<script src="{module_host.add("/lose.js", LOSE_REPLIES)}"></script>'
    page = chromium.open(module_host.page(head=head + module_host.script_tag(space="death")))
    entry = call_tool(page, "record_lore", text="Once")["entry"]
    page.evaluate("(table) => wampPy.dispatch('CreateTable', table)", TABLE)
    page.evaluate(
        """([id, counter]) => {
          window.deaf = true;
          const add = {
            UpdateExpression: "ADD n :one", ExpressionAttributeValues: { ":one": { N: "1" } },
          };
          window.calls = Promise.all([
            wampPy.callTool("revise_lore", { id, expected_version: 1, append: "twice" }),
            wampPy.callTool("record_lore", { text: "New" }),
            wampPy.dispatch("UpdateItem", { ...counter, ...add }),
          ]);
        }""",
        [entry["id"], COUNTER],
    )
    wait_until(page, lambda: page.evaluate("() => lost") == 3)
    page.evaluate("() => { window.deaf = false }")
    chromium.kill_shared_workers()

    revised, recorded, counted = page.evaluate("() => calls")
    assert revised["entry"]["version"] == 2
    assert "duplicate" not in recorded
    assert counted["status"] == 200
    assert [text.split() for text in all_texts(page)] == [["New"], ["Once", "twice"]]
    stored = page.evaluate("(key) => wampPy.dispatch('GetItem', key)", COUNTER)
    assert stored["body"]["Item"]["n"] == {"N": "1"}


def test_a_frozen_or_closed_tab_holds_nobody_up(module_host, chromium):
    frozen, closed, other = (chromium.open(module_host.page(space="frozen")) for _ in range(3))
    for page in (frozen, closed, other):
        page.evaluate("() => wampPy.ready()")
    debugger = chromium.context.new_cdp_session(frozen)
    debugger.send("Debugger.enable")
    pauses = []
    debugger.on("Debugger.paused", lambda event: pauses.append(event))
    frozen.evaluate(START_WRITES, 10)
    debugger.send("Debugger.pause")
    wait_until(other, lambda: pauses)
    closed.evaluate(START_WRITES, 10)
    closed.close()

    assert call_tool(other, "record_lore", text="Meanwhile")["ok"]
    chromium.kill_shared_workers()
    assert call_tool(other, "record_lore", text="And after the worker died")["ok"]

    debugger.send("Debugger.disable")
    written = {result["entry"]["text"] for result in frozen.evaluate("() => writes")}
    texts = all_texts(frozen)
    assert len(written) == 10
    assert written <= set(texts)
    assert len(texts) == len(set(texts))


def test_a_page_comes_back_from_the_back_forward_cache_in_mid_call(host, launch):
    chromium = launch(ignore_default_args=["--disable-back-forward-cache"])
    page, other = chromium.open(host.page()), chromium.open(host.page())
    page.evaluate("() => wampPy.ready()")
    page.evaluate(START_WRITES, 30)
    page.goto(host.page())
    assert call_tool(other, "record_lore", text="While it was away")["ok"]

    page.go_back(wait_until="commit")
    # `writes` exists only if the very same page was restored.
    assert all(result["ok"] for result in page.evaluate("() => writes"))
    assert len(all_texts(page)) == 31
    assert chromium.errors == []
