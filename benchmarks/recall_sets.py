"""The labelled sets that recall is measured and fitted on. Each is one space and its questions."""

import gzip
import json
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

DATA = Path(__file__).parent / "data"


class Text(NamedTuple):
    text: str
    created: int
    tags: tuple[str, ...] = ()
    session: str | None = None
    fact: str | None = None  # shared by the notes that state one fact as it changed


class Question(NamedTuple):
    query: str
    kind: str
    answers: list[set[int]]  # for each item of the answer, the rows that give it


class RecallSet(NamedTuple):
    name: str
    texts: list[Text]
    questions: list[Question]

    def is_outdated(self, row):
        old = self.texts[row]
        return bool(old.fact) and any(
            new.fact == old.fact and new.created > old.created for new in self.texts
        )


def simple_notes():
    data = _read(DATA / "notes.json")
    now = _ms(datetime.now(UTC))
    questions = [
        Question(each["query"], each["kind"], [] if each["note"] is None else [{each["note"]}])
        for each in data["questions"]
    ]
    return RecallSet("notes", [Text(note, now) for note in data["notes"]], questions)


def hard_notes(half):
    """The sets of one half, "tuning" or "reporting". Projects' notes come again, named.

    A note is dated by its age in days. In a question, `{42:%B}` is the month of 42 days ago.
    """
    now = datetime.now().astimezone()
    days_ago = [now - timedelta(days) for days in range(1500)]
    for path in sorted((DATA / "hard_notes").glob("*.json")):
        data = _read(path)
        row_of = {note["id"]: row for row, note in enumerate(data["notes"])}
        texts = [
            Text(
                note["text"],
                _ms(days_ago[note["age"]]) + row,
                tuple(note.get("tags", ())),
                fact=note["id"].rpartition(".")[0] or None,
            )
            for row, note in enumerate(data["notes"])
        ]
        questions = [
            Question(
                each["query"].format(*days_ago),
                each["kind"],
                [{row_of[note] for note in item} for item in each["answers"]],
            )
            for each in data["questions"]
            if each["half"] == half
        ]
        if questions:
            yield RecallSet(path.stem, texts, questions)
        if questions and "project" in data["notes"][0]:
            named = [
                text._replace(text=f"{note['project']}: {text.text}")
                for text, note in zip(texts, data["notes"], strict=True)
            ]
            yield RecallSet(f"{path.stem}-named", named, questions)


def locomo(folder):
    """The questions of categories 1 to 4 that cite a turn."""
    paths = sorted(Path(folder).glob("*.json"))
    if not paths:
        raise SystemExit(f"{folder} holds no LoCoMo conversation, one to a .json file.")
    for path in paths:
        data = _read(path)
        conversation, texts, row_of = data.get("conversation", data), [], {}
        for session, turns in conversation.items():
            if re.fullmatch(r"session_\d+", session):
                start = _session_ms(conversation[f"{session}_date_time"])
                for at, turn in enumerate(turns):
                    row_of[turn["dia_id"]] = len(texts)
                    texts.append(Text(_turn_text(turn), start + 1000 * at, session=session))
        questions = []
        for each in data["qa"]:
            cited = set(re.findall(r"D\d+:\d+", " ".join(each["evidence"]))) & row_of.keys()
            if each["category"] <= 4 and cited:
                answers = [{row_of[turn]} for turn in sorted(cited)]
                questions.append(Question(each["question"], str(each["category"]), answers))
        yield RecallSet(f"locomo-{path.stem}", texts, questions)


def outside_notes(path):
    """A list of stores, each with `notes`, and `questions` whose `answers` are positions."""
    for at, store in enumerate(_read(Path(path))):
        texts = [
            Text(note["text"], _ms(datetime.fromisoformat(note["when"]).replace(tzinfo=UTC)))
            for note in store["notes"]
        ]
        questions = [Question(each["q"], "", [set(each["answers"])]) for each in store["questions"]]
        yield RecallSet(f"{Path(path).stem}-{at}", texts, questions)


def updated_notes(path):
    """As `outside_notes`, where each two notes are the versions of one fact."""
    for each in outside_notes(path):
        yield each._replace(
            texts=[t._replace(fact=str(row // 2)) for row, t in enumerate(each.texts)]
        )


def longmemeval(path):
    """One store a question, dated so that the question is asked now. An item is a session."""
    now = _ms(datetime.now(UTC))
    with gzip.open(path) as lines:
        for at, data in enumerate(map(json.loads, lines)):
            shift, texts, answers = now - _haystack_ms(data["question_date"]), [], {}
            sessions = (data[f"haystack_{name}"] for name in ("session_ids", "dates", "sessions"))
            for number, (name, date, turns) in enumerate(zip(*sessions, strict=True)):
                if name in data["answer_session_ids"]:
                    answers.setdefault(name, set()).update(
                        range(len(texts), len(texts) + len(turns))
                    )
                start = _haystack_ms(date) + shift
                texts += (
                    Text(turn["content"].strip() or "…", start + 1000 * place, session=f"s{number}")
                    for place, turn in enumerate(turns)
                )
            question = Question(data["question"], data["question_type"], list(answers.values()))
            yield RecallSet(f"longmemeval-{at}", texts, [question])


def real_prompts(path, place=0):
    """The messages at this place in the real chats that LongMemEval has among its sessions."""
    prompts = {}
    with gzip.open(path) as lines:
        for data in map(json.loads, lines):
            for name, turns in zip(
                data["haystack_session_ids"], data["haystack_sessions"], strict=True
            ):
                if name.startswith("sharegpt") and len(turns) > place:
                    prompts[name] = turns[place]["content"]
    return list(filter(str.strip, prompts.values()))


def is_found(question, rows):
    return any(item.intersection(rows) for item in question.answers)


def share_found(question, rows):
    return sum(bool(item.intersection(rows)) for item in question.answers) / len(question.answers)


def auc(answerable, unanswerable):
    """The chance that a question with an answer scores above one without."""
    pairs = [(yes > no) + (yes == no) / 2 for yes in answerable for no in unanswerable]
    return sum(pairs) / len(pairs)


def _read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def _ms(moment):
    return int(moment.timestamp() * 1000)


def _session_ms(written):
    return _ms(datetime.strptime(written, "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC))


def _haystack_ms(written):
    return _ms(datetime.strptime(written, "%Y/%m/%d (%a) %H:%M").replace(tzinfo=UTC))


def _turn_text(turn):
    photo = f" [photo: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
    return f"{turn['speaker']}: {turn['text']}{photo}"
