"""How often the right memory comes back, through `window.agentMemory` in Chromium."""

import json
import re
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np

from tests.browser.support import wait_for_model

NOTES = Path(__file__).parent / "data" / "notes.json"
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


class Space:
    """An empty space, filled and asked as a site would; Orama gets the same texts and vectors."""

    def __init__(self, chromium, host, peer, name):
        self._name, self._peer, self._texts = name, peer, []
        self._page = page = chromium.open(host.page(space=name))
        if not page.evaluate("agentMemory.isPermissionGranted()"):
            page.evaluate(
                "window.asked = agentMemory.requestPermission({appName: 'b', appId: 'b'}); 0"
            )
            page.get_by_role("button", name="Allow", exact=True).click()
            page.evaluate("window.asked")

    def provide(self, dated_texts, **context):
        memories = []
        for text, timestamp in dated_texts:
            # The row comes back with each result, and is all that scoring looks at.
            memory = {"text": text, "timestamp": timestamp, "relevance": 1, "source": "benchmark"}
            memories.append(memory | {"metadata": {"row": len(self._texts)}})
            self._texts.append(text)
        context |= {"agentId": "b", "agentName": "b", "memories": memories}
        result = self._page.evaluate("(context) => agentMemory.provideContext(context)", context)
        assert result["memoriesAccepted"] == len(memories), result

    def finish(self):
        wait_for_model(self._page)
        vectors = dict(json.loads(self._page.evaluate(READ_VECTORS, self._name)))
        self._peer.fill(self._texts, np.array([vectors[row] for row in range(len(self._texts))]))

    def ask(self, query):
        """Our top rows, the top one's relevance, and Orama's top rows."""
        options = {"relevanceQuery": query, "topK": TOP}
        found = self._page.evaluate("(options) => agentMemory.getContext(options)", options)
        memories = found["data"]["memories"]
        # Orama's default of 0.8 would throw away nearly every vector match.
        vector = self._peer.embed(query)["vector"]
        theirs = self._peer.find(mode="hybrid", term=query, vector=vector, similarity=0)
        rows = [memory["metadata"]["row"] for memory in memories]
        return rows, memories[0]["relevance"] if memories else 0, theirs["rows"]


def locomo(chromium, host, peer, folder):
    """The share of each question's evidence turns that is among the top ten."""
    ours, theirs = [], []
    for path in sorted(Path(folder).glob("*.json")):
        data = json.loads(path.read_text())
        conversation = data.get("conversation", data)
        space, row_of = Space(chromium, host, peer, f"locomo-{path.stem}"), {}
        for session, turns in conversation.items():
            if re.fullmatch(r"session_\d+", session):
                start = _session_ms(conversation[f"{session}_date_time"])
                dated = [(_turn_text(turn), start + 1000 * at) for at, turn in enumerate(turns)]
                space.provide(dated, contextType="conversation", sessionId=session)
                row_of |= {turn["dia_id"]: row for row, turn in enumerate(turns, len(row_of))}
        space.finish()
        for question in data["qa"]:
            cited = re.findall(r"D\d+:\d+", " ".join(question["evidence"]))
            evidence = {row_of[turn] for turn in cited if turn in row_of}
            if question["category"] <= 4 and evidence:
                our_rows, _, their_rows = space.ask(question["question"])
                ours.append(len(evidence.intersection(our_rows)) / len(evidence))
                theirs.append(len(evidence.intersection(their_rows)) / len(evidence))
    if not ours:
        raise SystemExit(f"{folder} holds no LoCoMo conversation, one to a .json file.")
    return [Score("LoCoMo, recall@10", len(ours), mean(ours), mean(theirs), 0.82)]


def notes(chromium, host, peer):
    data = json.loads(NOTES.read_text(encoding="utf-8"))
    space = Space(chromium, host, peer, "notes")
    now = int(datetime.now(UTC).timestamp() * 1000)
    space.provide([(note, now) for note in data["notes"]], contextType="other")
    space.finish()
    by_kind, answerable, unanswerable = defaultdict(list), [], []
    for question in data["questions"]:
        ours, relevance, theirs = space.ask(question["query"])
        if question["note"] is None:
            unanswerable.append(relevance)
        else:
            answerable.append(relevance)
            by_kind[question["kind"]].append((question["note"], ours, theirs))

    def found_in(top, title, asked):
        ours, theirs = (mean(each[0] in each[side][:top] for each in asked) for side in (1, 2))
        return Score(title, len(asked), ours, theirs)

    everything = [each for asked in by_kind.values() for each in asked]
    auc = mean((yes > no) + (yes == no) / 2 for yes in answerable for no in unanswerable)
    return [
        found_in(1, "Notes, right one first", everything),
        found_in(5, "Notes, in the top 5", everything),
        *(found_in(5, f"Notes, in the top 5: {kind}", asked) for kind, asked in by_kind.items()),
        Score("Notes, answerable or not: AUC", len(data["questions"]), auc, None, 0.85),
    ]


def _session_ms(written):
    return int(
        datetime.strptime(written, "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC).timestamp() * 1000
    )


def _turn_text(turn):
    photo = f" [photo: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
    return f"{turn['speaker']}: {turn['text']}{photo}"
