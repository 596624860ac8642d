"""The caller of an operation and the space that it works in, both fixed when the call starts."""

from dataclasses import dataclass, field, replace
from typing import Literal

from wamp_py.memory.limits import check_name

DEFAULT_SPACE = "default"

CallerKind = Literal["person", "tool", "scribe", "app", "import", "page"]
Access = Literal["read", "write"]


@dataclass(frozen=True)
class Caller:
    kind: CallerKind
    name: str = ""  # an app's name for itself
    origin: str = ""
    client: str | None = None  # the name of the MCP client, such as "Cursor"

    @property
    def is_agent(self) -> bool:
        """Agents obey the person's switch, and what they forget waits in the bin."""
        return self.kind in ("tool", "scribe", "app")

    @property
    def author(self) -> str:
        return f"app:{self.name or self.origin}" if self.kind == "app" else self.kind

    @property
    def signature(self) -> str:
        """The author and the client in one, for where there is one field to name the caller."""
        return f"client:{self.client}" if self.client else self.author


PERSON = Caller("person")


@dataclass(frozen=True)
class Call:
    caller: Caller = field(default=PERSON)
    space: str = DEFAULT_SPACE
    request: str | None = None  # good for one write: a second with the same id has no effect
    tab: str | None = None
    action: str = ""  # the tool or method, for the list of recent activity
    began: int | None = None  # a call that began before the store was erased may not write

    def __post_init__(self) -> None:
        check_name(self.space, "A space's id")

    def step(self, name: str) -> "Call":
        """The same call, for another of several writes that one request makes."""
        return replace(self, request=self.request and f"{self.request}/{name}")


IMPORT = Caller("import")
