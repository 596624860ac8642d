"""Other languages in the page: the stemmers that ship with it, and the multilingual model."""

import asyncio
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.browser.support import call_tool, wait_for_model
from wamp_py.builder.site import build_site
from wamp_py.native.model import OnnxModel

NOTES = {
    "Wir haben zwei alte Häuser gekauft": ("Haus", "what property did we purchase?"),
    "Купил красную машину для дочери": ("машина", "what did the daughter get?"),
    "يشرب القهوة كل صباح": ("قهوة", "what does he drink at breakfast?"),
    "我的护照明年三月到期": ("护照", "when does my passport expire?"),
    "The roof repair cost 12,500 euros": ("12500", "Wie teuer war das Dach?"),
}
QUERY = {
    "TableName": "codex",
    "KeyConditionExpression": "pk = :pk",
    "ExpressionAttributeValues": {":pk": {"S": "codex#default"}},
}


def filled(chromium, host):
    page = chromium.open(host.page())
    for text in NOTES:
        assert call_tool(page, "record_lore", text=text)["ok"]
    wait_for_model(page)
    return page


def first(page, query):
    return call_tool(page, "recall_lore", query=query)["entries"][0]


def test_a_word_is_found_in_another_inflection(chromium, host):
    page = filled(chromium, host)
    for text, (word, _) in NOTES.items():
        found = first(page, word)
        assert (found["text"], found["relevance"] > 0.5) == (text, True)


@pytest.mark.soak
@pytest.mark.skipif(not os.environ.get("WAMP_PY_SOAK"), reason="Runs under `make soak`.")
def test_the_multilingual_model_answers_across_languages_as_it_does_natively(
    chromium, serve, tmp_path
):
    files = build_site(tmp_path, "multilingual")
    assert max(map(len, files.values())) < 25 << 20
    assert b"paraphrase-multilingual-MiniLM-L12-v2" in files["LICENSES.txt"]
    page = filled(chromium, serve(tmp_path))
    for text, (_, question) in NOTES.items():
        assert first(page, question)["text"] == text

    items = page.evaluate("(query) => wampPy.dispatch('Query', query)", QUERY)["body"]["Items"]
    in_page = np.array([[float(each["N"]) for each in item["embedding"]["L"]] for item in items])
    with ThreadPoolExecutor() as pool:  # Playwright's event loop holds this thread.
        native = pool.submit(asyncio.run, OnnxModel("multilingual").embed(list(NOTES))).result()
    assert (in_page * native).sum(axis=1).min() > 0.99
