import pytest

from tests.transfer.files import Read, ms
from wamp_py.transfer.dates import AmbiguousDates, Dates

DAY = ms(2024, 3, 25)
EVENING = ms(2024, 3, 25, 17, 5)


@pytest.mark.parametrize(
    "written",
    [
        *(
            "2024-03-25",
            "2024/3/25",
            "2024.03.25",
            "20240325",
            "2024年3月25日",
            "２０２４-０３-２５",
        ),
        *("25/03/2024", "3/25/2024", "25.03.24", "25-03-2024", "25. 3. 2024", "'2024-03-25"),
        *("March 25, 2024", "Mar. 25th 2024", "25 Mar 2024", "25-Mar-24", "2024-Mar-25"),
        *("Monday, March 25, 2024", "the 25th of March, 2024", "25. März 2024", "25 mars 2024"),
        *("25 de marzo de 2024", "45376", 45376, "1711324800", 1711324800000, "1,711,324,800,000"),
    ],
)
def test_a_day_in_any_spelling(written):
    assert Dates().read(written, "") == DAY


@pytest.mark.parametrize(
    "written",
    [
        *("2024-03-25T17:05:00Z", "2024-03-25 17:05", "2024-03-25t17:05:00z", "20240325170500"),
        *("2024-03-25T18:05:00+01:00", "2024-03-25 10:05:00 -0700", "2024-03-25 17:05:00 UTC"),
        *(
            "3/25/2024 5:05 PM",
            "3/25/24, 5:05\u202fp.m.",
            "25.03.2024 18:05 MEZ",
            "25/03/2024 17h05",
        ),
        *(
            "Mon, 25 Mar 2024 17:05:00 GMT",
            "Mon Mar 25 17:05:00 2024",
            "March 25, 2024 at 1:05 PM EDT",
        ),
        "Mon Mar 25 2024 18:05:00 GMT+0100 (Central European Standard Time)",
        "2024-03-25T18:05:00+01:00[Europe/Paris]",
        *("45376.71180556", "45376,71180556", 1711386300.0, 1711386300000000, 1711386300000000000),
    ],
)
def test_a_time_in_any_spelling(written):
    assert Dates().read(written, "") == EVENING


def test_midnight_noon_and_the_past():
    read = Dates().read
    assert read("3/25/2024 12:00 AM", "") == DAY
    assert read("3/25/2024 12:00 PM", "") == ms(2024, 3, 25, 12)
    assert read("20 July 1969", "") == ms(1969, 7, 20)


@pytest.mark.parametrize(
    "written",
    [
        *("yesterday", "2024", "March 2024", "31/02/2024", "13/13/2024", "25 Mar", "7", True, [1]),
        *("2024-03-25 17:05 IST", "1.71139E+12", "########", "25 jui 2024", float("inf"), 10**400),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_not_a_date_is_not_guessed(written):
    assert Dates().read(written, "") is None


def dated(*dates, **hints):
    rows = "".join(f"note {number},{date}\n" for number, date in enumerate(dates))
    return Read(f"text,date\n{rows}", **hints)


def test_an_ambiguous_date_is_named_and_takes_a_hint():
    with pytest.raises(AmbiguousDates, match=r'"01/02/2024" \(line 3\).* 1 February or 2 January'):
        dated("05/05/2024", "01/02/2024")
    assert dated("01/02/2024", date_order="dmy").drafts[0].created == ms(2024, 2, 1)
    assert dated("01/02/2024", date_order="mdy").drafts[0].created == ms(2024, 1, 2)


def test_a_later_row_settles_the_order():
    assert dated("01/02/2024", "03/25/2024").drafts[0].created == ms(2024, 1, 2)
    assert dated("01/02/2024", "25/03/2024").drafts[0].created == ms(2024, 2, 1)


def test_rows_that_disagree_settle_nothing():
    with pytest.raises(AmbiguousDates):
        dated("01/02/2024", "03/25/2024", "25/03/2024")


def test_dotted_dates_are_day_first_and_say_so():
    read = dated("01.02.2024")
    assert read.drafts[0].created == ms(2024, 2, 1)
    assert "day first" in read.notices[0]
    assert dated("01.02.2024", date_order="mdy").drafts[0].created == ms(2024, 1, 2)


def test_an_unreadable_date_is_reported_and_costs_no_entry():
    read = dated("last spring", "n/a", "2024-03-25")
    assert [draft.created for draft in read.drafts] == [None, None, DAY]
    assert read.notices == [
        "A date could not be read, and is kept among the entry's details (line 2: last spring)."
    ]
