"""The counts behind `wampPy.status()`."""

import asyncio


async def test_counts_are_saved_soon_after_a_write_with_the_stores_sequence(app):
    old = await app.record("Lives in Leeds")
    await app.record("Lives in York", supersedes=old["id"])
    await app.tool("forget_lore", id=(await app.record("Likes tea"))["id"])
    await app.record("Size 42", space="shop")

    async with asyncio.timeout(30):
        while app.events[-1][0] != "counted":
            await asyncio.sleep(0.01)
    assert await app.vault.get("counts") == {
        "sequence": app.codex.database.state.sequence,
        "spaces": {"default": 1, "shop": 1},
    }
