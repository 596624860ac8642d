"""Where the key goes, and what an erase leaves in saved conversations."""

import json

import pytest

from tests.scribe.scripted import MODEL, Held, call, calls, says, tool_results
from tests.support import Refused
from wamp_py.memory.call import Call
from wamp_py.scribe import saved

KEY = "sk-0123456789"
SECRET = "The vault opens to the word zanzibar"


def vault_text(app):
    return json.dumps(app.vault.values).lower()


async def erase(app, entry):
    await app.memory.forget.one(Call(), entry["id"], None)


@pytest.mark.parametrize("remember", [False, True])
async def test_the_key_outlives_the_visit_only_if_asked(app, page, endpoint, remember):
    await page.configure(key=KEY, remember_key=remember)
    await page.ask("Hello", says("Hi"))
    assert endpoint.headers[0]["authorization"] == f"Bearer {KEY}"
    assert KEY not in json.dumps([endpoint.bodies, app.events, await page.request("chat")])
    assert (KEY in vault_text(app)) is remember

    turn = await page.elsewhere(tab="next visit").ask("Back", says("Hi"))
    assert turn["state"] == ("done" if remember else "failed")
    assert len(endpoint.bodies) == (2 if remember else 1)


@pytest.mark.parametrize("remember", [False, True])
async def test_a_key_is_kept_for_its_own_server_only(page, endpoint, remember):
    await page.configure(key=KEY, remember_key=remember)
    await page.configure(model="another", remember_key=remember)
    await page.ask("Hello", says("Hi"))
    await page.configure(url="https://models.example/v1", remember_key=remember)
    assert endpoint.headers[0]["authorization"] == f"Bearer {KEY}"
    assert (await page.request("chat"))["endpoint"]["uses_key"] is False


async def test_a_tabs_key_does_not_go_to_an_endpoint_that_another_tab_chose(page, endpoint):
    await page.configure(url="https://models.example/v1", key=KEY)
    await page.elsewhere(tab="other").configure()
    await page.ask("Hello", says("Hi"))
    assert "authorization" not in endpoint.headers[0]


async def test_entering_the_key_in_one_tab_leaves_it_in_another(page, endpoint):
    await page.configure(key=KEY)
    await page.elsewhere(tab="other").configure(key=KEY)
    assert (await page.ask("Hello", says("Hi")))["state"] == "done"
    assert endpoint.headers[0]["authorization"] == f"Bearer {KEY}"


@pytest.mark.parametrize("ending", ["", "/v1/", "/v1/chat/completions"])
async def test_the_url_may_be_pasted_in_any_usual_form(page, endpoint, ending):
    endpoint.will(says("OK"))
    url = f" {endpoint.url.removesuffix('/v1')}{ending} "
    assert (await page.request("test", url=url, model=MODEL))["ok"]


@pytest.mark.parametrize(
    "form",
    [
        {"url": "localhost:11434"},
        {"url": "http://[broken"},
        {"url": "https://me:secret@models.example"},
        {"model": " "},
        {"key": "sk-…"},
        {"timeout": -1},
        {"context": 12},
    ],
)
async def test_a_bad_form_is_refused(page, form):
    with pytest.raises(Refused) as refusal:
        await page.configure(**form)
    assert refusal.value.code == "INVALID_INPUT"


async def test_erasing_empties_the_exchanges_that_used_the_entry(app, page, endpoint):
    secret, other = await app.record(SECRET), await app.record("The vault is under the mill")
    await page.ask("Good morning", says("Morning!"))
    await page.ask("How do I get in?", calls(call("recall_lore", query="vault")), says("Zanzibar."))
    await page.ask("In full?", says(f"“{SECRET}”"))
    await erase(app, secret)

    assert "zanzibar" not in vault_text(app)
    greeting, asked, _ = await page.turns()
    assert greeting["rounds"][0]["text"] == "Morning!"
    assert asked["question"] == "How do I get in?"
    assert [source["id"] for source in asked["sources"]] == [other["id"]]
    assert (await page.ask("Next", says("Yes")))["state"] == "done"
    assert "zanzibar" not in json.dumps(endpoint.bodies[-1]).lower()


