from datetime import UTC, datetime, timedelta, timezone

import numpy as np
import pytest

from wamp_py.language.times import FOR_EVER, named_periods
from wamp_py.ranking.fusion import period_fit
from wamp_py.ranking.question import understand

NOW = datetime(2026, 3, 11, 15, tzinfo=UTC)  # a Wednesday


def day(ms):
    return "..." if abs(ms) > FOR_EVER / 2 else f"{datetime.fromtimestamp(ms / 1000, UTC):%Y-%m-%d}"


def named(query):
    """Of a date that comes every year, the last two."""
    return [f"{day(start)} {day(end)}" for start, end, _ in named_periods(query, NOW).periods[-2:]]


@pytest.mark.parametrize(
    ("query", "periods"),
    [
        ("what did I say yesterday?", ["2026-03-10 2026-03-11"]),
        ("last week", ["2026-03-02 2026-03-09"]),
        ("last Wednesday", ["2026-03-04 2026-03-05"]),
        ("two months ago", ["2025-12-25 2026-01-24"]),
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
        ("in Q4 2024", ["2024-10-01 2025-01-01"]),
        ("on 10/02/2024", ["2024-02-10 2024-02-11", "2024-10-02 2024-10-03"]),
        ("since 3/25/2024", ["2024-03-25 ..."]),
        ("13/13/2024", []),
        ("in the last 7 days", ["2026-03-04 2026-03-12"]),
        ("over the past twenty-one days", ["2026-02-18 2026-03-12"]),
        ("in the last week", ["2026-03-04 2026-03-12"]),
        ("the past couple of weeks", ["2026-02-25 2026-03-12"]),
        ("the last 12 hours", ["2026-03-11 2026-03-12"]),
        ("ten days ago", ["2026-03-01 2026-03-02"]),
        ("two weeks ago", ["2026-02-22 2026-03-01"]),
        ("more than a year ago", ["1971-03-01 2025-03-11"]),
        ("the day before yesterday", ["2026-03-09 2026-03-10"]),
        ("the week before last", ["2026-02-23 2026-03-02"]),
        ("last weekend", ["2026-03-07 2026-03-09"]),
        ("on Monday", ["2026-03-09 2026-03-10"]),
        ("in May last year", ["2025-05-01 2025-06-01"]),
        ("before May 2024", ["... 2024-05-01"]),
        ("until May 2024", ["... 2024-06-01"]),
        ("after 2023", ["2024-01-01 ..."]),
        ("since September", ["2025-09-01 ..."]),
        ("since last week", ["2026-03-02 ..."]),
        ("before yesterday", ["... 2026-03-10"]),
        ("the week before 9 June 2023", ["2023-06-02 2023-06-09"]),
        ("between March and May 2024", ["2024-03-01 2024-06-01"]),
        ("between November 2023 and February 2024", ["2023-11-01 2024-03-01"]),
        ("between November and February", ["2025-11-01 2026-03-01"]),
        ("between 3 and 10 June 2024", ["2024-06-03 2024-06-11"]),
        ("from 2021 to 2023", ["2021-01-01 2024-01-01"]),
        ("between 2024-01-05 and 2024-01-09", ["2024-01-05 2024-01-10"]),
        ("less than a week ago", ["2026-03-04 2026-03-12"]),
        ("notes older than 6 months", ["1971-09-01 2025-09-09"]),
        ("half a year ago", ["2025-08-25 2025-09-25"]),
        ("over the weekend", ["2026-03-07 2026-03-09"]),
        ("last quarter", ["2025-10-01 2026-01-01"]),
        ("since the start of November", ["2025-11-01 ..."]),
        ("since the beginning of the year", ["2026-01-01 ..."]),
        ("before the end of 2024", ["... 2025-01-01"]),
        ("March 3-10", ["2026-03-03 2026-03-11"]),
        ("3–10 June 2024", ["2024-06-03 2024-06-11"]),
        ("in 5/2024", ["2024-05-01 2024-06-01"]),
        ("which child is older than 5 years?", []),
        ("the start of the campaign", []),
        ("Was habe ich gestern gekocht?", ["2026-03-10 2026-03-11"]),
        ("我昨天吃了什么", ["2026-03-10 2026-03-11"]),
        ("on 29 February", ["2020-02-29 2020-03-01", "2024-02-29 2024-03-01"]),
        ("9999 years ago", []),
        ("the last day of the trip", []),
        ("may I march on?", []),
        ("invoice INV-2041", []),
        ("31 June 2024", []),
    ],
)
def test_named_periods(query, periods):
    assert named(query) == periods


@pytest.mark.parametrize(
    ("query", "rest"),
    [
        ("what did I fix in the last 7 days?", "what did i fix ?"),
        ("trips since September", "trips"),
        ("trips between March and May 2024", "trips"),
        ("What is due in March?", "What is due in March?"),  # which an entry may say itself
        ("yesterday", "yesterday"),
    ],
)
def test_the_rest_of_the_question_is_its_topic(query, rest):
    assert understand(query, NOW).topic == rest


@pytest.mark.parametrize(
    "query",
    [
        "what did I fix earlier this week?",
        "what did I fix in the first week of May?",
        "what did I fix at the start of the year?",
        "in the past three months",
    ],
)
def test_the_words_of_a_period_ask_for_no_earlier_version(query):
    assert understand(query, NOW).when == "now"


@pytest.mark.parametrize("hours", [-8, 0, 13])
def test_an_imported_day_is_that_day_in_every_zone(hours):
    now = NOW.astimezone(timezone(timedelta(hours=hours)))
    days = [datetime(2024, 1, 1, tzinfo=UTC) + timedelta(shift) for shift in (-1, 0, 1)]
    created = np.array([int(each.timestamp() * 1000) for each in days])
    periods = named_periods("on 1 January 2024", now).periods
    assert period_fit(periods, created, np.zeros(3, bool), hours * 3_600_000).tolist() == [0, 1, 0]
