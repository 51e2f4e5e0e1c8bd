"""Reads a period as people type it."""

import re
from collections.abc import Callable
from datetime import date, timedelta

from bot.analysis.periods import MONTH_NAMES, Period
from bot.errors import CommitcardError

MONTH_NUMBERS = {name.lower()[:size]: number for number, name in enumerate(MONTH_NAMES, 1) for size in (3, 9)}
MONTH_NUMBERS["sept"] = 9
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_YEARS = range(1969, 3000)  # west of UTC, a commit dated at the epoch falls in 1969


class BadPeriod(CommitcardError):
    def __init__(self, text: str, problem: str = "is not a period that I know") -> None:
        super().__init__(f"“{text}” {problem}; try 2026-06, june 2026, Q2 2026, last 30 days or 2025-07..2025-12.")


def parse_period(text: str, today: date) -> Period:
    try:
        period = _parse(" ".join(text.lower().replace(",", " ").split()), today)
    except (ValueError, OverflowError):
        raise BadPeriod(text, "is not a date on the calendar") from None
    if period is None or period.start.year not in _YEARS or period.end.year not in _YEARS:
        raise BadPeriod(text)
    if period.start > period.end:
        raise BadPeriod(text, "ends before it starts")
    return period


def period_from(code: str, today: date) -> Period | None:
    """The reverse of `code_of`."""
    return parse_period(code, today) if code else None


def resembles_period(text: str) -> bool:
    """Whether text that is no period was meant as one, rather than as more of a name."""
    first = text.lower().split()[0]
    return any(char.isdigit() for char in text) or first in {"last", "this", "next", "since", "past", *MONTH_NUMBERS}


def _parse(words: str, today: date) -> Period | None:
    words = re.sub(r"^(?:in|for|during|over|from) (?:the )?", "", words)
    if match := re.fullmatch(r"since (.+)|(.+?) ?\.\.", words):
        first = _single(match[1] or match[2], today)
        return first and Period(first.start, today)
    if match := re.fullmatch(r"(.+?)(?: ?\.\. ?| ?– ?| to | - )(.+)", words):
        last = _single(match[2], today)
        # In `nov..feb 2026`, November is the one before that February.
        lacks_year = re.fullmatch(rf"{_MONTH}|{_PART}", match[1])
        first = last and _single(match[1], last.end if lacks_year else today)
        return first and last and Period(first.start, last.end)
    return _single(words, today)


def _single(words: str, today: date) -> Period | None:
    for pattern, build in _FORMS:
        if match := re.fullmatch(pattern, words, re.ASCII):
            return build(today, **match.groupdict())
    return None


def _latest(today: date, year: str | None, month: int, count: int) -> Period:
    """Without a year, the latest such period that has begun."""
    return Period.months(int(year) if year else today.year - (month > today.month), month, count)


def _day(_: date, year: str, month: str, day: str) -> Period:
    only = date(int(year), int(month), int(day))
    return Period(only, only)


def _numbered_month(_: date, year: str, month: str) -> Period:
    return Period.month_of(date(int(year), int(month), 1))


def _named_month(today: date, month: str, year: str | None) -> Period:
    return _latest(today, year, MONTH_NUMBERS[month], 1)


def _part_of_year(today: date, part: str, year: str | None) -> Period:
    count = 3 if part[0] == "q" else 6
    return _latest(today, year, (int(part[1]) - 1) * count + 1, count)


def _calendar_unit(today: date, which: str, unit: str) -> Period:
    back = which != "this"
    if unit == "week":
        return Period.week_of(today - timedelta(7 * back))
    count = _MONTHS_IN[unit]
    return Period.months(today.year, today.month - (today.month - 1) % count - count * back, count)


def _rolling(today: date, count: str | None, unit: str) -> Period:
    if unit in ("day", "week"):
        before = today - timedelta(int(count or 1) * (7 if unit == "week" else 1))
    else:
        month = Period.months(today.year, today.month - int(count or 1) * _MONTHS_IN[unit])
        before = month.start.replace(day=min(today.day, month.end.day))
    return Period(before + timedelta(1), today)


_YEAR = r"(?P<year>\d{4})"
_MONTH = rf"(?P<month>{'|'.join(MONTH_NUMBERS)})\.?"
_PART = r"(?P<part>q[1-4]|h[12])"
_FORMS: tuple[tuple[str, Callable[..., Period]], ...] = (
    (_YEAR, lambda _, year: Period.months(int(year), 1, 12)),
    (rf"{_YEAR}[-/](?P<month>\d\d?)", _numbered_month),
    (rf"(?P<month>\d\d?)[-/]{_YEAR}", _numbered_month),
    (rf"{_YEAR}[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)", _day),
    (rf"{_MONTH}(?:[ -]?{_YEAR})?", _named_month),
    (rf"{_YEAR}[ -]{_MONTH}", _named_month),
    (rf"{_PART}(?:[ /-]{_YEAR})?", _part_of_year),
    (rf"{_YEAR}[ -]?{_PART}", _part_of_year),
    (r"(?P<which>this|last|previous) (?P<unit>week|month|quarter|year)", _calendar_unit),
    (r"(?:last|past) (?:(?P<count>\d{1,5}) )?(?P<unit>day|week|month|quarter|year)s?", _rolling),
    (r"today", lambda today: Period(today, today)),
    (r"yesterday", lambda today: Period(today - timedelta(1), today - timedelta(1))),
)
