import json

import jsonschema
import pytest

from scripts.generate import ROOT, generated_files
from wamp_py.builder.schema import json_schema
from wamp_py.errors import InvalidInput
from wamp_py.protocol.types import ContextOptions, WebAgentContext
from wamp_py.protocol.validation import validate

CONTEXT = {"agentId": "a", "agentName": "A", "contextType": "task", "memories": [{"text": "x"}]}


def fits_schema(value, record):
    schema = json_schema() | {"$ref": f"#/$defs/{record.__name__}"}
    return jsonschema.Draft202012Validator(schema).is_valid(value)


@pytest.mark.parametrize(
    ("record", "value", "message"),
    [
        (ContextOptions, "cats", "it must be an object"),
        (ContextOptions, {"topK": 0}, "it.topK must be at least 1"),
        (ContextOptions, {"topK": 2.5}, "it.topK must be a whole number"),
        (ContextOptions, {"topK": True}, "it.topK must be a whole number"),
        (ContextOptions, {"format": "poem"}, "one of: raw, structured, narrative"),
        (ContextOptions, {"categories": ["a", 1]}, "it.categories[1] must be text"),
        (ContextOptions, {"timeRange": {"start": "May"}}, "it.timeRange.start must be a number"),
        (ContextOptions, {"relevanceQuery": "x" * 100_001}, "limit of 100,000 characters"),
        (WebAgentContext, {**CONTEXT, "agentId": ""}, "it.agentId must not be empty"),
        (WebAgentContext, {**CONTEXT, "memories": [{}]}, "it.memories[0].text is required"),
        (WebAgentContext, {**CONTEXT, "memories": [{"text": "x"}] * 1001}, "limit of 1,000 items"),
        (WebAgentContext, {**CONTEXT, "relevanceScore": 7}, "past the limit of 1"),
    ],
)
def test_python_and_the_schema_both_refuse(record, value, message):
    with pytest.raises(InvalidInput) as refusal:
        validate(value, record, "it")
    assert message in str(refusal.value)
    assert not fits_schema(value, record)


def test_the_smallest_context_passes_both():
    assert validate(CONTEXT, WebAgentContext, "context") == CONTEXT
    assert fits_schema(CONTEXT, WebAgentContext)


def test_null_and_unknown_members_count_as_absent():
    options = {"topK": 5.0, "format": None, "futureOption": 1}
    assert json.dumps(validate(options, ContextOptions, "options")) == '{"topK": 5}'


@pytest.mark.parametrize("name", generated_files())
def test_generated_files_are_current(name):
    """If this fails, run `python -m scripts.generate`."""
    assert (ROOT / name).read_text(encoding="utf-8") == generated_files()[name]
