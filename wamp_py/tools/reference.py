"""The tool table as Markdown, for docs/tools.md: `python -m wamp_py.tools.reference`."""

from wamp_py.tools.definitions import NO_SECRETS, TOOLS, UNTRUSTED, Tool


def reference() -> str:
    return "\n".join(map(_section, TOOLS.values()))


def _section(tool: Tool) -> str:
    description = tool.description.replace(NO_SECRETS, "").replace(UNTRUSTED, "").strip()
    lines = [f"### `{tool.name}`", "", description, ""]
    for name, parameter in tool.parameters.items():
        schema = parameter.kind.schema
        kind = ", ".join(f"`{choice}`" for choice in schema.get("enum", ())) or schema["type"]
        required = ", required" if parameter.required else ""
        default = "" if parameter.default is None else f" Default `{parameter.default}`."
        lines.append(f"- `{name}` ({kind}{required}): {parameter.description}{default}")
    return "\n".join([*lines, ""])


if __name__ == "__main__":
    print(reference(), end="")
