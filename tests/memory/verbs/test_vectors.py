from wamp_py.memory.call import Call
from wamp_py.memory.values.entry import NewEntry
from wamp_py.memory.verbs.vectors import AT_ONCE

DAY = 86_400_000


async def test_the_persons_words_get_vectors_first_and_the_newest_of_them(memory, model):
    def turns(role, days):
        return [
            NewEntry(
                f"{role} on day {day}", created=day * DAY, session="chat", metadata={"role": role}
            )
            for day in days
        ]

    other = Call(space=await memory.spaces.create(Call(), "Other"))
    days = range(2 * AT_ONCE, 0, -1)  # The newest is stored first, as in many exports.
    await memory.entries.record_many(Call(), turns("assistant", range(500, 505)), embed=False)
    await memory.entries.record_many(other, turns("user", days), embed=False)

    embedded, embed = [], model.embed
    model.embed = lambda texts: embedded.extend(texts) or embed(texts)
    await memory.vectors.make_all()
    assert set(embedded[:AT_ONCE]) == {f"user on day {day}" for day in days[:AT_ONCE]}
    assert [text.split()[0] for text in embedded] == ["user"] * len(days) + ["assistant"] * 5
