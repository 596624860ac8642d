"""The tool table as TypeScript: `python -m wamp_py.tools.typescript > web/sdk/tools.d.ts`."""

import json
from typing import Any, is_typeddict

from wamp_py.protocol.publish import interface
from wamp_py.tools import outputs
from wamp_py.tools.arguments import DATE, END, START, TIME_RANGE, Parameter
from wamp_py.tools.definitions import TOOLS, Tool

_HEAD = """// Generated from wamp_py/tools by `python -m wamp_py.tools.typescript`.

import type { MemoryContext } from "./protocol.js";

/** An ISO date, or milliseconds since 1970. */
type Moment = string | number;"""
_SCALARS = {"string": "string", "boolean": "boolean", "integer": "number", "number": "number"}


def typescript() -> str:
    records = [
        interface(name, record)
        for name, record in vars(outputs).items()
        if is_typeddict(record) and record.__module__ == outputs.__name__ and name[0] != "_"
    ]
    arguments = [line for tool in TOOLS.values() for line in _arguments(tool)]
    results = [f"  {name}: {outputs.OUTPUTS[name].__name__};" for name in TOOLS]
    tables = [
        "\n".join([f"export interface {name} {{", *lines, "}"])
        for name, lines in {"ToolArguments": arguments, "ToolOutputs": results}.items()
    ]
    return "\n\n".join([_HEAD, *tables, *records]) + "\n"


def _arguments(tool: Tool) -> list[str]:
    lines = [f"  /** {tool.title}. */", f"  {tool.name}: {{"]
    for name, parameter in tool.parameters.items():
        kind = _type_of(parameter)
        member = f"{name}: {kind}" if parameter.required else f"{name}?: {kind} | null"
        lines += [f"    /** {parameter.description} */", f"    {member};"]
    return [*lines, "  };"]


def _type_of(parameter: Parameter) -> str:
    # The schemas name one form of a date, to keep a model's choice simple. Both are read.
    if parameter.kind in (DATE, START, END):
        return "Moment"
    if parameter.kind is TIME_RANGE:
        return "{ start?: Moment; end?: Moment }"
    return _schema_type(parameter.kind.schema)


def _schema_type(schema: dict[str, Any]) -> str:
    match schema:
        case {"enum": choices}:
            return " | ".join(map(json.dumps, choices))
        case {"items": items}:
            return f"ReadonlyArray<{_schema_type(items)}>"
        case {"properties": properties}:
            members = (
                f"{name}{'' if name in schema.get('required', ()) else '?'}: {_schema_type(each)}"
                for name, each in properties.items()
            )
            return f"{{ {'; '.join(members)} }}"
        case {"type": kind}:
            return _SCALARS.get(kind, "object")
    return "unknown"


if __name__ == "__main__":
    print(typescript(), end="")
