"""Settles, with the sentence model, the statements that the rules leave open.

A statement is kept if it is nearer to the examples of lasting facts than to those of passing
remarks, and it takes the topic of the nearest.
"""

from collections.abc import Sequence

import numpy as np

from wamp_py.learning.statements import Statement
from wamp_py.ports import Model, Vector

NEIGHBOURS = 2
MARGIN = 0.0
TEXTS_AT_ONCE = 16

LASTING = {
    "basics": """I'm a Catholic; I'm a woman in my fifties; I'm Norwegian; I'm an introvert;
        I'm fluent in Arabic; I'm six feet tall; I'm a morning person""",
    "home": """I own a cottage in the countryside; We bought an apartment; I drive a Toyota;
        I have a garden; I cycle to the office; I don't have a driving licence;
        Our house has a heat pump""",
    "family": """I'm a mother of two; My wife teaches at a university; My father passed away;
        My son has autism; We have a labrador; My best friend is called Sam; I'm single;
        We are expecting a baby; I look after my elderly parents; My daughter loves horses""",
    "work": """I'm a software developer; I'm an electrician; I'm a doctor at a hospital;
        I'm a university student; I run my own business; I lead a sales team; I'm a lawyer;
        I joined Google; I'm starting a new job; My boss is called Anna; I'm a photographer;
        I program in Python at work; Our company uses AWS; I have ten years of experience""",
    "health": """I have a bad back; I take medication daily; I have anxiety; I wear glasses;
        I had surgery on my hip; I have insomnia; I use a wheelchair; I'm sober""",
    "food": """I hate mushrooms; I love Thai food; I drink my coffee black; I avoid sugar;
        I cook for my family every day""",
    "interests": """I play the guitar; I play tennis on weekends; I love hiking; I'm a fan of jazz;
        I enjoy reading crime novels; I'm learning French; I knit as a hobby; I'm an Arsenal fan;
        I go to the gym three times a week; I grow vegetables; I volunteer at a charity;
        I'm into video games; I'm new to painting""",
    "plans": """I'm training for a triathlon; I'm saving for retirement; I'm writing a book;
        My goal is to lose weight; I'm preparing for the bar exam; I'm building a startup;
        We are planning our wedding""",
    "preferences": """I use a Mac; I always use dark mode; I like concise explanations;
        I dislike crowds; I'm afraid of heights; I usually go to bed late; I switched to Firefox;
        I learn best from examples; I always book a window seat""",
}
PASSING = """I have a string and an array; I have a table with three rows; I have a CSV file;
    My function returns null; My script crashes; My test is failing; My build is slow;
    I installed the package; I changed the setting; I clicked the button;
    I added a print statement; I'm using the wrong version; I'm calling the API;
    I'm writing a function; I made a typo; I'm using numpy 1.26; My cat knocked over a glass;
    My neighbour is being loud; My boss emailed; I pasted the text; I have a problem;
    I have an idea; I have a few options; I have a request; I have a call later;
    I have a deadline on Friday; I have a cold; My stomach hurts; I slept badly; I'm in a hurry;
    I'm at the airport; I'm running late; I'm so stressed; I'm excited; I'm kidding;
    I'm impressed; I'm not convinced; I ate a sandwich; I went to the shop; I watched a film;
    I have eggs and rice in the fridge; I'm making dinner; I spilled coffee; I lost my keys;
    My wifi is down; My phone won't charge; My sink is leaking; My order hasn't arrived;
    I like the shorter version; I love the ending; I like option two; I'm writing an email;
    I have 5 apples; We have an equation; I received a message; My friend asked me something;
    My essay is too long; I finished the task;
    I moved to Node 20; I can't remember the word; I can't decide"""


class Judge:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._examples = [
            (topic, " ".join(text.split()))
            for topic, texts in (*LASTING.items(), (None, PASSING))
            for text in texts.split(";")
        ]
        self._vectors: Vector | None = None

    async def settle(self, statements: Sequence[Statement]) -> list[Statement]:
        """The same statements. Those still without a topic are passing. Raises NotAvailable."""
        texts = list(dict.fromkeys(each.text for each in statements if not each.topic))
        if not texts:
            return list(statements)
        if self._vectors is None:
            self._vectors = await self._embed([text for _, text in self._examples])
        cosines = await self._embed(texts) @ self._vectors.T
        topics = {text: self._topic(row) for text, row in zip(texts, cosines, strict=True)}
        return [Statement(text, topic or topics[text]) for text, topic in statements]

    def _topic(self, cosines: Vector) -> str | None:
        lasts = np.array([topic is not None for topic, _ in self._examples])
        lasting, passing = (np.sort(cosines[side])[-NEIGHBOURS:].mean() for side in (lasts, ~lasts))
        nearest = int(np.argmax(np.where(lasts, cosines, -1)))
        return self._examples[nearest][0] if lasting - passing > MARGIN else None

    async def _embed(self, texts: Sequence[str]) -> Vector:
        starts = range(0, len(texts), TEXTS_AT_ONCE)
        return np.vstack([await self._model.embed(texts[at : at + TEXTS_AT_ONCE]) for at in starts])
