"""A page can store half of a surrogate pair, which UTF-8, and so most libraries, cannot carry."""

from typing import Any


def encodable(value: Any) -> Any:
    """The same string, list or dict, with "?" for each such half."""
    match value:
        case str():
            return value.encode(errors="replace").decode()
        case list() | tuple():
            return [encodable(member) for member in value]
        case dict():
            return {encodable(name): encodable(member) for name, member in value.items()}
    return value
