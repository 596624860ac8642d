"""Hides card numbers, keys and passwords in what is handed to a site.

Patterns catch secrets that have a known form or are called what they are. Every quantifier that
could be retried from many starting points is bounded, so that the work is linear in the text.
"""

import re
from typing import Any

MASK = "[masked]"

# What issuers print: one run of digits, groups of four, or the 4-6-5 and 4-6-4 of Amex and Diners.
_CARD = re.compile(
    r"""(?<![\w+])(?<!\d[.,])(?=(
        \d{13,19} | \d{4}([ .\-\u00a0])\d{4}\2\d{4}\2\d{4}(?:\2\d{3})? | \d{4}([ \-])\d{6}\3\d{4,5}
    )(?!\w))""",
    re.VERBOSE,
)
# Issuer prefix and length together. Epoch milliseconds, ISBNs and IMEIs fit none of these.
_ISSUED = re.compile(
    r"""4\d{12}(?:\d{3}){0,2} | (?:5[0-8]|2[2-7]|35)\d{14} | 3[47]\d{13}
      | 3(?:0[0-5]|[68]\d)\d{11} | 6\d{15}(?:\d{3})?""",
    re.VERBOSE,
)

_KEY = re.compile(
    r"""-----BEGIN[A-Z ]{0,30}PRIVATE[ ]KEY-----.*?(?:-----END[A-Z ]{0,30}PRIVATE[ ]KEY-----|\Z)
      | (?<![\w-])(?:
            sk-(?=[\w-]{0,200}[A-Z\d])[\w-]{16,}       # OpenAI, Anthropic and their imitators
          | [sr]k_(?:live|test)_\w{10,} | whsec_\w{16,}  # Stripe
          | gh[pousr]_\w{20,} | github_pat_\w{20,} | glpat-[\w-]{20,}
          | (?:AKIA|ASIA)[A-Z\d]{16}\b                 # AWS
          | AIza[\w-]{30,} | ya29\.[\w-]{20,}          # Google
          | xox[abeprs]-[\w-]{10,}                     # Slack
          | (?:hf|npm|gsk)_[A-Za-z\d]{30,} | pypi-[\w-]{50,} | SG\.[\w-]{16,}\.[\w-]{16,}
          | eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}         # JSON Web Tokens
        )""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_IN_URL = re.compile(r"(://[^\s/:@]{0,200}:)[^\s/]{1,200}(?=@)")
_BEARER = re.compile(r"(\bBearer )(?=[\w.~+/-]{0,200}\d)[\w.~+/-]{16,}=*")

_PASSWORD_LABEL = r"pass(?:word|phrase|code|wd)|pwd"
_KEY_LABEL = r"(?:api|access|secret|private|auth|client|refresh)[ _-]?(?:key|token|secret)"
_LABELLED = re.compile(
    rf"""(?:(?P<password>{_PASSWORD_LABEL})|(?P<key>{_KEY_LABEL})
           |(?<![a-z])(?:(?P<code>pin(?:[ ]code|[ ]number)?|cv[vc])|token|secret))(?![a-z\d])["']?
        (?:[ ](?:for|to|of|on|at)(?:[ ][^\s:=]{{1,60}}){{1,4}}?(?=[ ]?[:=]|[ ](?:is|was)\b))?
        (?:(?:[ ](?:is|was))?[ ]?(?P<assigned>[:=])\s{{0,8}}
          |(?P<stated>(?:[ ](?:is|was|now|still|set|reset|changed|to)){{1,4}})[ ]
          |[ ])
        (?=(?P<value>"[^"\n]{{1,200}}"|'[^'\n]{{1,200}}'|“[^”\n]{{1,200}}”|\S{{1,500}}))""",
    re.VERBOSE | re.IGNORECASE,
)
_SECRET_NAME = re.compile(
    rf"(?:{_PASSWORD_LABEL}|{_KEY_LABEL}|secret|token|authorization|^pin|^cv[vc])$", re.IGNORECASE
)
# "The password is stored in the safe" tells of a password without giving it.
_PROSE = re.compile(
    r"""(?:[a-z]{2,}(?:ed|ing|ly)(?=[ ]\w)|required|expired|changed|missing|needed|saved|stolen
      |an?|the|not|no|too|very|so|in|on|at|by|for|with|under|same|my|our
      |your|his|her|their|its|this|that|what|also|always|never|due|kept|written|known|unknown|lost
      |forgotten|wrong|correct|incorrect|invalid|valid|weak|strong|long|short|easy|hard|old|new
      |secure|safe|optional|empty|different|reset|set|about|something)(?=[.,;)]*(?:\s|\Z))""",
    re.VERBOSE,
)
_CLAUSE = re.compile(r"\S{1,200}(?:(?<![.,;]) \S{1,200}){0,12}")
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}")


def mask_text(text: str) -> str:
    text = _KEY.sub(MASK, text)
    text = _IN_URL.sub(rf"\1{MASK}", text)
    text = _BEARER.sub(rf"\1{MASK}", text)
    text = _hide(text, [span for match in _CARD.finditer(text) if (span := _card_span(match))])
    return _hide(text, [span for match in _LABELLED.finditer(text) if (span := _value_span(match))])


def mask_json(value: Any) -> Any:
    """Masks the text inside a JSON value, and whatever sits under a name such as `apiKey`."""
    if isinstance(value, dict):
        return {
            mask_text(name): MASK if _is_named_secret(name, member) else mask_json(member)
            for name, member in value.items()
        }
    if isinstance(value, list):
        return [mask_json(item) for item in value]
    if isinstance(value, int) and _is_card(str(value)):
        return MASK
    return mask_text(value) if isinstance(value, str) else value


def _is_named_secret(name: str, value: Any) -> bool:
    return value is not None and not isinstance(value, bool) and bool(_SECRET_NAME.search(name))


def _hide(text: str, spans: list[tuple[int, int]]) -> str:
    parts, shown_from = [], 0
    for start, end in spans:
        if start >= shown_from:
            parts += [text[shown_from:start], MASK]
        shown_from = max(shown_from, end)
    return "".join(parts) + text[shown_from:]


def _card_span(match: re.Match[str]) -> tuple[int, int] | None:
    # Three digits after four groups may end a long card, or be its security code.
    digits = re.sub(r"\D", "", match[1])
    return match.span(1) if _is_card(digits) or (match[2] and _is_card(digits[:16])) else None


def _is_card(digits: str) -> bool:
    if not _ISSUED.fullmatch(digits):
        return False
    weighted = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(sum(divmod(product, 10)) for product in weighted) % 10 == 0


def _value_span(match: re.Match[str]) -> tuple[int, int] | None:
    start, value = match.start("value"), match["value"]
    quoted = value[0] in "\"'“"
    if not quoted:
        is_phrase = (match["password"] or "").lower() == "passphrase"
        clause = _CLAUSE.match(match.string, start) if is_phrase else None
        value = (clause[0] if clause else value).rstrip(".,;)")
    if not value or MASK in value or not _looks_secret(match, value, quoted):
        return None
    return start, start + len(value)


def _looks_secret(match: re.Match[str], value: str, quoted: bool) -> bool:
    """The weaker the label, the more the value itself must look like a secret."""
    if match["code"]:
        return bool(re.fullmatch(r"\W?\d{3,8}\W?", value))
    if _DATE.fullmatch(value):
        return False
    has_digit = any(character.isdigit() for character in value)
    mixed = has_digit and any(character.isalpha() for character in value)
    if match["password"]:
        if match["assigned"] or quoted or (match["stated"] and " " in value):
            return True
        is_prose = _PROSE.match(match.string, match.start("value"))
        return not is_prose if match["stated"] else mixed and len(value) >= 6
    if match["key"]:
        return bool(match["assigned"]) or (len(value) >= 8 and (has_digit or quoted))
    return mixed and len(value) >= 12
