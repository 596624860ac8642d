"""The name under which an MCP client appears on entries and in the activity list."""

MAX_CHARACTERS = 60

# These announce themselves by an identifier that the person would not recognise.
KNOWN = {
    "claude-ai": "Claude Desktop",
    "claude-code": "Claude Code",
    "codex-mcp-client": "Codex",
    "cursor-vscode": "Cursor",
    "gemini-cli-mcp-client": "Gemini CLI",
    "windsurf-client": "Windsurf",
}
# These give their model a result's structured form, where other clients give it the text.
SHOW_STRUCTURE = ("Claude Code", "Codex")


def client_name(name: str, title: str | None) -> str | None:
    """A client names itself, so this is a label and proves nothing."""
    given = KNOWN.get(name) or title or name
    printable = "".join(each if each.isprintable() else " " for each in given)
    return " ".join(printable.split())[:MAX_CHARACTERS] or None
