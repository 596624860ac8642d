"""Reads and writes through the real engine. Their rules are tested in tests/provider."""

import jsonschema
import pytest

from tests.browser.support import call_tool, wait_for_model
from tests.browser.support.wamp import answer, record_events, texts, wamp
from wamp_py.builder.schema import json_schema

AGENT = {"agentId": "trips", "agentName": "Trip planner", "contextType": "task"}


@pytest.fixture(scope="module")
def url(module_host, module_chromium):
    url = module_host.page()
    assert answer(module_chromium.open(url), "Allow")["granted"]
    return url


def conforms(value, type_name):
    jsonschema.validate(value, json_schema() | {"$ref": f"#/$defs/{type_name}"})
    return value


def test_every_answer_fits_the_published_schema(url, chromium):
    page = chromium.open(url)
    events = record_events(
        page,
        "agentMemoryContextProvided",
        "agentMemoryContextReceived",
        "agentMemoryContextProcessed",
    )
    memory = {
        "text": "Likes night trains",
        "timestamp": 1e12,
        "source": "chat",
        "metadata": {"a": None},
    }
    stored = wamp(page, "provideContext", {**AGENT, "memories": [memory], "tags": ["travel"]})
    assert conforms(stored, "ContextProvisionResult")["memoriesAccepted"] == 1
    assert [kind.removeprefix("agentMemory") for kind, _ in events()] == [
        "ContextProvided",
        "ContextReceived",
        "ContextProcessed",
    ]
    for kind, detail in events():
        conforms(detail, f"{kind.removeprefix('agentMemory')}EventData")

    options = {"relevanceQuery": "railway", "categories": ["travel"]}
    [found] = conforms(wamp(page, "getContext", options), "ContextResult")["data"]["memories"]
    assert memory.items() <= found.items()
    aggregated = conforms(wamp(page, "getAggregatedContext", options), "AggregatedContextResult")
    assert texts(aggregated) == [memory["text"]]
    conforms(wamp(page, "getStatus"), "ProtocolStatus")
    conforms(wamp(page, "getInstallationInfo"), "InstallationInfo")
    conforms(page.evaluate("agentMemory.getProviders()[0].getProviderInfo()"), "ProviderInfo")
    conforms(
        page.evaluate("agentMemory.getProviders()[0].getCapabilities()"), "ProviderCapabilities"
    )

    refused = conforms(wamp(page, "getContext", {"topK": -1}), "ContextResult")
    assert (refused["error"]["code"], refused["error"]["message"]) == (
        "INVALID_OPTIONS",
        "options.topK must be at least 1.",
    )


def test_a_memory_that_is_not_persistent_belongs_to_its_tab(url, chromium):
    page = chromium.open(url)
    context = {**AGENT, "memories": [{"text": "Step two"}], "tags": ["wizard"], "persistent": False}
    assert wamp(page, "provideContext", context)["success"]

    page.goto(url + "?next")
    assert texts(wamp(page, "getContext", {"categories": ["wizard"]})) == ["Step two"]
    page.close()
    assert texts(wamp(chromium.open(url), "getContext", {"categories": ["wizard"]})) == []


def test_a_conversation_is_recalled_by_meaning(url, chromium):
    page = chromium.open(url)
    turns = ["Ana: Any pets?", "Ben: We adopted a kitten in May", "Ana: How is work?", "Ben: Busy"]
    memories = [{"text": turn} for turn in turns]
    chat = {"contextType": "conversation", "sessionId": "monday", "tags": ["chat"]}
    assert wamp(page, "provideContext", {**AGENT, **chat, "memories": memories})["success"]
    wait_for_model(page)
    question = {"relevanceQuery": "When did Ben get a cat?", "categories": ["chat"]}
    assert texts(wamp(page, "getContext", question))[0] == turns[1]


def test_a_secret_is_masked_for_the_site_and_kept_for_the_owner(url, chromium):
    page = chromium.open(url)
    text = "Booked with card 4111 1111 1111 1111 on 2024-03-15"
    wamp(page, "contributeMemory", [{"text": text, "tags": ["payment"]}], "checkout")
    masked = texts(wamp(page, "getContext", {"categories": ["payment"]}))
    assert masked == ["Booked with card [masked] on 2024-03-15"]
    [entry] = call_tool(page, "list_lore", tags=["payment"])["entries"]
    assert (entry["text"], entry["author"]) == (masked[0], "app:Trip planner")
    assert text in page.evaluate("async () => (await wampPy.exportFile()).text()")
