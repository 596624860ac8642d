"""The OpenAI-compatible endpoint that the person chose, and where its key may be kept."""

import hashlib
import secrets
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any
from urllib.parse import urlsplit

from wamp_py.errors import InvalidInput, NotAvailable
from wamp_py.network import is_local, origin_of
from wamp_py.ports import Vault

VAULT_KEY = "scribe/endpoint"
FORMAT = 1
SITE = "site"
"""The id of the endpoint that the site offers."""
DEFAULT_TIMEOUT = 120
MAX_TIMEOUT = 900
COMPLETIONS_PATH = "/chat/completions"
MIN_CONTEXT = 2048
LOCAL_CONTEXT = 4096
"""The tokens that Ollama and LM Studio allow by default. Ollama cuts off the rest in silence."""
OLLAMA_PORT = 11434


@dataclass(frozen=True)
class Preset:
    name: str
    url: str
    model: str = ""
    local: bool = False
    cors_advice: str = ""
    """How to let a page in. `{origin}` stands for the page's origin."""
    headers: Mapping[str, str] = field(default_factory=dict)
    context: int | None = None

    def public(self) -> dict[str, Any]:
        return {"name": self.name, "url": self.url, "model": self.model, "local": self.local}


PRESETS = (
    Preset("OpenAI", "https://api.openai.com/v1", "gpt-6-luna"),
    Preset(
        "Anthropic",
        "https://api.anthropic.com/v1",
        "claude-haiku-4-5",
        headers={"anthropic-dangerous-direct-browser-access": "true"},
    ),
    Preset(
        "Google Gemini",
        "https://generativelanguage.googleapis.com/v1beta/openai",
        "gemini-flash-latest",
    ),
    Preset("OpenRouter", "https://openrouter.ai/api/v1", "openrouter/auto"),
    Preset("Groq", "https://api.groq.com/openai/v1", "openai/gpt-oss-120b", context=8000),
    Preset("Mistral", "https://api.mistral.ai/v1", "mistral-small-latest"),
    Preset(
        "Ollama",
        f"http://localhost:{OLLAMA_PORT}/v1",
        "qwen3",
        local=True,
        cors_advice="Start Ollama with OLLAMA_ORIGINS={origin}.",
    ),
    Preset(
        "LM Studio",
        "http://localhost:1234/v1",
        local=True,
        cors_advice="Switch on Enable CORS in LM Studio's server settings.",
    ),
    Preset("llama.cpp", "http://localhost:8080/v1", "default", local=True),
)


@dataclass(frozen=True)
class Endpoint:
    id: str
    """Stays while one server is used with a key. A tab's key is sent only under its own id."""
    url: str
    model: str
    timeout: float = DEFAULT_TIMEOUT
    uses_key: bool = False
    remember_key: bool = False
    key: str = field(default="", repr=False)
    context: int | None = None
    """The tokens that the model can take, if the person said."""

    @property
    def is_sites(self) -> bool:
        return self.id == SITE

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

    @property
    def preset(self) -> Preset | None:
        origin = origin_of(self.url).replace("//127.0.0.1:", "//localhost:")
        return next((preset for preset in PRESETS if origin_of(preset.url) == origin), None)

    @property
    def is_local(self) -> bool:
        return is_local(self.url)

    @property
    def may_be_ollama(self) -> bool:
        return self.is_local or urlsplit(self.url).port == OLLAMA_PORT

    @property
    def context_limit(self) -> int | None:
        """The tokens that a request and its reply must fit in, or None if there is ample room."""
        if self.context:
            return self.context
        if self.may_be_ollama:
            return LOCAL_CONTEXT
        return self.preset.context if self.preset else None

    @property
    def speaker(self) -> str:
        """Names this model at this URL. It is a digest, as a URL may hold a secret."""
        return hashlib.sha256(ascii((self.url, self.model)).encode()).hexdigest()[:12]

    @property
    def lacks_key(self) -> bool:
        """The key was given for a visit that is over, or in another tab."""
        return self.uses_key and not self.key

    @property
    def headers(self) -> dict[str, str]:
        """As few as can be: some servers fail the CORS preflight on any other."""
        headers = dict(self.preset.headers) if self.preset else {}
        if self.key:
            headers["Authorization"] = f"Bearer {self.key}"
        return headers

    def address(self, path: str) -> str:
        parts = urlsplit(self.url)
        return parts._replace(path=parts.path.removesuffix(COMPLETIONS_PATH) + path).geturl()

    def public(self) -> dict[str, Any]:
        """What the page may show: everything but the key."""
        shown = {**asdict(self), "host": self.host, "lacks_key": self.lacks_key}
        shown["is_sites"] = self.is_sites
        del shown["key"]
        return shown

    def visit_key(self) -> dict[str, str] | None:
        """What the tab must hold, and hand back to `load`, of a key that is not remembered."""
        return None if self.remember_key or not self.key else {"endpoint": self.id, "key": self.key}


