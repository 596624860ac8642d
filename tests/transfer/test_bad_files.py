"""Encodings, and files that must be refused."""

import codecs
import gzip
import json
import tracemalloc
import zipfile

import pytest

from tests.transfer.files import Read, fixture, source_of, zipped
from wamp_py.errors import InvalidInput
from wamp_py.transfer.decoding import BLOCK
from wamp_py.transfer.findings import Draft
from wamp_py.transfer.json_stream import JsonStream
from wamp_py.transfer.readers import archive
from wamp_py.transfer.readers.context import Hints
from wamp_py.transfer.reading import Reading
from wamp_py.transfer.source import Source

JSON_SAMPLES = ["wamp.json", "mem0.json", "chatgpt.json", "claude.json"]
SAMPLES = [*JSON_SAMPLES, "mcp-memory.jsonl", "table.csv", "table.tsv", "note.md", "list.txt"]
SAVED = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16, big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-16, no mark": lambda text: text.encode("utf-16-le"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "Windows-1252 and CRLF": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "decomposed": lambda text: text.replace("é", "e\u0301").encode(),
}


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("name", SAMPLES)
def test_the_same_entries_however_the_file_was_saved(name, way):
    assert Read(SAVED[way](fixture(name))).entries == Read(fixture(name)).entries


@pytest.mark.parametrize("text", ["café", "„groß“ und schön", "It’s “fine” – 5 €", "AÇÃO, não"])
def test_windows_1252_is_read_and_reported(text):
    read = Read(text.encode("cp1252"))
    assert read.texts == [text]
    assert "not Unicode, and was read as cp1252" in read.notices[0]


def test_windows_1252_far_into_a_file():
    filler = "".join(f"line {number}\n" for number in range(BLOCK // 8))
    assert Read(f"{filler}„groß“ im café".encode("cp1252")).texts[-1] == "„groß“ im café"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Любит чай", "cp1251"),
        ("お茶が好き", "cp932"),
        ("Łódź jest piękna", "cp1250"),
        ("서울에 살아요", "cp949"),
    ],
)
def test_another_code_page_is_read_and_named(text, encoding):
    read = Read(text.encode(encoding))
    assert (read.texts, encoding in read.notices[0]) == ([text], True)


def test_a_wrong_guess_at_the_encoding_can_be_corrected():
    assert Read("préféré".encode("cp850"), encoding="cp850").texts == ["préféré"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "Nothing could be read"),
        (" \n\n", "Nothing could be read"),
        ("[]", "Nothing could be read"),
        ("{}", "Nothing could be read"),
        ("[1, 2, 3]", "no text field"),
        ("null", "Nothing could be read"),
        ("text,tags\n", "Nothing could be read"),
        ('{"name": "left-pad", "description": "Pads"}', "no text field"),
        ('{"success": false, "error": {"message": "Denied"}}', "no text field"),
        ("[{'memory': 'printed by Python'}]", "not valid at line 1"),
        ('[{"text": "a"},\n{"text" "b"}]', "not valid at line 2"),
        ("[" * 100_000, "nested too deeply"),
        ("---\ntitle: Cut\ntags: [a", "cut short"),
        ("\n" * 2**20 + "a", "empty lines"),
        ("<!DOCTYPE html><p>Sign in</p>", "web page"),
        (b"%PDF-1.7\n", "PDF"),
        (b"BEGIN:VCARD\r\nVERSION:3.0\r\nFN:Ann Weber\r\nEND:VCARD\r\n", "vCard"),
        (b"\x89PNG\r\n", "picture"),
        (gzip.compress(b"text"), "Unpack it"),
        (bytes(range(256)) * 4, "not text"),
        (bytes(1000), "not text"),
        (zipped({"[Content_Types].xml": "", "xl/workbook.xml": ""}), "Save it as CSV"),
        (zipped({}), "Nothing could be read"),
        (zipped({"1.zip": zipped({"2.zip": zipped({"a.md": "hello"})})}), "zip inside the zip"),
        (zipped({"a.md": "hello"}, zipfile.ZIP_BZIP2), "unusual compression"),
        (zipped({"a.md": "hello"})[:-10], "cut short"),
        (zipped({"a.md": "hello"}, zipfile.ZIP_STORED).replace(b"hello", b"jello"), "damaged"),
        (zipped({"a.md": "ok", "conversations.json": '[{"a'}), "conversations.json: .* cut short"),
        ("likes tea".encode("utf-16")[:-1], "cut short"),
        ('{"format": "wamp-py", "version": 2, "records": []}', "newer format 2"),
        ('{"format": "wamp-py", "records": [], "version": 2}', "newer format 2"),
        ('{"format": "wamp-py", "version": "one", "records": []}', "unknown"),
        ('{"format": "wamp-py", "version": 1}', "Export it again"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "file",
)
def test_a_file_that_cannot_be_read_names_the_cause(content, cause):
    with pytest.raises(InvalidInput, match=cause):
        Read(content)


@pytest.mark.parametrize("name", JSON_SAMPLES)
def test_json_cut_anywhere_is_refused(name):
    whole = fixture(name).strip().encode()
    for end in range(1, len(whole)):
        with pytest.raises(InvalidInput):
            Read(whole[:end])


def test_the_size_limits(monkeypatch):
    with pytest.raises(InvalidInput, match="limit of 500 MB"):
        list(Reading(Source("big", archive.MAX_FILE + 1, lambda offset, length: b""), Hints()))
    monkeypatch.setattr(archive, "MAX_FILE", 2**20)
    with pytest.raises(InvalidInput, match="has 2 MB to read"):
        Read(zipped({"a.md": "a" * 2**20, "b.md": "b" * 2**20}))
    assert Read(zipped({"a.txt": "hello", "b.png": bytes(2**21)})).texts == ["hello"]


@pytest.mark.parametrize("size", [1, 2, 3, 7])
def test_json_is_the_same_wherever_its_blocks_end(size):
    values = [-12.5e10, 1234567, 'é "\\ 😀', True, None, {"a": [1.5, {"b": False}], "c": "😀"}]
    text = json.dumps(values, indent=1)
    stream = JsonStream(text[start : start + size] for start in range(0, len(text), size))
    assert [stream.value() for _ in stream.elements()] == values


def test_a_chat_export_is_never_held_whole():
    (conversation,) = json.loads(fixture("claude.json"))
    conversation["chat_messages"][0]["text"] = "word " * 10_000
    export = json.dumps([conversation | {"uuid": f"u{number}"} for number in range(400)]).encode()
    reading = Reading(source_of(zipped({"conversations.json": export})), Hints())
    tracemalloc.start()
    found = sum(isinstance(finding, Draft) for finding in reading)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert found == 400 * 2
    assert peak < len(export) / 5
