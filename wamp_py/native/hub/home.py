"""The hub's private folder, and the tokens in it.

They are kept outside the store, so that they outlive "Erase everything" and stay out of its copies.
"""

import hmac
import secrets
from pathlib import Path
from typing import Literal, get_args

from wamp_py.errors import InvalidInput
from wamp_py.native.paths import folder_beside

Holder = Literal["person", "agents"]
HOLDERS: tuple[Holder, ...] = get_args(Holder)


def home_of(db: str) -> Path:
    if db == ":memory:":
        raise InvalidInput("No other program could share :memory:. Name a file with --db.")
    return folder_beside(db, ".hub")


def is_same(given: str, secret: str) -> bool:
    return bool(secret) and secrets.compare_digest(given.encode(), secret.encode())


class Tokens:
    """A file each, read at every request: renewing one shuts its holders out at once."""

    def __init__(self, home: Path, port: int = 0) -> None:
        self.run = secrets.token_hex(16)  # names this run of the hub, and is no secret
        self._port = port
        self._home = home
        self._ticket = ""

    def of(self, holder: Holder) -> str:
        """It is made on first use."""
        return self._stored(holder) or self.renew(holder)

    def renew(self, holder: Holder) -> str:
        token = secrets.token_urlsafe(32)
        self._home.parent.mkdir(parents=True, exist_ok=True)
        self._home.mkdir(mode=0o700, exist_ok=True)
        file = self._file(holder)
        file.touch(mode=0o600)
        file.write_text(token)
        return token

    def holder_of(self, token: str) -> Holder | None:
        if is_same(token, self._pass()):
            return "person"
        return next((each for each in HOLDERS if is_same(token, self._stored(each))), None)

    def new_ticket(self) -> str:
        """Stands for the person's token once: a browser's command line is no place for that."""
        self._ticket = secrets.token_urlsafe(32)
        return self._ticket

    def redeem(self, ticket: str) -> str | None:
        if not is_same(ticket, self._ticket):
            return None
        self._ticket = ""
        return self.of("person")

    def _pass(self) -> str:
        """What a browser stores and sends for the person's token. It ends with this run.

        Whichever program serves the port next can read what its pages have stored.
        """
        token, about = self._stored("person"), f"{self._port} {self.run}"
        return token and hmac.new(token.encode(), about.encode(), "sha256").hexdigest()

    def _file(self, holder: Holder) -> Path:
        return self._home / f"{holder}.token"

    def _stored(self, holder: Holder) -> str:
        try:
            return self._file(holder).read_text("ascii").strip()
        except (FileNotFoundError, UnicodeDecodeError):
            return ""
