"""WAMP's types as JSON Schema, for the built folder."""

from typing import Any, Literal, get_args, get_origin, is_typeddict

from wamp_py.protocol import discovery, types
from wamp_py.protocol.validation import Shape, members_of, shape_of

DECLARED = {**vars(types), **vars(discovery)}
RECORDS: dict[str, Any] = {name: hint for name, hint in DECLARED.items() if is_typeddict(hint)}
_SCALARS = {str: "string", bool: "boolean", int: "integer", float: "number"}
_BOUND_KEYWORDS = {str: ("minLength", "maxLength"), list: ("minItems", "maxItems")}


def json_schema() -> dict[str, Any]:
    """One document with a definition under `$defs` for each type."""
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Web Agent Memory Protocol 1.0",
        "$defs": {name: _record_schema(record) for name, record in RECORDS.items()},
    }


def _record_schema(record: Any) -> dict[str, Any]:
    return {
        "type": "object",
        **({"description": record.__doc__} if record.__doc__ else {}),
        "properties": {name: _schema(shape) for name, shape in members_of(record).items()},
        "required": sorted(record.__required_keys__),
    }


def _schema(shape: Shape) -> dict[str, Any]:
    hint, kind = shape.hint, get_origin(shape.hint) or shape.hint
    schema: dict[str, Any]
    if hint is Any:
        schema = {}
    elif is_typeddict(hint):
        schema = {"$ref": f"#/$defs/{hint.__name__}"}
    elif kind is Literal:
        schema = {"enum": list(get_args(hint))}
    elif kind is list:
        schema = {"type": "array", "items": _schema(shape_of(get_args(hint)[0]))}
    elif kind is dict:
        schema = {"type": "object", "additionalProperties": _schema(shape_of(get_args(hint)[1]))}
    else:
        schema = {"type": _SCALARS[hint]}
    least, most = _BOUND_KEYWORDS.get(kind, ("minimum", "maximum"))
    extras = {least: shape.bounds.least, most: shape.bounds.most, "description": shape.note or None}
    return schema | {keyword: value for keyword, value in extras.items() if value is not None}
