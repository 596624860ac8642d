"""The session files of coding agents. The lines are written after the real programs' shapes."""

import json

import pytest

from tests.transfer.files import Read, ms, source_of
from wamp_py.transfer.readers.transcripts import session_in

AT = "2026-02-11T08:15:00Z"


def jsonl(*records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


def claude(role, content, **more):
    about = {"isSidechain": False, "cwd": "/srv/app", "sessionId": "s1", "timestamp": AT}
    return about | {"type": role, "message": {"role": role, "content": content}} | more


def codex(kind, **payload):
    return {"timestamp": AT, "type": kind, "payload": payload}


def item(kind, text):
    content = [{"type": "Text", "text": text}]
    return codex("event_msg", type="item_completed", item={"type": kind, "content": content})


def gemini(id_, kind, content, **more):
    return {"id": id_, "timestamp": AT, "type": kind, "content": content} | more


def parts(*texts):
    return [{"type": "text", "text": text} for text in texts]


CLAUDE = jsonl(
    {"type": "queue-operation", "operation": "enqueue", "content": "Use port 8123"},
    claude("user", "Caveat: local commands follow", isMeta=True),
    claude("user", "<bash-input>ls</bash-input>\n<bash-stdout>a.py</bash-stdout>"),
    claude("user", "/compact keep the plan"),
    claude("user", "This session is being continued", isCompactSummary=True),
    claude("user", parts("<system-reminder>Be brief</system-reminder>", "Use port 8123")),
    claude("user", "The whole request", type="api-request-blob"),
    claude("user", "Search the tests", isSidechain=True),
    claude("user", "The build ended", origin={"kind": "task-notification"}),
    claude("user", parts("[Request interrupted by user for tool use]")),
    claude("assistant", parts("API Error: 529"), isApiErrorMessage=True),
    claude("assistant", parts("It listens there now."), cwd="/srv/app/web"),
)
CODEX = jsonl(
    codex("session_meta", id="s1", cwd="/srv/app"),
    codex("response_item", type="message", role="user", content=parts("# AGENTS.md")),
    item("UserMessage", "Use port 8123"),
    codex("event_msg", type="user_message", message="Use port 8123"),
    item("Reasoning", "Which file?"),
    item("AgentMessage", "It listens there now."),
)
GEMINI = jsonl(
    {"sessionId": "s1", "projectHash": "ab", "startTime": AT},
    {"$set": {"messages": [gemini("0", "user", parts("<session_context>\nx</session_context>"))]}},
    gemini("1", "user", [{"text": "Use port 80"}]),
    gemini("2", "gemini", "That needs root."),
    {"$rewindTo": "1"},
    gemini("3", "user", [{"text": "Use port 8123"}, {"text": "<hook_context>x</hook_context>"}]),
    gemini("4", "gemini", "It"),
    gemini("4", "gemini", "It listens", toolCalls=[{"name": "edit"}]),
    gemini("5", "user", [{"functionResponse": {"response": {"output": "done"}}}]),
    gemini("6", "info", "Update available"),
    gemini("7", "gemini", [{"text": "Hm", "thought": True}, {"text": "there now."}]),
)


@pytest.mark.parametrize(
    ("client", "file", "cwd"),
    [
        ("claude-code", CLAUDE, "/srv/app"),
        ("codex", CODEX, "/srv/app"),
        ("gemini-cli", GEMINI, None),
    ],
    ids=["claude-code", "codex", "gemini-cli"],
)
def test_only_what_was_said_is_read_even_while_the_session_runs(client, file, cwd):
    running = f'{file}{{"type": "user", "mess'
    asked, answered = Read(running).drafts
    assert (asked.text, asked.tags) == ("Use port 8123", [client, "user"])
    assert (asked.session, asked.created) == (f"{client}:s1", ms(2026, 2, 11, 8, 15))
    assert (answered.text.split(), answered.metadata["role"]) == (
        ["It", "listens", "there", "now."],
        "assistant",
    )
    session = session_in(source_of(running))
    assert (session.client, session.id, session.cwd) == (client, "s1", cwd)


def test_a_rewind_takes_turns_back_and_a_queued_prompt_is_the_persons():
    queued = {"type": "queued_command", "prompt": "And <my-app> too"}
    file = jsonl(
        claude("user", "Drop the table", parentUuid="a"),
        claude("assistant", parts("Dropped.")),
        claude("user", "/srv/app needs a backup", parentUuid="a"),
        claude("attachment", None, attachment=queued),
    )
    assert Read(file).texts == ["/srv/app needs a backup", "And <my-app> too"]


@pytest.mark.parametrize(
    "pasted",
    [
        "Why is this blank?\n<router-view></router-view>\nIt worked yesterday",
        "<router-view></router-view> is blank",
        "<my_goal>Move to Postgres</my_goal>\nPlan it\n<my_goal>No downtime</my_goal>",
    ],
)
def test_markup_that_the_person_pasted_stays(pasted):
    opened = "<ide_opened_file>a.py</ide_opened_file>\n"
    added = claude("user", '<new-notice id="1">Done</new-notice>\n<and-more>Yes</and-more>')
    assert Read(jsonl(added, claude("user", opened + pasted))).texts == [pasted]


def test_gemini_clis_older_file_is_one_object():
    messages = [gemini("1", "user", "Read @a.py and all of it", displayContent="Read @a.py")]
    file = json.dumps({"sessionId": "s1", "projectHash": "ab", "messages": messages}, indent=2)
    assert Read(file).texts == ["Read @a.py"]


def test_another_file_has_no_session():
    assert session_in(source_of('{"text": "Lines have \\"isSidechain\\": false"}')) is None
