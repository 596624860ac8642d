import csv
import io

import pytest
from markdown import markdown

from tests.support import LocalApp
from tests.transfer.stores import bring, entries, export

FORMULAS = ["=1+1", "+1", "-2 degrees", "@SUM(A1)", "\t=1", " =1", "＝1"]
AWKWARD = [
    *("=1+1", "'=quoted", "'tis", 'a;=1+1,"b"', "# Not a heading\n\n## 2024-01-01\nTags: none"),
    *("<script>alert(1)</script>", "![x](https://example.com/x.png)", "[a]: /b", "a\\<b> \\ c"),
    *("```\nopen fence", "> quoted", "Zoë 😀"),
]


async def test_a_cell_that_starts_like_a_formula_stays_text(app):
    for day, text in enumerate(FORMULAS, 1):
        await app.record(text, tags=["=tag"], when=f"2024-03-{day:02}")
    exported = await export(app, format="csv")
    rows = list(csv.DictReader(io.StringIO(exported.decode("utf-8-sig"), newline="")))
    assert [row["text"] for row in rows] == [f"'{text}" for text in FORMULAS]
    assert (rows[0]["tags"], rows[0]["created"]) == ("'=tag", "2024-03-01T00:00:00Z")


async def test_markdown_loads_and_runs_nothing(app):
    for text in AWKWARD:
        await app.record(text, tags=["<b>"])
    page = markdown((await export(app, format="markdown")).decode())
    assert "&lt;script&gt;" in page
    assert not any(tag in page for tag in ("<script", "<img", "<a ", "<b>"))


@pytest.mark.parametrize("format_name", ["csv", "markdown"])
async def test_they_can_be_imported_again(app, format_name):
    for text in AWKWARD:
        await app.record(text, tags=["a b", "c"], pinned=text == "'tis")
    exported, other = await export(app, format=format_name), LocalApp()
    await bring(other, exported)

    def kept(listed):
        return [[entry[name] for name in ("text", "tags", "created", "pinned")] for entry in listed]

    assert kept(await entries(other)) == kept(await entries(app))
    assert not (await bring(app, exported))["changes"]


@pytest.mark.parametrize("format_name", ["csv", "markdown"])
async def test_what_reading_takes_away_is_no_edit(app, format_name):
    for text in ("Quoi\xa0?", "    return 1\n", "Zoe\u0308", "a\rb", "ก\u200bข", "cut \ud83d"):
        await app.record(text, tags=[text])
        await app.tool("memory_unified_store", content=f"{text}.", metadata={"of": [text]})
    before = await entries(app)
    assert not (await bring(app, await export(app, format=format_name)))["changes"]
    assert await entries(app) == before


@pytest.mark.parametrize("day", ["1961-05-04", "1972-01-01"])
async def test_markdown_gives_back_an_early_date(app, day):
    entry, other = await app.record("Moved to Ghent", when=day), LocalApp()
    assert not (await bring(other, await export(app, format="markdown")))["notices"]
    assert (await entries(other))[0]["updated"] == entry["updated"]
