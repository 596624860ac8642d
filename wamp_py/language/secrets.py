"""Finds keys, passwords and card numbers in text, and masks them.

A secret is found by its form, or by what it is called. The weaker that evidence, the more the value
must look as if a machine had drawn it. Every repeat that could be tried from many starting points
is bounded, so the work is linear in the text.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from wamp_py.language.tables import Span, block_under, cells_under, field_at

MASK = "[masked]"
LONGEST_NAME = 20


def mask_text(text: str) -> str:
    return _masked_name(text) if len(text) <= LONGEST_NAME else _masked(text)


@lru_cache(maxsize=256)
def _masked_name(text: str) -> str:
    """Tags, types and the names of fields come again with each entry."""
    return _masked(text)


def _masked(text: str) -> str:
    parts, shown_from = [], 0
    for start, end in find_secrets(text):
        parts += [text[shown_from:start], MASK]
        shown_from = end
    return "".join(parts) + text[shown_from:]


def mask_json(value: Any) -> Any:
    """Masks the text inside a JSON value, and whatever sits under a name such as `apiKey`."""
    if isinstance(value, str):
        return mask_text(value)
    if isinstance(value, dict):
        return {
            mask_text(name): MASK if _is_named_secret(name, member) else mask_json(member)
            for name, member in value.items()
        }
    if isinstance(value, list | tuple):
        return type(value)(map(mask_json, value))
    return MASK if isinstance(value, int) and _is_card(str(value)) else value


def is_label(name: str) -> bool:
    """Whether a column or a field of this name holds passwords or keys."""
    label = _LABEL.fullmatch(name.lower())
    return bool(label and label.lastgroup in ("phrase", "password", "key", "pin"))


def find_secrets(text: str) -> list[Span]:
    """Where the secrets lie, in order and without overlap."""
    if len(text) < len("cvv 123"):
        return []
    # Every text of a large import comes through here, so each search has a quick test first.
    shape = text.encode("ascii", "replace")
    lower = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
    spans: list[Span] = []
    if b"a" * 16 in shape.translate(_KEY_SHAPE) or "eyJ" in text:
        spans += _keys(text)
    if b"0000 0000" in (digits := shape.translate(_DIGIT_SHAPE)) or b"0" * 13 in digits:
        spans += _cards(text)
    for hint, form in _SETTINGS + _COMMANDS if " -" in text else _SETTINGS:
        if hint in lower:
            found = re.finditer(form, text, re.ASCII)
            spans += [each.span(1) for each in found if not _PLACEHOLDER.match(each[1])]
    if labels := sorted(_labels(lower), key=re.Match.start):
        for find in (_labelled, _in_fields, _in_blocks, _in_columns):
            spans += find(text, labels)
    if "code" in lower or "key" in lower:
        labels = list(_RECOVERY.finditer(lower))
        spans += [*_recovery_codes(text, lower, labels), *_in_columns(text, labels)]
    return _joined(spans)


def _joined(spans: list[Span]) -> list[Span]:
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined


def _shape(characters: str, shown_as: str) -> bytes:
    """A table for `bytes.translate` that makes those characters one, and the rest spaces."""
    wanted = re.compile(characters, re.ASCII)
    return bytes(ord(shown_as if wanted.match(chr(code)) else " ") for code in range(256))


# Keys, by their form

_KEY_SHAPE = _shape(r"[\w+/~.-]", "a")
_KEY = re.compile(
    r"""(?<![A-Za-z\d])(?:
        # The issuer's prefix says that it is a key.
        (?: (?:sk|rk|pplx|xai|gl[a-z]{2,5}|pypi|m0|xox[a-z]|xapp|GOCSPX|xkeysib|PMAK|HRKU|NRAK|pul
              |p8e|ico|fio-u|tk-us|dnkey|tvly|nvapi|AGE-SECRET-KEY|FLWSECK(?:_TEST)?|sq0[a-z]{3})-
          | (?:[sr]k_(?:live|test|prod)|gh[pousr]|github_pat|gsk|npm|whsec|shp(?:at|ca|pa|ss)|r8
              |do[opr]_v1|hf|api_org|sntry[su]|sbp|sb_secret|sgp|glsa|glc|rubygems|sm_[aps]at|ops
              |shippo_(?:live|test)|pscale_[a-z]{2,5}|fm[12][ar]?|fo1|rdme|CLOJARS)_
          | (?:ya29|hv[sb]|dp\.[a-z]{2}|dt0c01|SG|xoxe)\. | sha256~
        )(?P<tail>[\w+/=-]{10,}+(?:\.[\w+/=-]++){0,4})
      | (?:AIza|ATATT|ABSK|AKCp|cmVmd|LTAI|EZ[AT]K|EAA[AMC]|AQVN|GR1348941|eyJrIjoi|ZXlK)
        (?P<glued>[\w+/=-]{20,}+)
      | (?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}\b                     # AWS
      | [\w~.]{3,4}Q~[\w~.-]{31,34}                              # Microsoft Entra
      | (?:SK|dapi|key-)[a-fA-F\d]{32}\b | [a-f\d]{32}-us\d\d? # Twilio, Databricks, mailers
      | A3-[A-Z\d]{6}(?:-[A-Z\d]{5,11}){4,5}                     # 1Password
      | (?:bot)?\d{8,10}:AA[\w-]{30,}+                           # Telegram
      | [MNO][\w-]{23,27}\.[\w-]{6}\.(?P<signed>[\w-]{27,40})    # Discord
      | pat\w{14}\.[a-f\d]{64} | \w{14}\.atlasv1\.[\w=-]{60,}+   # Airtable, Terraform
      | (?<![_-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]{8,}+           # JSON Web Tokens
        # Most issuers follow one custom: a short name, and a long random part.
      | (?<![/_.-])(?!sha\d)[a-z]{2,12}(?:[_-][a-z\d]{1,12}){0,2}[_-](?P<drawn>[A-Za-z\d]{32,}+)
        [\w=-]*+
    )""",
    re.VERBOSE | re.ASCII,
)


def _keys(text: str) -> Iterator[Span]:
    for key in _KEY.finditer(text):
        rest = key["tail"] or key["glued"] or key["signed"] or key["drawn"]
        # Under an unknown name, hexadecimal is more often an id or a checksum than a key.
        is_id = key["drawn"] and (rest.islower() or rest.isupper())
        if not rest or (_looks_drawn(rest) and not is_id) or (key["tail"] and _is_key_tail(rest)):
            yield key.span()


def _is_key_tail(tail: str) -> bool:
    """After an issuer's prefix, anything but words is a key: `sk-learn-for-everything` is not."""
    return bool(re.search(r"(?=[a-z]{0,40}[A-Z\d])[A-Za-z\d]{16}|[a-z]{24}|\d{10}", tail))


def _looks_drawn(value: str) -> bool:
    """Whether letters, capitals and digits take turns more often than in names that people make."""
    if len(re.findall(r"[A-Za-z](?=\d)|\d(?=[A-Za-z])", value)) >= max(3, len(value) // 16):
        return True
    humps = len(re.findall(r"[a-z][A-Z]", value))
    in_words = sum(map(len, re.findall(r"[A-Z]?[a-z]{3,}", value)))
    return humps >= 3 and in_words < len(value) * 0.6


# Secrets, by where they stand. Each form has a hint, without which it is not tried.

_ARGUMENT = r"""["']?((?<=")[^"\n]{3,200}|(?<=')[^'\n]{3,200}|[^\s"']{3,})"""
_GAP = r"(?:\s|#[^\n]{0,200}\n){1,40}"
_ACCOUNT = rf"{_GAP}(?:login|user|account|port){_GAP}\S{{1,200}}"
_HOST = rf"(?:machine|host){_GAP}(?:[\w-]{{1,63}}\.\S{{1,200}}|\S{{1,63}}{_ACCOUNT})"
_NETRC = (
    rf"\b(?:{_HOST}|default{_ACCOUNT})(?:{_ACCOUNT}){{0,3}}{_GAP}password[ \t]{{1,20}}{_ARGUMENT}"
)
_PGPASS = r"(?m)^[\w.*-]{1,99}:(?:\d{4,5}|\*):[\w*-]{1,63}:[\w.-]{1,63}:(\S{3,})$"
_SETTINGS = (
    (
        "private key",
        r"(-----BEGIN[A-Z\d ]{0,30}PRIVATE KEY[A-Z ]{0,6}-----"
        r"(?s:(?:(?!-----BEGIN).){0,16000}?-----END [A-Z\d ]{1,50}-----|[\w+/=\s\\]*))",
    ),
    ("@", r"://[^\s/:@]{0,200}:((?!\d+/)[^\s\"',]{1,200}|[^\s/]{1,200})@[\w\[]"),
    ("@", r"://((?=[a-z]{0,40}[A-Z\d])[\w-]{32,200})@"),
    ("#sync=", r"#sync=(\d{1,4}\.[\w-]{20,})"),  # this product's own link
    ("hooks.slack.com", r"hooks\.slack\.com/[a-z]+/([\w/]{20,})"),
    ("/webhook", r"(?:discord(?:app)?\.com/api/webhooks|office\.com/webhookb2)/([\w@/-]{20,})"),
    ("bearer ", r"(?i)\bbearer ((?=[\w.~+/%-]{0,200}(?:\d|(?-i:[a-z][A-Z])))[\w.~+/%=-]{16,})"),
    ("authorization", r"""(?i)authorization["']?[:=,] ?["']?(?:basic|token) ([\w+/=.-]{8,})"""),
    ("requirepass ", rf"(?m)(?:^|--|(?i:set ))requirepass {_ARGUMENT}"),
    ("chpasswd", r"""[\w"']:([^\s"']{3,200})["']? ?\| ?(?:sudo )?chpasswd"""),
    ("sqlplus", r"""\bsqlplus (?:-\w ){0,3}\w{1,99}/([^\s@]{3,200})"""),
    ("password", _NETRC),
    *((port, _PGPASS) for port in (":543", ":*:")),
    ("password", r"(?i)(?<!\S)((?=\S{0,99}\d)\S{6,100}) (?:as|is) (?:the|my|our) password\b"),
    ("identified by", r"(?i)\bidentified by '([^'\n]{1,200})'"),
)
_OPTIONS = r"(?: (?:\\\n|[^\n|;&]){0,200}?)? "  # the rest of a command, up to one of its options
_NO_PORT_PATH_OR_WORD = r"(?!(?:[\d:.,]+|[a-z_-]+)[.,;`]?(?!\S)|-|\S{0,99}/)"
# Programs that take a password as an argument: how the name starts and ends, and the option.
_PROGRAMS = (
    ("mysql", r"\w{0,5}", "-p"),
    ("mariadb", r"[\w-]{0,6}", "-p"),
    ("mongo", r"\w{0,7}", "-p ?"),
    ("redis", r"-\w{3,9}", "-a ?"),
    ("valkey", r"-\w{3,9}", "-a ?"),
    ("sqlcmd", "", "-P ?"),
    ("ldap", r"\w{3,6}", "-w ?"),
    ("sshpass", "", "-p ?"),
    ("login", "(?= -)", "-p[ =]"),
    ("smbclient", "", r"-U ?[^\s%]{1,99}%"),
    ("htpasswd", "", r"-[a-zA-Z]{0,4}b[a-zA-Z]{0,4} \S{1,200} \S{1,99} "),
    ("openssl", "", r"-pass\w{0,3} pass:"),
    ("keytool", "", r"-\w{0,12}pass "),
    ("7z", "[az]?", "-p"),
    ("unzip", "", "-P ?"),
    ("zip", "", "-P ?"),
)
_COMMANDS = (
    *((name, rf"\b{name}{end}{_OPTIONS}{flag}{_ARGUMENT}") for name, end, flag in _PROGRAMS),
    ("curl ", r"""\bcurl (?s:.){0,300}?(?:-u|--user)[ =]?["']?[^\s:]{0,99}:([^\s"']{3,})"""),
    ("-asplaintext", rf"""(?i)-SecureString (?:-String )?{_ARGUMENT}["']? -AsPlainText"""),
    # Whatever the program, these are passwords: --password, and -p beside -u.
    (" --pass", rf" --pass(?:word|wd)? (?!-){_ARGUMENT}"),
    (" -u", rf" -[uU] ?\S{{1,99}} -[pP] ?{_NO_PORT_PATH_OR_WORD}{_ARGUMENT}"),
    (" -u", rf""" -[pP] ?{_NO_PORT_PATH_OR_WORD}{_ARGUMENT}["']? -[uU] ?\S"""),
)
_PLACEHOLDER = re.compile(
    r"""[<\[{(] | \$(?:[{(]|[A-Z_][A-Z\d_]*$|env:) | %\(?\w+[%)] | (?i:[*x.•…_-]+$|your[ _-]?[a-z])
      | (?i:str|string|none|null|nil|true|false|undefined|password|pass|secret|token)$
      | (?:[!&]\w+[ ])?[|>][-+\d]{0,2}(?:$|[ ]\#) | "$  # what only opens a block
    """,
    re.VERBOSE,
)


# Card numbers

_DIGIT_SHAPE = _shape(r"\d", "0")
# What issuers print: one run of digits, groups of four, or the 4-6-5 and 4-6-4 of Amex and Diners.
_CARD = re.compile(
    r"""(?<![\w+/])(?<!\d[.,])(?=(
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


def _cards(text: str) -> Iterator[Span]:
    for card in _CARD.finditer(text):
        digits = re.sub(r"\D", "", card[1])
        # Three digits after four groups may end a long card, or be its security code.
        if _is_card(digits) or (card[2] and _is_card(digits[:16])):
            yield card.span(1)


def _is_card(digits: str) -> bool:
    if not _ISSUED.fullmatch(digits):
        return False
    weighted = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(sum(divmod(product, 10)) for product in weighted) % 10 == 0


# Codes that open an account when its second factor is lost. They come several at a time.

_RECOVERY = re.compile(
    r"""\b(?:recovery|back-?up|scratch|emergency|one[ -]time|two[ -]factor|2fa|mfa)
        [ _-]?(?:codes?|keys?)\b""",
    re.VERBOSE,
)
_RECOVERY_CODE = re.compile(
    r"""(?: \d{3,6}(?:[ ]\d{3,6}){1,7} | (?=.{0,13}\d)[A-Za-z\d]{4}(?:[ ][A-Za-z\d]{4}){2,13}
          | [A-Za-z\d]{3,32}(?:-[A-Za-z\d]{3,8}){0,13} )(?![\w/-]|\.\w)""",
    re.VERBOSE,
)
_BEFORE_CODES = re.compile(r"(?<=code)|(?<=codes)|(?<=key)|[:=\n]|\b(?:is|are)\b")
_BETWEEN_CODES = re.compile(r"""(?:[\s,;|*•`"'\[\]-]|\d\d?[.)]|x\]|and\b){1,40}|""")


def _recovery_codes(text: str, lower: str, labels: list[re.Match[str]]) -> Iterator[Span]:
    """The first opens a line or a value soon after their label, and the others follow as a list."""
    read_to = 0
    for label in labels:
        for opening in _BEFORE_CODES.finditer(lower, max(read_to, label.end()), label.end() + 200):
            if opening.end() > read_to:
                read_to = opening.end()
                for code in _codes_from(text, opening.end()):
                    read_to = code[1]
                    yield code


def _codes_from(text: str, at: int) -> list[Span]:
    """A list of words of one length. Some may be all letters by chance."""
    codes: list[Span] = []
    is_certain = False
    while is_certain or len(codes) < 3:
        gap = _BETWEEN_CODES.match(text, at)
        code = gap and _RECOVERY_CODE.match(text, gap.end())
        if not code or (codes and len(code[0]) != codes[0][1] - codes[0][0]):
            break
        codes.append(code.span())
        is_certain, at = is_certain or _is_code(code[0]), code.end()
    return codes if is_certain else []


def _is_code(word: str) -> bool:
    groups = re.split("[ -]", word)
    if len("".join(groups)) < 6 or all(re.fullmatch(r"(?:19|20)\d\d", each) for each in groups):
        return False
    is_even = len(groups) > 1 and len(set(map(len, groups))) == 1
    return is_even or word.isdigit() or _looks_drawn(word)


# Secrets, by what they are called

_LABEL_HINTS = (
    *("pass", "pw", "psk", "kennwort", "contraseña", "phrase", "pin", "cv"),
    *("key", "token", "secret", "cred", "auth", "sig=", "session=", "sessionid="),
)
_LABEL = re.compile(
    r"""(?: (?P<phrase>pass[ ]?phrase|(?:seed|recovery)[ ]phrase)
          | (?P<password>pass(?:word|wort|wd|code)|pwd|kennwort|mot[ ]de[ ]passe|contraseña|_pass
                       |(?<![a-z])psk)
          | (?P<key>(?:api|access|secret|private|auth|client|refresh|licen[cs]e|account|app)
                    [ _-]?(?:key|token|secret))
          | (?<![a-z])(?: (?P<pin>pin(?:[ _]?(?:code|number))?) | (?P<card>cv[vc]2?) )
          | (?P<short>(?<![a-z])(?:pass|pw))
          | (?<!public.)(?<!pub)key(?:_base)? | token | secret | cred(?:ential)?s? | auth | [?&]sig
          | session(?:id)?(?==)
        )(?![a-z])""",
    re.VERBOSE,
)
_LAST_LABEL = re.compile(f"{_LABEL.pattern}$", re.VERBOSE)
_VALUE = re.compile(
    r"""(?:_?\d{1,2}\b)? \\?["'*`\]]{0,2} (?:[ ]\([^()\n]{1,40}\))?
        (?:[ ](?:for|to|of|on|at)(?:[ ][^\s:=]{1,60}){1,5}?(?=[ ]?[:=]|[ ](?:is|was)\b))?
        (?: (?:[ ](?:is|was))?[ \t]{0,20}(?P<assigned>:=|=>|[:=](?![:=])|(?<![ ])>|value=)
            \*{0,2}[ \t]{0,20}(?:\n[ \t]{0,20}(?=\S{1,200}$))?
          | (?P<stated>['’]s|(?:[ ](?:is|was|ist|est|es|now|still|[-–—]|(?:set|changed)[ ]to)){1,3})
            [ ]
          | (?P<to>[ ]to)?[ ] )
        (?: \\?(?P<quote>["'`“‘]|\*\*)(?P<quoted>[^\n]{1,2000}?)\\?(?:(?P=quote)|[”’])
          | (?P<bare>(?:[^\s<;&,]++|(?!</|[;&,]\w{1,40}[:=])\S){1,200}+) )""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
# "The password is stored in the safe" tells of a password without giving it.
_GRAMMAR = r"""[a-z]{2,}(?:ed|ing|ly)(?=[ ]\w)|an?|the|not|no|too|very|so|in|on|at|by|for|with|to|of
    |under|about|my|our|your|his|her|their|its?|this|that|what|one|something|just|also|always|never
    |being|kept|written"""
_STATES = r"""required|expired|changed|missing|needed|saved|stolen|same|due|(?:un)?known|lost|wrong
    |forgotten|(?:in)?correct|(?:in)?valid|weak|strong|long|short|easy|hard|old|new|secure|safe
    |optional|empty|different|(?:re)?set|sent"""
_STARTS_CLAUSE = re.compile(rf"(?:{_GRAMMAR})[ ]", re.VERBOSE)
_PROSE = re.compile(rf"(?:{_GRAMMAR}|{_STATES})[.,;:!?)]*(?:\s|\Z)", re.VERBOSE)
_UNFILLED = re.compile(
    rf"(?i:{_STATES}|yes|no|none|n/a|str|string|true|false) | [*x•…_:?–—-]* | <.*> | \$\{{.*\}}",
    re.VERBOSE,
)
_PATH = re.compile(r"[~.]?/[a-z.]+/|[A-Z]:\\|https?://")
_CODE = re.compile(
    r"""[A-Za-z_.]+(?:\((?!\d)|\[) | [a-z_]+(?:\.[A-Za-z_]+)+$ | [A-Z]+(?:_[A-Z]+)+$
      | (?:[a-z_]+_)?(?:password|passwd|pwd|token|secret|key)(?:_[a-z]+)*$
      | [a-z]+(?:Password|Token|Secret|Key)$""",
    re.VERBOSE,
)
_LONE = re.compile(r"""(?a)(?<![^\s"'`(])[\w+][\w+/-]{23,200}={0,2}(?=[.,;)"'`]*(?:\s|\Z))""")
_CLAUSE = re.compile(r"\S{1,200}(?:(?<![.,;]) \S{1,200}){0,24}")
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}")
_WORD = re.compile(r"[^\W\d_][^\W\dA-Z_]*(?:[-'’][a-z]+)?[!?:]?")
_SETS = re.compile(r"\b(?:chang|updat|(?:re)?set)[^.!?]*$", re.IGNORECASE)
_IN_RECORD = re.compile(r"\n(?:[\w-]+ )?\Z")
_TOLD_OTHERWISE = re.compile(rf"""(["'`]).*\1 | \$\{{ | \{{\{{ | {_PATH.pattern}""", re.VERBOSE)
_MORE_WORDS = re.compile(r" [a-z]+ [a-z]")


def _labels(lower: str) -> Iterator[re.Match[str]]:
    for hint in filter(lower.__contains__, _LABEL_HINTS):
        at = -1
        while (at := lower.find(hint, at + 1)) >= 0:
            near = _LABEL.finditer(lower, max(0, at - 9), at + 20)
            yield from (label for label in near if label.start() <= at < label.end())


def _drawn_nearby(text: str, label: re.Match[str]) -> Iterator[Span]:
    """However a sentence about a key is worded, a long random word in it is that key."""
    for word in _LONE.finditer(text, max(0, label.start() - 160), label.end() + 400):
        gap = text[min(word.end(), label.end()) : max(word.start(), label.start())]
        is_close = len(gap) <= 60 and not re.search(r"\. |\n.|ssh-|sha\d|\b(?i:id)\b", gap)
        if is_close and re.search("[a-z][A-Z]", word[0]) and _looks_drawn(word[0]):
            yield word.span()


def _labelled(text: str, labels: list[re.Match[str]]) -> Iterator[Span]:
    read_to = 0
    for label in labels:
        if label.start() < read_to:
            continue
        yield from _drawn_nearby(text, label)
        if not (found := _VALUE.match(text, label.end())):
            continue
        if len(found[0]) > 200:
            read_to = found.end()  # or each label in a very long value would read it again
        start, value = found.start("quoted"), found["quoted"]
        if value is None:
            start = found.start("bare")
            is_phrase = label["phrase"] or (label["password"] and _is_words(found))
            clause = _CLAUSE.match(text, start) if is_phrase else None
            value = (clause[0] if clause else found["bare"]).rstrip(".,;:)}\"'`”")
        if (
            _PLACEHOLDER.match(value)
            or _PATH.match(value)
            or (found["bare"] and _CODE.match(value))
        ):
            continue
        if value and _is_secret(label, found, value):
            yield start, start + len(value)


def _is_words(found: re.Match[str]) -> bool:
    """Whether a password is three or more words to the clause's end, with no grammar among them."""
    clause = _CLAUSE.match(found.string, found.start("bare"))
    words = clause[0].split() if clause and (found["stated"] or found["assigned"]) else []
    return (
        len(words) > 2
        and all(word.rstrip(".,;").isalnum() for word in words)
        and not any(
            _STARTS_CLAUSE.match(f"{word} x") or word in ("and", "but", "or", "so", "is")
            for word in words
        )
    )


def _is_secret(label: re.Match[str], found: re.Match[str], value: str) -> bool:
    if label["pin"] or label["card"]:
        return bool(re.fullmatch(r"\d{3,8}" if label["card"] else r"\d{4,8}", value))
    if _DATE.fullmatch(value) or MASK in value:
        return False
    has_digit = any(map(str.isdigit, value))
    mixed = has_digit and any(map(str.isalpha, value))
    if label["password"] or label["phrase"]:
        if found["quoted"]:
            return value == value.strip()
        if found["assigned"]:
            if value in ("required", "optional"):  # as a form or a schema has it
                return False
            return not (_WORD.fullmatch(value) and _MORE_WORDS.match(found.string, found.end()))
        before = found.string[max(0, found.start() - 40) : found.start()]
        if found["stated"] or (found["to"] and _SETS.search(before)):
            prose = _STARTS_CLAUSE if " " in value else _PROSE
            return not prose.match(found.string, found.start("bare"))
        return mixed and len(value) >= 6
    if " " in value:
        return False
    if label["key"]:
        is_given = found["quoted"] or (found["assigned"] and not _WORD.fullmatch(value))
        return len(value) >= 8 and bool(has_digit or is_given or _looks_drawn(value))
    if label["short"]:
        return bool(found["assigned"]) and mixed and len(value) >= 6
    return len(value) >= 12 and (_looks_drawn(value) or bool(mixed and value.isalnum()))


def _in_fields(text: str, labels: list[re.Match[str]]) -> Iterator[Span]:
    """A password on a line of its own, as an imported row has it, runs to the line's end."""
    for label in labels:
        if (label["password"] or label["phrase"]) and (field := field_at(text, label.span())):
            value = text[slice(*field)]
            is_in_record = _IN_RECORD.search(text, max(0, label.start() - 30), label.start())
            is_prose = _PROSE.match(value) or len(value.split()) > 4 or ": " in value
            is_code = _CODE.match(value) or _PLACEHOLDER.match(value)
            is_plain = _is_filled_in(value) and not _TOLD_OTHERWISE.match(value)
            if is_plain and (is_in_record or not (is_prose or is_code)):
                yield field


def _in_blocks(text: str, labels: list[re.Match[str]]) -> Iterator[Span]:
    read_to = 0
    for label in labels:
        if label.start() >= read_to and (block := block_under(text, label.span())):
            read_to, value = block[1], text[slice(*block)]
            is_code = _PLACEHOLDER.match(value) or _PATH.match(value)
            is_named = _is_named_secret(label[0], "".join(value.split()))
            if is_named and _is_filled_in(value) and not is_code:
                yield block


def _in_columns(text: str, labels: list[re.Match[str]]) -> Iterator[Span]:
    read_to = 0
    for label in labels:
        if label.start() >= read_to:
            read_to = text.find("\n", label.start()) + 1 or len(text)
            for name, cell in cells_under(text, label.start()):
                read_to, value = cell[1], text[slice(*cell)]
                if _is_filled_in(value) and _is_named_secret(name, value):
                    yield cell


def _is_filled_in(value: str) -> bool:
    return not (_UNFILLED.fullmatch(value) or MASK in value)


def _is_named_secret(name: str, value: Any) -> bool:
    if isinstance(value, list):
        return any(_is_named_secret(name.removesuffix("s"), each) for each in value)
    if type(value) not in (str, int) or value == "":
        return False
    label = _LAST_LABEL.search(name.lower())
    if label and label.lastgroup in ("phrase", "password", "key"):
        return True
    # Under a weaker name, such as `token`, the value is judged as it would be in a text.
    is_weak = label or name.lower() == "authorization" or _RECOVERY.search(name.lower())
    return bool(is_weak and find_secrets(f"{name}: {value}"))
