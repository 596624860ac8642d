"""How often the right memory comes back, through `window.agentMemory` in Chromium."""

import json
from itertools import groupby
from statistics import mean
from typing import NamedTuple

import numpy as np

from benchmarks import recall_sets
from benchmarks.recall_sets import Question, auc, is_found, share_found
from tests.browser.support import wait_for_model

TOP = 10

READ_VECTORS = """async (space) => {
  const items = [];
  let start;
  do {
    const { body } = await wampPy.dispatch("Query", {
      TableName: "codex",
      KeyConditionExpression: "pk = :pk",
      ExpressionAttributeValues: { ":pk": { S: `codex#${space}` } },
      ExclusiveStartKey: start,
    });
    items.push(...body.Items);
    start = body.LastEvaluatedKey;
  } while (start);
  return JSON.stringify(items.map((item) => [
    JSON.parse(item.metadata.S).row, item.embedding.L.map((number) => Number(number.N)),
  ]));
}"""


class Score(NamedTuple):
    measure: str
    questions: int
    ours: float
    orama: float | None
    target: float | None = None


class Asked(NamedTuple):
    question: Question
    ours: list[int]  # rows, best first
    relevance: float  # of our best
    orama: list[int] | None


class Space:
    """An empty space, filled and asked as a site would. A peer gets the same texts and vectors."""

    def __init__(self, chromium, host, peer, name):
        self._name, self._peer = name, peer
        self._page = page = chromium.open(host.page(space=name))
        if not page.evaluate("agentMemory.isPermissionGranted()"):
            page.evaluate(
                "window.asked = agentMemory.requestPermission({appName: 'b', appId: 'b'}); 0"
            )
            page.get_by_role("button", name="Allow", exact=True).click()
            page.evaluate("window.asked")

    def fill(self, texts):
        for session, group in groupby(enumerate(texts), key=lambda pair: pair[1].session):
            # The row comes back with each result, and is all that scoring looks at.
            memories = [
                {"text": each.text, "timestamp": each.created, "tags": each.tags}
                | {"relevance": 1, "source": "benchmark", "metadata": {"row": row}}
                for row, each in group
            ]
            context = {"agentId": "b", "agentName": "b", "contextType": "other"}
            if session:
                context |= {"contextType": "conversation", "sessionId": session}
            result = self._page.evaluate(
                "(json) => agentMemory.provideContext(JSON.parse(json))",
                json.dumps(context | {"memories": memories}),
            )
            assert result["memoriesAccepted"] == len(memories), result
        wait_for_model(self._page)
        if self._peer:
            vectors = dict(json.loads(self._page.evaluate(READ_VECTORS, self._name)))
            self._peer.fill(
                [" ".join([each.text, *each.tags]) for each in texts],
                np.array([vectors[row] for row in range(len(texts))]),
            )

    def ask(self, question):
        options = {"relevanceQuery": question.query, "topK": TOP}
        found = self._page.evaluate("(options) => agentMemory.getContext(options)", options)
        memories, theirs = found["data"]["memories"], None
        if self._peer:
            # Orama's default of 0.8 would throw away nearly every vector match.
            vector = self._peer.embed(question.query)["vector"]
            search = {"mode": "hybrid", "term": question.query, "vector": vector, "similarity": 0}
            theirs = self._peer.find(**search)["rows"]
        rows = [memory["metadata"]["row"] for memory in memories]
        return Asked(question, rows, memories[0]["relevance"] if memories else 0, theirs)


def ask_all(chromium, host, peer, sets):
    """`peer` may be None."""
    asked = []
    for each in sets:
        space = Space(chromium, host, peer, each.name)
        space.fill(each.texts)
        asked += map(space.ask, each.questions)
    return asked


def locomo(chromium, host, peer, folder):
    asked = ask_all(chromium, host, peer, recall_sets.locomo(folder))
    return [_mean("LoCoMo, recall@10", asked, share_found, TOP, 0.82)]


def hard_notes(chromium, host, peer):
    asked = ask_all(chromium, host, peer, recall_sets.hard_notes("reporting"))
    kinds = _by_kind(asked)
    # Only a multilingual model can answer these, so they stay out of the totals.
    translated = kinds.pop("translation")
    answerable = [each for of_kind in kinds.values() for each in of_kind]
    return [
        _mean("Hard notes, right one first", answerable, is_found, 1, 0.75),
        *(_mean(f"Right one first: {kind}", each, is_found, 1) for kind, each in kinds.items()),
        _mean("Hard notes, in the top 5", answerable, is_found, 5, 0.95),
        _mean("Hard notes: items of a list in the top 5", kinds["list"], share_found, 5),
        _mean("Hard notes: in another language, first", translated, is_found, 1),
        _separation("Answerable or a near miss: AUC", answerable, asked),
    ]


def simple_notes(chromium, host, peer):
    asked = ask_all(chromium, host, peer, [recall_sets.simple_notes()])
    answerable = [each for each in asked if each.question.answers]
    return [
        _mean("Simple notes, right one first", answerable, is_found, 1),
        _mean("Simple notes, in the top 5", answerable, is_found, 5),
        _separation("Answerable or on another topic: AUC", answerable, asked, 0.85),
    ]


def _by_kind(asked):
    kinds = {}
    for each in asked:
        if each.question.answers:
            kinds.setdefault(each.question.kind, []).append(each)
    return kinds


def _mean(title, asked, measure, top, target=None):
    ours = mean(measure(each.question, each.ours[:top]) for each in asked)
    theirs = [measure(each.question, each.orama[:top]) for each in asked if each.orama is not None]
    return Score(title, len(asked), ours, mean(theirs) if theirs else None, target)


def _separation(title, answerable, asked, target=None):
    """How well the best result's relevance tells the questions that have an answer."""
    others = [each.relevance for each in asked if not each.question.answers]
    found = auc([each.relevance for each in answerable], others)
    return Score(title, len(answerable) + len(others), found, None, target)
