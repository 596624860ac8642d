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


def outside(chromium, host, peer, folder):
    def scored(title, sets, measure, top, target=None):
        return _mean(title, ask_all(chromium, host, peer, sets), measure, top, target)

    return [
        *(
            scored(f"{path.stem.title()}, first", recall_sets.outside_notes(path), is_found, 1)
            for path in sorted((folder / "notes").glob("*.json"))
        ),
        scored("LoCoMo, recall@10", recall_sets.locomo(folder / "locomo"), share_found, TOP, 0.85),
    ]


def own_notes(chromium, host, peer):
    asked = ask_all(chromium, host, peer, recall_sets.hard_notes("reporting"))
    answerable = [each for each in asked if each.question.answers]
    return [
        _mean("Our notes, first", answerable, is_found, 1),
        _mean("Our notes, in the top 5", answerable, is_found, 5),
        _separation("Our notes, answerable or a near miss: AUC", answerable, asked),
    ]


def _mean(title, asked, measure, top, target=None):
    ours = mean(measure(each.question, each.ours[:top]) for each in asked)
    theirs = [measure(each.question, each.orama[:top]) for each in asked if each.orama is not None]
    return Score(title, len(asked), ours, mean(theirs) if theirs else None, target)


def _separation(title, answerable, asked):
    """How well the best result's relevance tells the questions that have an answer."""
    others = [each.relevance for each in asked if not each.question.answers]
    found = auc([each.relevance for each in answerable], others)
    return Score(title, len(answerable) + len(others), found, None)
