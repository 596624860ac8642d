import asyncio
import os

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import LocalApp
from wamp_py.tools import TOOLS

LOCAL_TOOLS = [name for name, tool in TOOLS.items() if tool.set != "remote"]

scalars = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(),
    st.text(st.characters(), max_size=12),
    st.sampled_from(["5", "[1]", "{}", "2026", "2026-13", "0000", "9999-12", "1e999", "NaN", "eq"]),
    st.sampled_from(["rel.", "after:", "after:\ud800", "\ud800", "last May", "in 1900", "ID"]),
)
keys = st.sampled_from(["field", "operator", "value", "start", "end"])
values = scalars | st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner), max_leaves=6
)


@pytest.mark.parametrize("tool", TOOLS.values(), ids=TOOLS)
def test_a_definition_suits_every_client(tool):
    schema = tool.input_schema()
    jsonschema.Draft202012Validator.check_schema(schema)
    assert len(tool.description) <= 500
    assert "untrusted" in tool.description
    for parameter in schema["properties"].values():
        assert len(parameter["description"]) <= 150
        assert parameter["type"] != "array" or "items" in parameter


@pytest.mark.soak
@settings(
    max_examples=30_000 if os.environ.get("WAMP_PY_SOAK") else 300, derandomize=True, deadline=None
)
@given(st.sampled_from(LOCAL_TOOLS), st.data())
def test_no_arguments_make_a_tool_throw(name, data):
    parameters = TOOLS[name].parameters
    required = {key: values | st.just("ID") for key, each in parameters.items() if each.required}
    optional = {key: values for key in parameters if key not in required}
    arguments = data.draw(st.fixed_dictionaries(required, optional=optional))

    async def call():
        app = LocalApp()
        entry = await app.record("something")
        named = {key: entry["id"] if value == "ID" else value for key, value in arguments.items()}
        return await app.tool(name, **named)

    result = asyncio.run(call())
    assert result["ok"] or result["error"]["code"] in ("INVALID_INPUT", "NOT_FOUND", "CONFLICT")
