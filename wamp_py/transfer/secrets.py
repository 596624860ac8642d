"""Finds text that looks like a key or a password, and masks it."""

import re
from typing import Any

MASK = "[masked]"

# Keys that say what they are, by their issuers' prefixes.
_KEY = re.compile(
    r"\b(?:(?:sk|rk|pplx|xai|glpat|pypi|m0|xox[a-z]|xapp|GOCSPX)-|(?:[sr]k_(?:live|test)|gh[pousr]"
    r"|github_pat|hf|gsk|npm|whsec|shpat|dop_v1|r8)_|AIza|ya29\.)(?=[\w-]{0,60}[\dA-Z])[\w-]{16,}"
    r"|\b(?:AKIA|ASIA)[A-Z\d]{16}\b"
    r"|\bSG\.[\w-]{16,}\.[\w-]{16,}"
    r"|\b\d{8,10}:AA[\w-]{30,}"
    r"|(?<![\w-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]{8,}"
    r"|-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----"
    r"(?s:.{0,8000}?-----END [A-Z ]{1,40}-----|[\w+/=\s]*)",
    re.ASCII,
)
_SHORTEST_KEY = 16
_IN_A_URL = re.compile(r"(?P<label>://[^\s:/@]{0,100}:)(?P<value>[^\s/@]{1,200})(?=@)")
_PASSWORD = r"pass(?:word|wort|wd|phrase|code)|pwd|kennwort|mot de passe|contraseña|(?<![a-z])pin"
_TOKEN = r"secret|token|(?:api|access|secret|private|licen[cs]e)[ _-]?key"
# Each label above but "pin" has one of these in it.
_LABEL_PARTS = ("pass", "pwd", "kennwort", "contraseña", "secret", "token", "key", "bearer")
_PIN = re.compile(r"pin(?<![a-z]pin)")
_LABEL = re.compile(rf"(?:{_PASSWORD}|{_TOKEN})$", re.IGNORECASE)
_LABELLED = re.compile(
    rf"(?P<label>(?:(?P<password>{_PASSWORD})|{_TOKEN})(?![a-z])"
    r"""(?: (?:for|to|of|on|at)(?: [\w.'’@-]{1,40}){1,4}?)?["'*]{0,2}"""
    r"(?:(?P<assigned> ?[:=]\*{0,2} {0,3})| (?:is|was|ist|est|es|to)(?: now)?:? )|bearer )"
    r"""(?P<value>"[^"\n]{3,200}"|'[^'\n]{3,200}'|`[^`\n]{3,200}`|\S{3,}(?<![.,;)]))""",
    re.IGNORECASE,
)
_CODE_OR_PLACEHOLDER = re.compile(
    r"[<\[{(]|\$[{A-Z(]|[*x.•]+$|your|(?:os|process|self|this|req|config)\.|[\w.]+[(\[]"
    r"|(?:str|string|none|null|true|false|password)$",
    re.IGNORECASE,
)


def masked(value: Any) -> Any:
    """A text, or any JSON value, with each key and password replaced by MASK."""
    if isinstance(value, str):
        return _masked_text(value)
    if isinstance(value, list):
        return [masked(member) for member in value]
    if isinstance(value, dict):
        return {name: _masked_field(name, member) for name, member in value.items()}
    return value


def _masked_text(text: str) -> str:
    """Every text of a large file comes through here, so each slow search has a quick test first."""
    if "PRIVATE KEY" in text or max(map(len, text.split()), default=0) >= _SHORTEST_KEY:
        text = _KEY.sub(MASK, text)
    if "://" in text:
        text = _IN_A_URL.sub(rf"\g<label>{MASK}", text)
    return _LABELLED.sub(_mask_labelled, text) if _may_have_a_label(text) else text


def _may_have_a_label(text: str) -> bool:
    lower = text.lower()
    return any(map(lower.__contains__, _LABEL_PARTS)) or bool(_PIN.search(lower))


def _masked_field(name: str, value: Any) -> Any:
    is_secret = _LABEL.search(name) and type(value) in (str, int) and len(str(value)) > 3
    return MASK if is_secret else masked(value)


def _mask_labelled(found: re.Match[str]) -> str:
    """The sentence "my password is hunter2" gives one away; "my password is wrong" does not."""
    value = found["value"].strip("\"'`")
    is_word = re.fullmatch(r"[^\W\d_][^\W\dA-Z_]*(?:[-'’][a-z]+)?[!?:]?", value)
    if _CODE_OR_PLACEHOLDER.match(value):
        is_secret = False
    elif found["password"]:
        ends_line = found.string[found.end() : found.end() + 1] in ("", "\n")
        is_secret = not is_word or value != found["value"] or bool(found["assigned"] and ends_line)
    else:
        is_secret = len(value) >= 8 and not is_word and bool(re.search(r"\d|[a-z][A-Z]", value))
    return f"{found['label']}{MASK}" if is_secret else found[0]
