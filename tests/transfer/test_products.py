"""Other products' JSON exports."""

import json

import pytest

from tests.transfer.files import Read, fixture, ms, zipped
from wamp_py.errors import InvalidInput

MORNING, EVENING = ms(2024, 3, 2, 9, 30), ms(2024, 3, 25, 17, 5)
CONTEXT = json.loads(fixture("wamp.json"))
MEMORIES = CONTEXT["data"]["memories"]


@pytest.mark.parametrize(
    "content",
    [
        fixture("wamp.json"),
        json.dumps(MEMORIES),
        json.dumps({"summary": "Two facts", "memories": MEMORIES, "topics": ["food"]}),
        json.dumps({"ok": True, "context": CONTEXT["data"]}),
        json.dumps([{"memories": MEMORIES[:1]}, {"memories": MEMORIES[1:]}]),
        json.dumps({"zoe": MEMORIES}),
        "\n".join(map(json.dumps, MEMORIES)),
        ",\n".join(map(json.dumps, MEMORIES)),
        f"```json\n{json.dumps(MEMORIES)}\n```\n",
        f"// from the extension\n{json.dumps(MEMORIES)[:-2]},}},]",
    ],
)
def test_wamp_memories_in_any_wrapper(content):
    read = Read(content, "misleading.csv")
    assert (read.format, read.reasons) == ("WAMP memories", [])
    assert read.entries == [
        ("Zoë prefers café au lait", ["food"], MORNING),
        ("Uses TypeScript at work", [], EVENING),
    ]
    assert (read.drafts[0].source, read.drafts[0].metadata) == ("browsing", MEMORIES[0]["metadata"])


def test_mem0():
    read = Read(fixture("mem0.json"))
    first = read.drafts[0]
    assert read.format == "mem0"
    assert read.entries[0] == ("Is allergic to piñon nuts", ["health", "food"], MORNING + 123)
    assert (first.updated, first.metadata) == (
        EVENING,
        {"id": "7c1e", "user_id": "zoe", "app": "chef"},
    )
    assert Read(json.dumps(json.loads(fixture("mem0.json"))["results"])).entries == read.entries


def test_the_mcp_memory_server_as_lines_or_as_a_graph():
    lines = fixture("mcp-memory.jsonl")
    records = [json.loads(line) for line in lines.splitlines()]
    graph = {
        key: [record for record in records if record["type"] == kind]
        for key, kind in (("relations", "relation"), ("entities", "entity"))
    }
    for read in (Read(lines, "memory.json"), Read(json.dumps(graph))):
        assert read.entries == [
            ("Zoë (person)\n- Speaks Swedish\n- Prefers café au lait", ["person"], None),
            ("Harbour Books (organization)", ["organization"], None),
        ]
        assert read.links == [("Zoë (person)", "works_at", "Harbour Books (organization)")]


def test_one_bad_line_is_skipped_but_a_cut_last_line_is_refused():
    first, second, third = fixture("mcp-memory.jsonl").splitlines()
    read = Read(f"{first}\n{second[:30]}\nnot json\n{third}\n")
    assert len(read.texts) == 2
    assert read.reasons == ["A line is not valid JSON (2 times: line 2; line 3)."]
    with pytest.raises(InvalidInput, match="cut short"):
        Read(f"{first}\n{third[:30]}")


def test_chatgpt_gives_the_visible_turns_of_the_current_branch():
    read = Read(fixture("chatgpt.json"))
    assert read.entries == [
        ("How do I get to Malmö?", ["chatgpt", "user"], MORNING),
        ("Take the Öresund train.", ["chatgpt", "assistant"], MORNING + 60_250),
    ]
    assert [(draft.session, draft.position) for draft in read.drafts] == [
        ("chatgpt:c-1", 0),
        ("chatgpt:c-1", 1),
    ]
    assert "hidden message" in read.reasons[0]


def test_chatgpt_without_a_current_node_and_with_a_cycle():
    (conversation,) = json.loads(fixture("chatgpt.json"))
    del conversation["current_node"]
    conversation["mapping"]["root"]["parent"] = "question"
    assert Read(json.dumps(conversation)).texts == Read(fixture("chatgpt.json")).texts


def test_a_chatgpt_zip_in_shards():
    other = fixture("chatgpt.json").replace("c-1", "c-2").replace("Malmö", "Lund")
    members = {
        "export/conversations-001.json": other,
        "export/conversations-000.json": fixture("chatgpt.json"),
        "export/user.json": '{"text": "account details"}',
        "export/chat.html": "<html>",
    }
    read = Read(zipped(members))
    assert read.texts[::2] == ["How do I get to Malmö?", "How do I get to Lund?"]
    assert "export/user.json" in read.notices[0]


