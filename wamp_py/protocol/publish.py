"""Writes the protocol's types as TypeScript and as JSON Schema.

After changing a type, run `python -m wamp_py.protocol.publish web/sdk`.
"""

import json
import sys
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, is_typeddict

from wamp_py.protocol import discovery, grants, types
from wamp_py.protocol.validation import Shape, members_of, shape_of

_BANNER = "// Generated from wamp_py/protocol by `python -m wamp_py.protocol.publish`."
_DECLARED = {**vars(types), **vars(discovery)}
RECORDS: dict[str, Any] = {name: hint for name, hint in _DECLARED.items() if is_typeddict(hint)}
_ENUMS = {hint: name for name, hint in _DECLARED.items() if get_origin(hint) is Literal}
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


def typescript() -> str:
    blocks = [_BANNER]
    blocks += [f"export type {name} = {_union(hint)};" for hint, name in _ENUMS.items()]
    blocks += [interface(name, record) for name, record in RECORDS.items()]
    events = [f"  {name}: CustomEvent<{data.__name__}>;" for name, data in discovery.EVENTS.items()]
    blocks.append("\n".join(["export interface ProtocolEventMap {", *events, "}"]))
    return "\n\n".join(blocks) + "\n"


def interface(name: str, record: Any) -> str:
    """A TypedDict as a TypeScript interface."""
    lines = [f"/** {record.__doc__} */"] if record.__doc__ else []
    lines.append(f"export interface {name} {{")
    for member, shape in members_of(record).items():
        if shape.note:
            lines.append(f"  /** {shape.note} */")
        optional = "" if member in record.__required_keys__ else "?"
        lines.append(f"  {member}{optional}: {_type_name(shape.hint)};")
    return "\n".join([*lines, "}"])


def _type_name(hint: Any) -> str:
    if hint is Any:
        return "unknown"
    if is_typeddict(hint):
        return str(hint.__name__)
    if get_origin(hint) is Literal:
        return _ENUMS.get(hint) or _union(hint)
    if get_origin(hint) is list:
        return f"{_type_name(get_args(hint)[0])}[]"
    if get_origin(hint) is dict:
        return f"Record<string, {_type_name(get_args(hint)[1])}>"
    return "number" if hint is int else _SCALARS[hint]


def _union(literal: Any) -> str:
    return " | ".join(json.dumps(value) for value in get_args(literal))


def constants() -> str:
    """The figures that a page needs before the engine has started."""
    figures = {
        "DEFAULT_TOP_K": types.DEFAULT_TOP_K,
        "MAX_TOP_K": types.MAX_TOP_K,
        "QUIET_MS": grants.QUIET_MS,
    }
    lines = [f"export const {name} = {value};" for name, value in figures.items()]
    return "\n".join([_BANNER, *lines]) + "\n"


def published_files() -> dict[str, str]:
    return {
        "constants.js": constants(),
        "protocol.d.ts": typescript(),
    }


if __name__ == "__main__":
    for file_name, content in published_files().items():
        Path(sys.argv[1], file_name).write_text(content, encoding="utf-8")
