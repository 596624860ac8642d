"""Every failure a caller can act on. A message names the cause and the way out."""

from typing import Any


class WampError(Exception):
    """The base of this package's errors; `code` is what tools and pages see."""

    code = "NOT_AVAILABLE"

    def to_json(self) -> dict[str, Any]:
        return {"code": self.code, "message": str(self)}


class InvalidInput(WampError):
    """An argument is missing, mistyped or past a limit."""

    code = "INVALID_INPUT"


class NotFound(WampError):
    """No entry, relation or space has that id."""

    code = "NOT_FOUND"


class Conflict(WampError):
    """Someone else changed it first. `current` is what is stored now."""

    code = "CONFLICT"

    def __init__(self, message: str, current: Any = None) -> None:
        super().__init__(message)
        self.current = current


class PermissionDenied(WampError):
    """The person has not allowed this."""

    code = "PERMISSION_DENIED"


class Cancelled(WampError):
    """A long job was stopped before its end."""

    code = "CANCELLED"


class StorageFull(WampError):
    """The browser's quota or the disk has no room for the write."""

    code = "STORAGE_FULL"


class NotAvailable(WampError):
    """Storage, the model or an outside service cannot be reached."""

    code = "NOT_AVAILABLE"
