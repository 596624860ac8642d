"""The URLs that choose a service: `<service>[+http|+https]://host:port/path?options`."""

from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import parse_qsl, unquote, urlsplit

from wamp_py.errors import InvalidInput

LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True, repr=False)
class ServiceUrl:
    scheme: str
    host: str
    port: int | None
    path: str
    options: dict[str, str]
    username: str
    password: str

    @classmethod
    def parse(
        cls, url: str, schemes: Collection[str], example: str, options: Collection[str] = ()
    ) -> "ServiceUrl":
        # The URL itself is never quoted back, since it may hold a password.
        try:
            parts = urlsplit(url)
            port = parts.port
        except ValueError:
            raise InvalidInput(f"The URL's host or port is malformed. Write {example}.") from None
        if parts.scheme not in schemes:
            known = ", ".join(f"{scheme}://" for scheme in schemes)
            raise InvalidInput(f"The URL has to start with one of {known}. Write {example}.")
        given = dict(parse_qsl(parts.query, keep_blank_values=True))
        if unknown := sorted(given.keys() - set(options)):
            raise InvalidInput(f'The URL has an unknown option "{unknown[0]}". Write {example}.')
        return cls(
            parts.scheme,
            parts.hostname or "",
            port,
            unquote(parts.path),
            given,
            unquote(parts.username or ""),
            unquote(parts.password or ""),
        )

    @property
    def address(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{host}:{self.port}" if self.port else host

    @property
    def origin(self) -> str | None:
        """HTTPS, unless the host is this machine or the scheme says otherwise."""
        if not self.host:
            return None
        transport = self.scheme.partition("+")[2] or ("http" if self.host in LOOPBACK else "https")
        return f"{transport}://{self.address}"


def web_schemes(service: str) -> tuple[str, ...]:
    return (service, f"{service}+http", f"{service}+https")


def is_url(text: object) -> bool:
    return isinstance(text, str) and "://" in text