def from_form(form: Mapping[str, Any], current: Endpoint | None) -> Endpoint:
    """Checks the set-up form. With no `key` in it, the current one is kept for the same server."""
    url = _checked_url(_text(form, "url"))
    model = _text(form, "model")
    if not model:
        raise InvalidInput("Name the model to use, as the endpoint spells it.")
    key = _text(form, "key")
    if not (key.isascii() and key.isprintable()):
        raise InvalidInput("The key holds a character that no API key has. Paste it again.")
    timeout = form.get("timeout") or DEFAULT_TIMEOUT
    if not isinstance(timeout, int | float) or not 1 <= timeout <= MAX_TIMEOUT:
        raise InvalidInput(f"The time to wait must be between 1 and {MAX_TIMEOUT} seconds.")
    context = form.get("context") or None
    if context is not None and (not isinstance(context, int) or context < MIN_CONTEXT):
        raise InvalidInput(f"The context must be a whole number of tokens from {MIN_CONTEXT:,}.")
    chosen = Endpoint(
        id=secrets.token_hex(8),
        url=url,
        model=model,
        timeout=timeout,
        uses_key=bool(key),
        remember_key=form.get("remember_key") is True,
        key=key,
        context=context,
    )
    drops_key = not key and form.get("key") is not None
    if current and current.uses_key and not drops_key and origin_of(current.url) == origin_of(url):
        return replace(chosen, id=current.id, uses_key=True, key=key or current.key)
    return chosen


async def save(vault: Vault, endpoint: Endpoint) -> None:
    kept = asdict(endpoint if endpoint.remember_key else replace(endpoint, key=""))
    # Kept apart, because an earlier build in another tab refuses fields that it does not know.
    context = kept.pop("context")
    await vault.set(VAULT_KEY, {"format": FORMAT, "endpoint": kept, "context": context})


async def load(vault: Vault, visit_key: Any = None) -> Endpoint | None:
    stored = await vault.get(VAULT_KEY)
    if stored is None:
        return None
    if stored["format"] > FORMAT:
        raise NotAvailable("A newer version of wamp-py set up the chat. Reload the page.")
    endpoint = Endpoint(**stored["endpoint"], context=stored.get("context"))
    match visit_key:
        case {"endpoint": endpoint.id, "key": str(key)} if endpoint.lacks_key:
            return replace(endpoint, key=key)
    return endpoint


async def remove(vault: Vault) -> None:
    await vault.delete(VAULT_KEY)


def _text(form: Mapping[str, Any], name: str) -> str:
    value = form.get(name) or ""
    if not isinstance(value, str):
        raise InvalidInput(f"`{name}` must be text.")
    return value.strip()


def _checked_url(typed: str) -> str:
    """People paste the base URL, the full completions URL, or just the server's address."""
    try:
        parts = urlsplit(typed)
        usable = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise InvalidInput(
            "The endpoint's URL must be an http or https address, like http://localhost:11434/v1."
        )
    if "@" in parts.netloc:
        raise InvalidInput("Take the name and password out of the URL, and use the key field.")
    return parts._replace(path=parts.path.rstrip("/") or "/v1", fragment="").geturl()
