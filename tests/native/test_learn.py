"""`wamp-py learn` and learning over MCP, with the real sentence model."""

import asyncio
import json
from contextlib import closing
from itertools import count

import pytest

from tests.native.mcp.clients import call as call_mcp
from tests.native.mcp.clients import over_stdio
from tests.scribe.scripted import ScriptedEndpoint, call, calls, refuses
from wamp_py.native.cli import main

pytestmark = pytest.mark.slow

CHATS = [
    ["I live in Oslo. Where can I run?", "I am a coach and I live in Rome.", "thanks"],
    ["I play the cello. I have a CSV file to parse", "Use csv.", "We just moved to Bern"],
]


@pytest.fixture
def command(tmp_path, capsys):
    """Runs a command on a store that holds CHATS, and gives what it printed."""

    def run(*words, status=0):
        assert main([*words, "--db", str(run.db)]) == status
        return capsys.readouterr()

    def chat(month, texts):
        when = f"2024-0{month}-10T12:00:00Z"
        senders = ("human", "assistant")
        turns = [
            {"sender": senders[at % 2], "text": text, "created_at": when}
            for at, text in enumerate(texts)
        ]
        return {"uuid": str(month), "name": "Chat", "chat_messages": turns}

    def add(*chats):
        export = tmp_path / "conversations.json"
        export.write_text(json.dumps([chat(next(months), texts) for texts in chats]))
        return run("import", str(export)).out.split()[-1]

    run.db, run.add, months = tmp_path / "memory.db", add, count(1)
    add(*CHATS)
    return run


def suggested(command, *options):
    lines = command("learn", "--dry-run", *options).out.splitlines()
    return {each["text"]: each for each in map(json.loads, lines)}


def found(command, query):
    return json.loads(command("search", query, "--json").out)["entries"]


def test_review_from_a_shell(command):
    first = suggested(command)
    assert list(first) == ["I live in Oslo", "I play the cello", "We just moved to Bern"]
    assert first == suggested(command)
    assert first["I play the cello"]["sources"] == [found(command, "cello")[0]["id"]]

    oslo, cello, _ = (line.split()[0] for line in command("learn").out.splitlines())
    command("learn", "--accept", oslo)
    command("learn", "--dismiss", cello)
    assert "No suggestion" in command("learn", "--accept", cello, status=1).err
    [known] = found(command, "what do you know about me?")
    command.add(["I live in Bern"])
    assert suggested(command)["I live in Bern"]["supersedes"] == known["id"]

    accepted = command("learn", "--accept")
    assert '"supersedes": "' not in accepted.out and "Possible replacements" in accepted.err
    assert suggested(command) == {}
    assert len(found(command, "who am I?")) == 3
    assert found(command, "Where can I go for a run?")[0]["text"] == CHATS[0][0]
    command("learn", "--undo")
    assert [fact["text"] for fact in found(command, "who am I?")] == ["I live in Oslo"]


@pytest.mark.parametrize("options", [(), ("--keep-both",)])
def test_accepting_by_id_replaces_what_the_list_said(command, options):
    command("learn", "--accept")
    command.add(["My dentist is Dr Lee"])
    command("learn", "--accept")
    command.add(["My dentist is Dr Amin"])
    listed = command("learn").out
    assert "My dentist is Dr Amin (replaces: My dentist is Dr Lee)" in listed
    command("learn", *options, "--accept", listed.split()[0])
    profile = [fact["text"] for fact in found(command, "who am I?")]
    assert ("My dentist is Dr Lee" in profile) is bool(options)


def test_a_question_about_oneself_gets_the_fact_and_not_what_shares_its_words(command):
    letter = "In my job as a manager I lead a team, and I love my job."
    command.add(
        ["Write a cover letter for my friend, he wants a job", letter, "Where do owls live?"]
    )
    command.add(["as a nurse, how can i sleep by day?", "Try blinds.", "explain job interviews"])
    command.add(["If I were rich I'd live in Monaco"])
    command("learn", "--accept")
    for question in ("What is my job?", "whats my profession"):
        assert found(command, question)[0]["text"] == "I'm a nurse"
    assert found(command, "job interviews")[0]["text"] == "explain job interviews"


def test_a_dismissed_fact_is_known_in_other_words(command):
    command("learn", "--dismiss", *(row.split()[0] for row in command("learn").out.splitlines()))
    command.add(["I've played cello since I was six", "Nice.", "I play the violin"])
    assert list(suggested(command)) == ["I play the violin"]


@pytest.mark.parametrize("choice", ["keep", "forget"])
def test_facts_whose_source_was_erased_are_offered_until_decided(command, choice):
    batch = command.add(["I'm vegetarian"])
    command("learn", "--accept")
    command("import", "--undo", batch)
    assert "I'm vegetarian" in command("learn").err
    command("learn", "--orphans", choice)
    assert "I'm vegetarian" not in command("learn").err
    profile = [fact["text"] for fact in found(command, "who am I?")]
    assert ("I'm vegetarian" in profile, "I play the cello" in profile) == (choice == "keep", True)


def test_with_a_chat_model(command, monkeypatch):
    monkeypatch.setenv("WAMP_PY_CHAT_KEY", "sk-test")
    with closing(ScriptedEndpoint()) as endpoint, closing(ScriptedEndpoint()) as proxy:
        # What is meant for a model on this machine must not go through a proxy.
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        options = ("--endpoint", endpoint.url, "--chat-model", "small", "--yes")
        endpoint.will(refuses(401, "No"))
        told = command("learn", *options, status=1).err
        assert told.index("3 of your messages") < told.index("refused the API key")
        endpoint.will(calls(call("suggest_facts", facts=[{"text": "I run", "sources": ["m1"]}])))
        assert list(suggested(command, *options)) == list(suggested(command, *options)) == ["I run"]
        assert [headers["authorization"] for headers in endpoint.headers] == ["Bearer sk-test"] * 2


def test_an_mcp_clients_model_suggests_into_the_same_review(command):
    async def learn():
        async with over_stdio("--db", command.db) as client:
            prompt = await client.get_prompt("learn_about_me")
            assert "read_conversations" in prompt.messages[0].content.text
            batch = await call_mcp(client, "read_conversations")
            assert "Rome" not in json.dumps(batch)
            facts = [{"text": "I run", "sources": [name]} for name in ("m1", "m9")]
            answer = await call_mcp(client, "suggest_facts", batch=batch["batch"], facts=facts)
            assert (answer["suggested"], answer["dropped"], answer["remaining"]) == (1, 1, 0)
            again = await call_mcp(client, "suggest_facts", batch=batch["batch"], facts=facts)
            assert again["error"]["code"] == "NOT_FOUND"
            assert (await call_mcp(client, "read_conversations"))["messages"] == []
            assert (await call_mcp(client, "list_lore"))["profile"] == []

    asyncio.run(learn())
    assert "I run" in suggested(command)
