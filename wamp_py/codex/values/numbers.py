"""DynamoDB's numbers: exact decimals of up to 38 digits, from 1e-130 to just under 1e126."""

import re

from wamp_py.codex.errors import invalid

MAX_DIGITS = 38
MAX_MAGNITUDE = 125
MIN_MAGNITUDE = -130

_CANONICAL = re.compile(r"0|-?[1-9][0-9]*|-?(?:0|[1-9][0-9]*)\.[0-9]*[1-9]")
_LITERAL = re.compile(r"([+-]?)(?=\.?[0-9])([0-9]*)(?:\.([0-9]*))?(?:[eE]([+-]?[0-9]{1,18}))?")
_OVERFLOW = (
    "Number overflow. Attempting to store a number with magnitude larger than supported range"
)
_NINES_COMPLEMENT = str.maketrans("0123456789", "9876543210")


def canonical(text: str) -> str:
    """The number as DynamoDB returns it: no exponent, and no zeros that carry nothing."""
    if len(text) <= MAX_DIGITS and _CANONICAL.fullmatch(text):
        return text
    match = _LITERAL.fullmatch(text)
    if not match:
        shown = f": {text}" if text else ""
        raise invalid(f"The parameter cannot be converted to a numeric value{shown}")
    sign, whole, fraction, exponent = match.groups(default="")
    return _spell(sign == "-", whole + fraction, int(exponent or 0) - len(fraction))


def add(left: str, right: str, *, subtract: bool = False) -> str:
    """Exact, and refused if the result needs more than 38 digits."""
    places = max(len(text.partition(".")[2]) for text in (left, right))
    first, second = (_scaled(text, places) for text in (left, right))
    total = first - second if subtract else first + second
    digits = str(abs(total))
    if len(digits.rstrip("0")) > MAX_DIGITS:
        raise invalid(_OVERFLOW)  # which is what DynamoDB calls it here
    return _spell(total < 0, digits, -places)


def sort_key(text: str) -> str:
    """A string that orders as the number does. It is stored in keys, so it may never change."""
    if text == "0":
        return "1"
    digits, magnitude = _significant(text)
    if text[0] != "-":
        return f"2{magnitude - MIN_MAGNITUDE:03}{digits}"
    # The last character puts -1.2 after -1.23, though its digits are a prefix of the other's.
    return f"0{MAX_MAGNITUDE - magnitude:03}{digits.translate(_NINES_COMPLEMENT)}~"


def size(text: str) -> int:
    """A byte for the exponent, one for each base-100 digit, and one for a minus sign."""
    if text.isdigit():  # a shorter way for whole numbers, and zero
        zeros = len(text) - len(text.rstrip("0"))
        return 1 + (len(text) + 1) // 2 - zeros // 2 - (text == "0")
    digits, magnitude = _significant(text)
    pairs = magnitude // 2 - (magnitude - len(digits) + 1) // 2 + 1
    return 1 + pairs + (text[0] == "-")


def _scaled(text: str, places: int) -> int:
    whole, _, fraction = text.partition(".")
    return int(whole + fraction.ljust(places, "0"))


def _significant(text: str) -> tuple[str, int]:
    """The significant digits of a canonical number, and the power of ten of the first."""
    whole, _, fraction = text.lstrip("-").partition(".")
    digits = (whole + fraction).lstrip("0")
    return digits.rstrip("0"), len(digits) - len(fraction) - 1


def _spell(negative: bool, digits: str, exponent: int) -> str:
    """Write out `digits` times ten to the `exponent`, if it is in range."""
    digits = digits.lstrip("0")
    if not digits:
        return "0"
    magnitude = len(digits) + exponent - 1
    digits = digits.rstrip("0")
    if magnitude > MAX_MAGNITUDE:
        raise invalid(_OVERFLOW)
    if magnitude < MIN_MAGNITUDE:
        raise invalid(
            "Number underflow. Attempting to store a number with magnitude smaller than "
            "supported range"
        )
    if len(digits) > MAX_DIGITS:
        raise invalid("Attempting to store more than 38 significant digits in a Number")
    point = magnitude + 1
    if point <= 0:
        text = f"0.{'0' * -point}{digits}"
    elif point >= len(digits):
        text = digits.ljust(point, "0")
    else:
        text = f"{digits[:point]}.{digits[point:]}"
    return f"-{text}" if negative else text
