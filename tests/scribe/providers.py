"""What each provider adds to its messages and refuses in a request, as its documentation says."""

import json
import re
import secrets

from tests.scribe.scripted import Reply, refuses

STANDARD_FIELDS = {"role", "content", "tool_calls", "tool_call_id"}


def _calls_in(body):
    return [made for message in body["messages"] for made in message.get("tool_calls", [])]


def _foreign_field(body, own):
    """The first field of a message or a call that is neither standard nor one of `own`."""
    fields = [name for message in body["messages"] for name in message.keys() - STANDARD_FIELDS]
    fields += [
        name for made in _calls_in(body) for name in made.keys() - {"id", "type", "function"}
    ]
    return next((name for name in fields if name not in own), None)


def tokens_in(body):
    """A common tokenizer makes a token of nearly four characters of such JSON."""
    return len(json.dumps([body["messages"], body.get("tools")], separators=(",", ":"))) / 3.8


class OpenAI:
    """With a GPT-5.6 model."""

    def sign(self, message):
        message |= {"annotations": [], "refusal": None}

    def refusal(self, body):
        if body.get("tools") and body.get("reasoning_effort") != "none":
            words = "Function tools with reasoning_effort are not supported in /v1/chat/completions"
            return refuses(400, words, type="invalid_request_error", param="reasoning_effort")
        return None


class Gemini:
    def sign(self, message):
        for made in message.get("tool_calls") or []:
            made["extra_content"] = {"google": {"thought_signature": secrets.token_hex(8)}}

    def refusal(self, body):
        if all("extra_content" in made for made in _calls_in(body)):
            return None
        words = "Function call is missing a thought_signature in functionCall parts."
        return Reply([{"error": {"code": 400, "message": words}}], 400)


class Groq:
    """On its free tier."""

    limit = 8000

    def sign(self, message):
        message["reasoning"] = "The person wants something."

    def refusal(self, body):
        if field := _foreign_field(body, own={"reasoning"}):
            return refuses(400, f"property '{field}' is unsupported", type="invalid_request_error")
        if "reasoning_effort" in body:
            return refuses(400, "`reasoning_effort` must be one of `low`, `medium`, or `high`")
        if tokens_in(body) > self.limit:
            words = f"Request too large on tokens per minute (TPM): Limit {self.limit}"
            return refuses(413, words, code="rate_limit_exceeded")
        return None


class Mistral:
    def sign(self, message):
        for made in message.get("tool_calls") or []:
            made["id"] = secrets.token_hex(5)[:9]

    def refusal(self, body):
        if field := _foreign_field(body, own=()):
            detail = [{"loc": ["body", "messages", field], "msg": "Extra inputs are not permitted"}]
            return Reply({"object": "error", "message": {"detail": detail}}, 422)
        if not all(re.fullmatch(r"[a-zA-Z0-9]{9}", made["id"]) for made in _calls_in(body)):
            return Reply({"object": "error", "message": "Tool call id must have length 9"}, 400)
        return None


class Ollama:
    """The real one cuts a long request short in silence. This one refuses, so that tests see it."""

    def sign(self, message):
        message["reasoning"] = "Let me think."

    def refusal(self, body):
        return refuses(418, "This would have been truncated") if tokens_in(body) > 4000 else None


PROVIDERS = (OpenAI, Gemini, Groq, Mistral, Ollama)
