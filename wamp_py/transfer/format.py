"""Format 1 of the backup, as docs/import-export.md specifies it. It may grow, but never change."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from wamp_py.codex.errors import DynamoError
from wamp_py.codex.requests import read_request
from wamp_py.codex.values.validation import clean_item
from wamp_py.errors import InvalidInput
from wamp_py.memory import limits, schema
from wamp_py.memory.entry import Entry
from wamp_py.memory.history import Revision, revision_of
from wamp_py.memory.items import from_item
from wamp_py.memory.relations import Relation

NAME = "wamp-py"
VERSION = 1

Fields = dict[str, Any]
Check = Callable[[Any, str], object]


def _of_type(kind: type, described: str) -> Check:
    def check(value: Any, name: str) -> None:
        if type(value) is not kind:
            raise InvalidInput(f"{name} must be {described}.")

    return check


_string = _of_type(str, "a string")
_integer = _of_type(int, "a whole number")
_object = _of_type(dict, "an object")
_list = _of_type(list, "a list")


def _number(value: Any, name: str) -> None:
    _integer(value, name)
    if not limits.EARLIEST_MS <= value <= limits.LATEST_MS:
        raise InvalidInput(f"{name} is out of range.")


def _strings(value: Any, name: str) -> None:
    _list(value, name)
    for member in value:
        _string(member, f"Each of {name}")


def _id(value: Any, name: str) -> None:
    _string(value, name)
    if not 0 < len(value.encode("utf-8", "surrogatepass")) <= 1000:
        raise InvalidInput(f"{name} must have 1 to 1,000 bytes.")


def _text(value: Any, name: str) -> None:
    limits.check_text(value)


def _item(value: Any, name: str) -> None:
    try:
        clean_item(value)
    except DynamoError:
        raise InvalidInput(f"{name} must be DynamoDB JSON.") from None


def _extra(value: Any, name: str) -> None:
    _item(value, name)
    if (
        from_item({"text": {"S": "any"}} | value | schema.key(schema.partition("any"), "any")).extra
        != value
    ):
        raise InvalidInput(f"{name} may not hold an entry's own attributes.")


def _definition(value: Any, name: str) -> None:
    _object(value, name)
    try:
        read_request("CreateTable", value | {"TableName": "any"})
    except DynamoError:
        raise InvalidInput(f"{name} must be a CreateTable request.") from None


def _revisions(value: Any, name: str) -> None:
    _list(value, name)
    for revision in value:
        _object(revision, f"Each of {name}")
        checks = _VERSION | {"replaced": _number, "merged_from": _id}
        _check_fields(revision, checks, ("text", "updated", "version", "replaced"))


# What one version of an entry holds. The order is that of the file.
_VERSION: dict[str, Check] = {
    "text": _text,
    "tags": _strings,
    **dict.fromkeys(("created", "updated", "version"), _number),
    **dict.fromkeys(("author", "editor", "type", "source", "origin", "agent", "session"), _string),
    "pinned": _of_type(bool, "true or false"),
    "metadata": limits.check_metadata,
    **dict.fromkeys(("position", "expires", "superseded_at"), _number),
    "supersedes": _strings,
    "superseded_by": _string,
    "extra": _extra,
}
_RELATION: dict[str, Check] = {
    "source": _id,
    "target": _id,
    "type": limits.check_name,
    "properties": limits.check_metadata,
    "created": _number,
    "author": _string,
}
# For each kind of record: its fields, and those of them that it must have.
KINDS: dict[str, tuple[dict[str, Check], tuple[str, ...]]] = {
    "space": ({"id": limits.check_name, "name": limits.check_name}, ("id",)),
    "entry": (
        {"space": limits.check_name, "id": _id, **_VERSION, "revisions": _revisions},
        ("space", "id", "text", "created", "updated", "version"),
    ),
    "relation": (
        {"space": limits.check_name, **_RELATION},
        ("space", "source", "target", "type", "created"),
    ),
    "table": ({"name": _string, "definition": _definition, "ttl": _string}, ("name", "definition")),
    "item": ({"table": _string, "item": _item}, ("table", "item")),
}


def checked(kind: str, record: Fields) -> Fields:
    """The fields that this release knows. Raises InvalidInput."""
    return _check_fields(record, *KINDS[kind])


def _check_fields(record: Fields, checks: Mapping[str, Check], required: tuple[str, ...]) -> Fields:
    fields = {name: record[name] for name in checks if record.get(name) is not None}
    for name in required:
        if name not in fields:
            raise InvalidInput(f'"{name}" is missing.')
    for name, value in fields.items():
        checks[name](value, f'"{name}"')
    return fields


def entry_fields(entry: Entry, history: Iterable[Revision]) -> Fields:
    revisions = [
        _version_fields(revision.entry)
        | {"replaced": revision.replaced}
        | ({"merged_from": revision.merged_from} if revision.merged_from else {})
        for revision in history
    ]
    fields = {"space": entry.space, "id": entry.id, **_version_fields(entry)}
    return fields | ({"revisions": revisions} if revisions else {})


def entry_from(fields: Fields) -> tuple[Entry, list[Revision]]:
    """The inverse of `entry_fields`."""

    def version(written: Fields) -> Entry:
        known = {name: written[name] for name in _VERSION if written.get(name) is not None}
        known.setdefault("created", fields["created"])
        known.setdefault("editor", known.setdefault("author", "import"))
        for name in ("tags", "supersedes"):
            known[name] = tuple(known.get(name, ()))
        return Entry(id=fields["id"], space=fields["space"], **known)

    return version(fields), [
        revision_of(version(written), written["replaced"], written.get("merged_from"))
        for written in fields.get("revisions", ())
    ]


def relation_fields(space: str, relation: Relation) -> Fields:
    return {"space": space} | {name: getattr(relation, name) for name in _RELATION}


def relation_from(fields: Fields) -> Relation:
    given: Fields = {"properties": {}, "author": "import"} | fields
    return Relation(**{name: given[name] for name in _RELATION})


def _version_fields(entry: Entry) -> Fields:
    """Without what is false, absent or an empty list. Batch and vectors are this store's alone."""
    fields = {name: getattr(entry, name) for name in _VERSION}
    fields["extra"] = dict(entry.extra) or None
    return {
        name: list(value) if isinstance(value, tuple) else value
        for name, value in fields.items()
        if value is not None and value is not False and value != ()
    }
