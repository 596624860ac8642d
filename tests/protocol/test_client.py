"""The Python client where there is no page, as in a user's own tests."""

import pytest

from wamp_py.browser.client import create_memories, init_memory_client, memory_tool_schema
from wamp_py.errors import InvalidInput


async def test_mock_mode_recalls_what_it_was_given_and_counts_calls():
    heard = []
    client = await init_memory_client(
        app_name="Notebook", app_id="notebook", mock_mode=True, analytics=heard.append
    )
    await client.contribute_memory(create_memories(["Plays the cello", "Owns a canoe"]))
    result = await client.get_context(relevance_query="cello", top_k=1)
    assert [memory["text"] for memory in result["data"]["memories"]] == ["Plays the cello"]
    assert result["metadata"]["isMockData"] is True
    assert client.counts == {"contribute_memory": 1, "get_context": 1}
    assert [event["name"] for event in heard] == ["contribute_memory", "get_context"]


async def test_with_no_provider_calls_fail_with_a_code():
    client = await init_memory_client(app_name="Notebook", app_id="notebook")
    assert (client.available, client.provider, client.permission_granted) == (False, None, False)
    assert (await client.get_context())["error"]["code"] == "NOT_AVAILABLE"
    with pytest.raises(InvalidInput, match="app_id"):
        await init_memory_client(app_name="Notebook", app_id="x")


def test_the_tool_schema_has_each_frameworks_shape():
    schema = memory_tool_schema()
    assert schema["openai"]["function"]["name"] == "get_user_memory_context"
    assert schema["anthropic"]["input_schema"]["required"] == ["relevanceQuery"]
