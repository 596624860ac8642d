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
    r"|(?<![\w-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]{8,}",
    re.ASCII,
)
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----"
    r"(?s:.{0,8000}?-----END [A-Z ]{1,40}-----|[\w+/=\s]*)",
    re.ASCII,
)
# Any key but a private key or a JSON web token has 16 letters, digits or dashes in a row.
_AS_RUNS = bytes(
    ord("a" if re.match(r"[\w-]", chr(code), re.ASCII) else " ") for code in range(256)
)
_RUN = b"a" * 16
_IN_A_URL = re.compile(r"(?P<label>://[^\s:/@]{0,100}:)(?P<value>[^\s/@]{1,200})(?=@)")
_PASSWORD = r"pass(?:word|wort|wd|phrase|code)|pwd|kennwort|mot de passe|contraseña|(?<![a-z])pin"
_TOKEN = r"secret|token|(?:api|access|secret|private|licen[cs]e)[ _-]?key"
# How each label above ends, with what follows it. A search that starts with plain letters is fast.
_THEN = r"""["'*]{0,2}(?: ?[:=]| (?:is|was|es|to|for|of|on|at))"""
_LABEL_ENDS = {
    "pass": re.compile(f"pass(?:word|wort|wd|phrase|code|e){_THEN}"),
    "bearer": re.compile("bearer "),
    **{
        end: re.compile(end + _THEN)
        for end in ("pin", "pwd", "kennwort", "contraseña", "secret", "token", "key")
    },
}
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
    return _masked_value(value) if _may_have_one(_words_in(value)) else value


def _words_in(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, dict):
        return " ".join([f"{name}: {_words_in(member)}" for name, member in value.items()])
    return " ".join(map(_words_in, value)) if isinstance(value, list) else ""


def _may_have_one(text: str) -> bool:
    """Every text of a large file comes through here, so the slow searches have quick tests."""
    has_a_login = "://" in text and "@" in text
    return has_a_login or _may_have_a_key(text) or _may_have_a_label(text)


def _may_have_a_key(text: str) -> bool:
    runs = text.encode("ascii", "replace").translate(_AS_RUNS)
    return _RUN in runs or "eyJ" in text or "PRIVATE KEY" in text


def _may_have_a_label(text: str) -> bool:
    lower = text.lower()
    return any(_LABEL_ENDS[end].search(lower) for end in filter(lower.__contains__, _LABEL_ENDS))


def _masked_value(value: Any) -> Any:
    if isinstance(value, str):
        text = _PRIVATE_KEY.sub(MASK, value)
        return "\n".join(map(_masked_line, text.split("\n")))
    if isinstance(value, list):
        return [masked(member) for member in value]
    if isinstance(value, dict):
        return {name: _masked_field(name, member) for name, member in value.items()}
    return value


def _masked_line(line: str) -> str:
    if _may_have_a_key(line):
        line = _KEY.sub(MASK, line)
    if "://" in line:
        line = _IN_A_URL.sub(rf"\g<label>{MASK}", line)
    return _LABELLED.sub(_mask_labelled, line) if _may_have_a_label(line) else line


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
        ends_line = found.end() == len(found.string)
        is_secret = not is_word or value != found["value"] or bool(found["assigned"] and ends_line)
    else:
        is_secret = len(value) >= 8 and not is_word and bool(re.search(r"\d|[a-z][A-Z]", value))
    return f"{found['label']}{MASK}" if is_secret else found[0]
