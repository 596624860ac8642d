"""The endpoint that a site offers."""

import pytest

from tests.scribe.scripted import MODEL, says
from tests.support import Refused


@pytest.fixture(autouse=True)
def offer(page, endpoint):
    page.site = {"url": endpoint.url, "model": "small"}


async def test_nothing_goes_there_until_the_person_has_been_told_of_that_url(page, endpoint):
    with pytest.raises(Refused, match="Nothing was sent"):
        await page.request("say", text="Hello")
    await page.request("say", text="Hello", told=endpoint.url)
    endpoint.will(says("Hi"))
    assert (await page.run())["state"] == "done"
    assert (await page.request("chat"))["site"]["standing"] == "told"

    page.site["url"] += "/other"
    with pytest.raises(Refused, match="Nothing was sent"):
        await page.request("say", text="Hello", told=endpoint.url)
    assert [body["model"] for body in endpoint.bodies] == ["small"]


async def test_the_person_can_decline_it(page, endpoint):
    await page.request("use_site", use=False)
    assert await page.request("say", text="Hello", told=endpoint.url) == {"working": False}
    assert (await page.request("chat"))["endpoint"] is None


async def test_their_own_endpoint_comes_first_and_its_key_stays_there(page, endpoint):
    await page.configure(key="sk-own")
    await page.ask("Hello", says("Hi"))
    await page.request("unconfigure")
    await page.request("say", text="Again", told=endpoint.url)
    endpoint.will(says("Hi"))
    await page.run()
    assert [body["model"] for body in endpoint.bodies] == [MODEL, "small"]
    assert "authorization" not in endpoint.headers[1]


async def test_a_bad_attribute_is_named_and_the_chat_still_works(page):
    page.site = {"url": "localhost:11434"}
    assert "data-endpoint" in (await page.request("chat"))["site"]["problem"]
    assert await page.request("say", text="Hello") == {"working": False}
