import pytest

from tests.support import Refused

DAY = 86_400_000
MARCH_1 = 1_709_251_200_000
MEMORIES = [
    {"text": "Took the night train to Vienna", "timestamp": MARCH_1, "tags": ["travel"]},
    {"text": "Is allergic to walnuts", "timestamp": MARCH_1 + DAY, "tags": ["food"]},
    {"text": "Missed the train home!", "timestamp": MARCH_1 + 2 * DAY, "tags": ["travel"]},
]
VIENNA, WALNUTS, MISSED = (memory["text"] for memory in MEMORIES)


async def filled(site):
    await site.allow()
    await site.provide(*MEMORIES)
    return site


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [MISSED, WALNUTS, VIENNA]),
        ({"relevanceQuery": "  ", "topK": 1}, [MISSED]),
        ({"relevanceQuery": "Vienna train", "topK": 2}, [VIENNA, MISSED]),
        ({"categories": ["FOOD", "sport"]}, [WALNUTS]),
        ({"timeRange": {"start": MARCH_1 + DAY}}, [MISSED, WALNUTS]),
        ({"timeRange": {"start": MARCH_1, "end": MARCH_1}}, [VIENNA]),
        (
            {"relevanceQuery": "Vienna train", "timeRange": {"start": MARCH_1 + 1}, "topK": 1},
            [MISSED],
        ),
        ({"relevanceQuery": "train", "categories": ["sport"]}, []),
    ],
)
async def test_options_choose_the_memories(site, options, expected):
    assert await (await filled(site)).texts(**options) == expected


async def test_top_k_has_a_default_and_is_clamped(site):
    await site.allow()
    await site.provide(*(f"Note {number}" for number in range(120)))
    assert [len(await site.texts()), len(await site.texts(topK=5000))] == [50, 100]


async def test_a_backwards_time_range_is_refused(site):
    with pytest.raises(Refused, match="starts after it ends"):
        await (await site.allow()).read(timeRange={"start": 2, "end": 1})


async def test_a_memory_comes_back_as_given_in_each_format(site):
    given = {"text": " Two  spaces\n", "relevance": 0.25, "timestamp": MARCH_1, "source": "ide"}
    metadata = {"z": [1.5, None, {"é": ""}], "a": True}
    await (await site.allow()).provide(given | {"metadata": metadata}, tags=["code"])

    assert (await site.read(format="raw"))["memories"] == [given | {"metadata": metadata}]
    [structured] = (await site.read(includeMetadata=False))["memories"]
    assert structured == given | {"id": structured["id"], "tags": ["code"]}


async def test_topics_summary_and_narrative_come_from_the_memories(site):
    await filled(site)
    context = await site.read(categories=["travel"], format="narrative")
    assert context["topics"][:2] == ["travel", "train"]
    assert context["summary"] == (
        "2 memories from 2024-03-01 to 2024-03-03, about travel, train, missed. "
        f"Most recent: {MISSED}"
    )
    assert context["narrative"] == f"On 2024-03-01: {VIENNA}.\n\nOn 2024-03-03: {MISSED}"
    nothing = {"memories": [], "topics": [], "summary": "No memories match."}
    assert await site.read(categories=["sport"]) == nothing


async def test_no_part_of_a_context_holds_a_secret(site, app):
    await site.allow()
    secret = "My password is swordfish"
    await site.provide(
        {"text": secret, "source": secret, "metadata": {"pwd": "swordfish"}}, tags=[secret]
    )
    for style in ("raw", "structured", "narrative"):
        assert "swordfish" not in str(await site.read(format=style))
    assert (await app.request("entries.browse"))["entries"][0]["text"] == secret


async def test_without_the_model_it_goes_by_keywords_and_says_so(site, model):
    model.fault = "The model did not load."
    await site.allow()
    assert "only by keyword" in (await site.provide(*MEMORIES))["warnings"][0]
    context = await site.read(relevanceQuery="walnuts")
    assert (context["memories"][0]["text"], "keywords only" in context["degraded"]) == (
        WALNUTS,
        True,
    )
