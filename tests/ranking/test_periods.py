from datetime import UTC, datetime

import pytest

from wamp_py.ranking.periods import may_name_a_period, named_periods

NOW = datetime(2026, 3, 11, 15, tzinfo=UTC)  # a Wednesday


def named(query):
    return [
        " ".join(f"{datetime.fromtimestamp(ms / 1000, UTC):%Y-%m-%d}" for ms in period)
        for period in named_periods(query, NOW, 2025)
    ]


@pytest.mark.parametrize(
    ("query", "periods"),
    [
        ("what did I say yesterday?", ["2026-03-10 2026-03-11"]),
        ("last week", ["2026-03-02 2026-03-09"]),
        ("last Wednesday", ["2026-03-04 2026-03-05"]),
        ("two months ago", ["2026-01-01 2026-02-01"]),
        ("last year", ["2025-01-01 2026-01-01"]),
        ("the trip last May", ["2025-05-01 2025-06-01"]),
        ("last March", ["2025-03-01 2025-04-01"]),
        ("last summer", ["2025-06-01 2025-09-01"]),
        ("in February", ["2025-02-01 2025-03-01", "2026-02-01 2026-03-01"]),
        ("on 3rd June, 2024", ["2024-06-03 2024-06-04"]),
        ("on Dec 31, 2023", ["2023-12-31 2024-01-01"]),
        ("December 2023", ["2023-12-01 2024-01-01"]),
        ("2024-02-29", ["2024-02-29 2024-03-01"]),
        ("in 2021", ["2021-01-01 2022-01-01"]),
        ("may I march on?", []),
        ("invoice INV-2041", []),
        ("31 June 2024", []),
    ],
)
def test_named_periods(query, periods):
    assert named(query) == periods
    assert may_name_a_period(query) or not periods
