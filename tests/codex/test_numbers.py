"""The engine's own arithmetic, which spares the worker an import, against `decimal`."""

from decimal import Context, Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wamp_py.codex.errors import DynamoError
from wamp_py.codex.values import numbers

EXACT = Context(prec=400)
NUMBERS = st.builds(
    lambda digits, exponent: Decimal(f"{digits}e{exponent}"),
    st.integers(-999, 999) | st.integers(1 - 10**38, 10**38 - 1),
    st.integers(-3, 3) | st.integers(-130, 88),
)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(NUMBERS, NUMBERS)
def test_spelling_order_and_sums(left, right):
    first, second = numbers.canonical(str(left)), numbers.canonical(str(right))
    assert first == format(left.normalize(EXACT), "f")
    assert (numbers.sort_key(first) < numbers.sort_key(second)) == (left < right)

    difference = EXACT.subtract(left, right).normalize(EXACT)
    if len(difference.as_tuple().digits) <= 38 and difference.adjusted() <= 125:
        assert Decimal(numbers.add(first, second, subtract=True)) == difference
    else:
        with pytest.raises(DynamoError, match="overflow"):
            numbers.add(first, second, subtract=True)
