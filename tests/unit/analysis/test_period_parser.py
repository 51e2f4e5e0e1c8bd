"""PERIOD, as people type it."""

from datetime import date, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.analysis.period_parser import BadPeriod, parse_period
from bot.analysis.periods import Period

TODAY = date(2026, 7, 15)
DAYS = st.dates(date(1970, 1, 1), date(2999, 12, 31))
PERIODS = st.lists(DAYS, min_size=2, max_size=2).map(lambda ends: Period(*sorted(ends))) | DAYS.map(Period.month_of)
WORDS = "last this since past to .. - / q1 H2 may sept days month years 0 1 13 31 99999 0000 1969 2026 9999 ٢٠٢٦"


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        *((june, "2026-06-01", "2026-06-30") for june in ("2026-06", "06/2026", "June 2026", "Jun", "last month")),
        ("in  JUNE, 2026", "2026-06-01", "2026-06-30"),
        ("july", "2026-07-01", "2026-07-31"),
        ("aug", "2025-08-01", "2025-08-31"),
        ("feb 2024", "2024-02-01", "2024-02-29"),
        ("this year", "2026-01-01", "2026-12-31"),
        ("2025", "2025-01-01", "2025-12-31"),
        ("Q2 2026", "2026-04-01", "2026-06-30"),
        ("last quarter", "2026-04-01", "2026-06-30"),
        ("q4", "2025-10-01", "2025-12-31"),
        ("H1", "2026-01-01", "2026-06-30"),
        ("last week", "2026-07-06", "2026-07-12"),
        ("last 30 days", "2026-06-16", "2026-07-15"),
        ("past 3 months", "2026-04-16", "2026-07-15"),
        ("since march", "2026-03-01", "2026-07-15"),
        ("2025-07..2025-12", "2025-07-01", "2025-12-31"),
        ("2025-07-01..2026-06-10", "2025-07-01", "2026-06-10"),
        ("from nov to feb 2024", "2023-11-01", "2024-02-29"),
        ("q1..q3 2024", "2024-01-01", "2024-09-30"),
    ],
)
def test_a_period_includes_both_its_ends(text, start, end):
    assert parse_period(text, TODAY) == Period(date.fromisoformat(start), date.fromisoformat(end))


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("2026-00", "not a date on the calendar"),
        ("2025-02-29", "not a date on the calendar"),
        ("2026-05..2026-01", "ends before it starts"),
        ("since 2031", "ends before it starts"),
        ("Q5 2026", "not a period"),
        ("whenever", "not a period"),
        ("", "not a period"),
    ],
)
def test_a_bad_period_is_named_with_its_problem_and_examples(text, problem):
    with pytest.raises(BadPeriod, match=f"“{text}”.*{problem}.*try 2026-06"):
        parse_period(text, TODAY)


@pytest.mark.parametrize("label", ["June 2026", "2025", "Q3 2025", "H2 2025", "Feb 2025 – Apr 2025"])
def test_a_label_can_be_typed_back(label):
    assert parse_period(label, TODAY).label == label


def test_a_day_is_as_long_as_its_zone_makes_it():
    start, end = parse_period("2026-03-29", TODAY).instants(ZoneInfo("Europe/Oslo"))
    assert end.timestamp() - start.timestamp() == timedelta(hours=23).total_seconds()


@given(PERIODS, DAYS)
def test_a_code_means_the_same_period_on_any_day(period, today):
    assert parse_period(period.code, today) == period


@given(st.text() | st.builds(str.join, st.sampled_from(["", " "]), st.lists(st.sampled_from(WORDS.split()))), DAYS)
def test_any_text_is_a_usable_period_or_is_explained(text, today):
    try:
        period = parse_period(text, today)
    except BadPeriod as problem:
        assert text in str(problem)  # noqa: PT017
    else:
        start, end = period.instants(ZoneInfo("Pacific/Kiritimati"))
        assert start < end
        assert period.label


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("2 months ago", "2026-05-01", "2026-05-31"),
        ("two weeks ago", "2026-06-29", "2026-07-05"),
        ("the first half of 2025", "2025-01-01", "2025-06-30"),
        ("between march and may", "2026-03-01", "2026-05-31"),
        ("march of last year", "2025-03-01", "2025-03-31"),
        ("from may onwards", "2026-05-01", "2026-07-15"),
        ("ytd", "2026-01-01", "2026-12-31"),
    ],
)
def test_a_command_takes_what_a_question_takes(text, start, end):
    assert parse_period(text, date(2026, 7, 15)) == Period(date.fromisoformat(start), date.fromisoformat(end))


@pytest.mark.parametrize("text", ["that month", "the month before", "since then", "next quarter"])
def test_a_period_that_needs_a_conversation_is_refused_outside_one(text):
    with pytest.raises(BadPeriod, match="not a period"):
        parse_period(text, TODAY)
