"""Export and import as a page asks for them."""

import json

from tests.transfer.files import source_of
from wamp_py.memory.call import Call


async def export(app, **params):
    return (await app.request("transfer.export_file", params))["blob"]


async def records(app, **params):
    return json.loads(await export(app, **params))["records"]


async def preview(app, content, space=None, **params):
    blob = source_of(content, "memories")
    return await app.request("transfer.preview", params, blob=blob, space=space)


async def attempt(app, content, space=None, id=None, **params):
    blob = source_of(content, "memories")
    return await app.request("transfer.import_file", params, blob=blob, space=space, id=id)


async def bring(app, content, **params):
    result = await attempt(app, content, **params)
    assert result["ok"], result
    return result


async def undo(app, result):
    return await app.request("transfer.undo", {"batch": result["batch"]})


async def entries(app, space=None):
    """Newest first."""
    return (await app.tool("list_lore", limit=100, space=space))["entries"]


async def texts(app, space=None):
    return sorted(entry["text"] for entry in await entries(app, space))


async def total(app):
    return (await app.tool("list_lore"))["total"]


async def revise(app, entry_id, text, space="default"):
    return await app.memory.entries.revise(Call(space=space), entry_id, None, text=text)


async def history(app, entry_id):
    return sorted(each.entry.text for each in await app.memory.history.of(Call(), entry_id))


def is_stored(app, word):
    stored = [*app.storage.records.values(), *app.storage.segments.values()]
    return any(word.encode() in data for data in stored)


def numbered(count):
    return "\n".join(f"- Fact number {number}" for number in range(count))