def test_a_claude_zip_with_its_memories():
    memories = [{"conversations_memory": "Bakes.", "project_memories": {"p-1": "Uses rye."}}]
    members = {"conversations.json": fixture("claude.json"), "memories.json": json.dumps(memories)}
    read = Read(zipped(members))
    assert read.format == "Claude export"
    assert read.entries == [
        ("My starter is called Günther.", ["claude", "user"], EVENING),
        ("Feed him daily.", ["claude", "assistant"], EVENING + 60_000),
        ("Bakes.", ["claude", "memory"], None),
        ("Uses rye.", ["claude", "memory"], None),
    ]


def test_an_older_claude_answer_loses_its_reasoning_and_keeps_its_artifact():
    answer = (
        "<antThinking>A recipe is an artifact.</antThinking>\n\n"
        "```\nThis block is not supported on your current device yet.\n```\n\nHere:\n"
        '<antArtifact identifier="rye" title="Rye">\nMix and bake.\n</antArtifact>'
    )
    messages = [
        {"sender": "human", "text": "What is <antThinking>?"},
        {"sender": "assistant", "text": answer},
    ]
    read = Read(json.dumps([{"uuid": "c", "chat_messages": messages}]))
    assert read.texts == ["What is <antThinking>?", "Here:\nMix and bake."]


def test_a_gemini_prompt_may_stand_below_its_title():
    record = {"header": "Gemini", "title": "Asked Gemini", "time": "2024-03-02T09:30:00Z"}
    record["subtitles"] = [{"name": "User", "value": "Why rye?"}]
    record["safeHtmlItem"] = [{"html": "<p>It keeps.</p>"}]
    assert Read(json.dumps([record])).texts == ["Why rye?", "It keeps."]


def test_other_json_with_text_in_it():
    assert Read('["Likes tea", "Sails"]').texts == ["Likes tea", "Sails"]
    read = Read('[{"Content": "Likes tea", "Date": "2024-03-25", "data": [1]}, 7, {"a": 1}]')
    assert read.entries == [("Likes tea", [], ms(2024, 3, 25))]
    assert "no text field" in read.reasons[0]


def test_too_many_tags_or_too_much_metadata_cost_no_text():
    record = {"text": "Likes tea", "tags": list(range(60)), "metadata": {"a": "x" * 40_000}}
    read = Read(json.dumps(record))
    assert (len(read.drafts[0].tags), read.drafts[0].metadata, len(read.notices)) == (50, {}, 2)


def test_a_wamp_timestamp_is_milliseconds_however_small():
    memories = [{"text": "Early", "timestamp": moment} for moment in (0, 50_000, -1)]
    assert [draft.created for draft in Read(json.dumps(memories)).drafts] == [0, 50_000, -1]


def test_a_broken_chatgpt_thread_is_reported():
    read = Read(fixture("chatgpt.json").replace('"parent": "search"', '"parent": "gone"'))
    assert read.texts == ["Take the Öresund train."]
    assert "thread is broken" in read.notices[0]


def test_simplenote_is_read_from_its_json_alone():
    def note(content):
        dates = dict.fromkeys(["creationDate", "lastModified"], "2024-06-01T10:00:00.000Z")
        return {"id": content, "content": content, "tags": ["food"], **dates}

    notes = {"activeNotes": [note("Tea\r\nGreen is best")], "trashedNotes": [note("Old")]}
    copies = {"Tea.txt": "Tea\r\nGreen is best\n\nTags:\n  food", "trash/Old.txt": "Old"}
    (draft,) = Read(zipped({"source/notes.json": json.dumps(notes), **copies})).drafts
    assert (draft.text, draft.tags, draft.source) == ("Tea\nGreen is best", ["food"], "simplenote")


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ('Buy \ue200product\ue202["turn0product1","Kettle X",{}]\ue201 now', "Buy Kettle X now"),
        ("It rains&#8203;``【oaicite:0】``&#8203;.", "It rains."),
        ("Here is the report {{file:file-abc123}}.", "Here is the report."),
    ],
)
def test_more_of_chatgpts_markers(written, shown):
    message = {"author": {"role": "assistant"}, "content": {"parts": [written]}}
    assert Read(json.dumps([{"mapping": {"a": {"message": message}}}])).texts == [shown]
