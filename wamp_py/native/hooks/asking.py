"""Hands an event to a server that has the store open, which spares a hook loading the models."""

import json
import os
import socket
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from wamp_py._version import __version__
from wamp_py.native.hooks.events import Answer, Event
from wamp_py.native.hooks.folder import folder_of

GREETING = f"wamp-py {__version__}\n".encode()
GREETING_SECONDS = 1.0  # a server that is suspended, as by Ctrl+Z, still seems to listen


def ask_a_server(db: str, event: Event, space: str | None) -> Answer | None:
    """None if no server answers."""
    for connection in connections(db):
        with suppress(OSError, ValueError), connection, connection.makefile("rwb") as stream:
            if stream.readline() == GREETING:
                connection.settimeout(None)
                stream.write(json.dumps([space, *event]).encode() + b"\n")
                stream.flush()
                return Answer(**json.loads(stream.readline()))
    return None


def connections(db: str) -> Iterator[socket.socket]:
    """To each of this person's servers on the store. What a killed one left is cleared away."""
    for link in sorted(folder_of(db).glob("*.socket")) if hasattr(socket, "AF_UNIX") else ():
        address, connection = link.resolve(), socket.socket(socket.AF_UNIX)
        connection.settimeout(GREETING_SECONDS)
        try:
            # Anyone could make a folder of that name again, once the system has cleared it.
            if address.parent.stat().st_uid != os.getuid():
                raise FileNotFoundError
            connection.connect(str(address))
        except OSError as error:
            connection.close()
            if isinstance(error, FileNotFoundError | ConnectionRefusedError):
                remove(link)
        else:
            yield connection


def remove(link: Path) -> None:
    address = link.resolve()
    with suppress(OSError):
        link.unlink()
        if address.is_socket():
            address.unlink()
            address.parent.rmdir()