async def test_erasing_spares_an_answer_that_only_had_the_entry_among_its_results(app, page):
    secret, other = await app.record(SECRET), await app.record("The vault is under the mill")
    answer = f"Under the mill [1](entry:{other['id']})."
    await page.ask("Where is it?", calls(call("recall_lore", query="vault")), says(answer))
    await erase(app, secret)
    [turn] = await page.turns()
    assert (turn["state"], turn["rounds"][-1]["text"]) == ("done", answer)
    assert "zanzibar" not in vault_text(app)


async def test_a_running_turn_goes_on_without_the_erased_entry(app, page, endpoint):
    secret = await app.record(SECRET)
    held = Held(calls(call("record_lore", text="The vault was painted green")))
    looking = calls(call("recall_lore", query="vault"))
    running = await page.ask_until(held, "It is green now", looking, held, says("Noted."))
    await erase(app, secret)
    held.release()
    assert (await running)["state"] == "done"
    [stored] = (await app.tool("list_lore"))["entries"]
    assert stored["text"] == "The vault was painted green"
    assert "zanzibar" not in vault_text(app) + json.dumps(endpoint.bodies[-1]).lower()


async def test_what_the_scribe_forgot_is_not_sent_again(app, page, endpoint):
    await page.ask("password: zanzibar", calls(call("record_lore", text=SECRET)), says("Noted."))
    await page.ask("How do I get in?", calls(call("recall_lore", query="vault")), says("Zanzibar."))
    [entry] = (await app.tool("list_lore"))["entries"]
    await page.ask("Forget it", calls(call("forget_lore", id=entry["id"])), says("Forgotten."))
    before = len(endpoint.bodies)
    await page.decide(allow=True)
    await page.ask("Hello", says("Hi"))
    assert len(endpoint.bodies) == before + 2
    assert "zanzibar" not in json.dumps(endpoint.bodies[before:]).lower()


@pytest.mark.parametrize("change", ["agents may do nothing", "moved", "reworded"])
async def test_what_the_model_could_not_recall_now_is_not_sent_again(app, page, endpoint, change):
    entry = await app.record(SECRET)
    await page.ask("Good morning", says("Morning!"))
    await page.ask("How do I get in?", calls(call("recall_lore", query="vault")), says("Zanzibar."))
    await page.ask("In full?", says(f"“{SECRET}”"))
    if change == "moved":
        await app.memory.entries.move(Call(), [entry["id"]], "elsewhere")
    elif change == "reworded":
        await app.memory.entries.revise(Call(), entry["id"], None, text="The vault has a word")
    else:
        await app.request("privacy.allow_agents", {"agents": "none"})
    await page.ask("Hello", says("Hi"))
    sent = json.dumps(endpoint.bodies[-1]).lower()
    assert "zanzibar" not in sent
    assert "morning!" in sent


async def test_erasing_removes_the_message_that_dictated_the_entry(app, page, endpoint):
    await page.ask("password: zanzibar", calls(call("record_lore", text=SECRET)), says("Noted."))
    await erase(app, tool_results(endpoint.bodies[1])[0]["entry"])
    assert "zanzibar" not in vault_text(app)


async def test_a_result_on_its_way_cannot_bring_an_erased_entry_back(app, page, endpoint):
    entry = await app.record(SECRET)
    await page.say("How do I get in?", calls(call("recall_lore", query="vault")))
    sent = (await page.request("advance"))["call"]
    result = await page.run_tool(sent)
    await erase(app, entry)
    await page.request("report", key=sent["key"], result=result)
    await page.run()
    assert "zanzibar" not in vault_text(app) + json.dumps(endpoint.bodies)


async def test_erasing_reaches_a_write_whose_result_never_came(app, page):
    await page.say("Note it", calls(call("record_lore", text=SECRET)))
    result = await page.run_tool((await page.request("advance"))["call"])
    await erase(app, result["entry"])
    assert "zanzibar" not in vault_text(app)


async def test_deleting_a_space_deletes_its_conversation(app, page):
    space = (await app.request("spaces.create", {"name": "Trip"}))["id"]
    await page.elsewhere(space=space).ask("Where is Zanzibar?", says("East."))
    assert "zanzibar" in vault_text(app)
    await app.request("spaces.delete", space=space)
    assert "zanzibar" not in vault_text(app)


async def test_a_newer_conversation_is_refused_untouched(app, page):
    newer = {"format": saved.FORMAT + 1}
    await app.vault.set(f"{saved.PREFIX}default", newer)
    with pytest.raises(Refused, match="newer version"):
        await page.request("say", text="Hello")
    assert await app.vault.get(f"{saved.PREFIX}default") == newer
