"""Brings in a site's own tables. Items have no history, so a merge keeps those that are here."""

from collections.abc import Sequence

from wamp_py.memory.imports.step import Step
from wamp_py.memory.store import site_tables
from wamp_py.memory.values.records import Fields


async def plan_table(step: Step, fields: Fields) -> bool:
    """Whether the table must be made. It is journalled first: no transaction can make one."""
    if not step.plan.tables.keeps_site_tables:
        step.skip("A site's table is not made in an outside database", fields["name"])
        return False
    if site_tables.is_reserved(fields["name"]) or fields["name"] in step.plan.tables.site_tables():
        return False
    step.journal("table", fields["name"])
    step.counts["tables"] += 1
    return True


async def create_table(step: Step, fields: Fields) -> None:
    await site_tables.create_table(step.plan, fields)


async def merge_items(step: Step, table: str, items: Sequence[tuple[Fields, str]]) -> None:
    """Each item comes with its place in the file."""
    key_names = await site_tables.key_names(step.plan, table)
    for item, where in items:
        if key_names is None and step.is_preview and not site_tables.is_reserved(table):
            step.counts["items"] += 1  # its table is only made by the import itself
        elif key_names is None or site_tables.is_memorys(table, item):
            step.skip("An item has no table of the site's to go into", where)
        elif not item.keys() >= set(key_names):
            step.skip("An item lacks the key that its table has here", where)
        else:
            await _merge_item(step, table, {name: item[name] for name in key_names}, item, where)


async def _merge_item(step: Step, table: str, key: Fields, item: Fields, where: str) -> None:
    stored, is_the_same = await site_tables.standing(step.plan, table, key, item)
    if is_the_same:
        return
    if stored and (not step.options.replace or site_tables.is_memorys(table, stored)):
        step.skip("A site's item with the same key is here, and is kept", where)
        return
    step.journal_item(site_tables.put_item(step.plan, table, key, item, stored))
    step.counts["items"] += 1
