"""Ranges of days, and their labels."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple, Self

# Not `calendar.month_name`, which follows the machine's locale.
MONTH_NAMES = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)


@dataclass(frozen=True, slots=True, order=True)
class ReleaseRange:
    """The commits that one tag holds and an earlier one does not. With no earlier tag, those that are new in it."""

    repository_id: int
    since: str
    until: str
    """Empty for all that came after `since`, released or not."""

    @property
    def label(self) -> str:
        return f"{self.since}..{self.until}" if self.since else self.until

    @property
    def code(self) -> str:
        return f"{self.repository_id}:{self.label}"

    @classmethod
    def from_code(cls, code: str) -> Self:
        repository_id, _, label = code.partition(":")
        since, _, until = label.rpartition("..")
        return cls(int(repository_id), since, until)


class TimeRange(NamedTuple):
    start: datetime
    end: datetime
    """The first moment after it."""
    repository_id: int | None = None
    """If set, the work of that repository's `releases` is meant, which landed within these times."""
    releases: frozenset[str] = frozenset()
    with_unreleased: bool = False


@dataclass(frozen=True, slots=True, order=True)
class Period:
    """A range of days, with both ends included."""

    start: date
    end: date
    releases: ReleaseRange | None = None
    """Narrows the days to the commits of these releases."""

    @classmethod
    def months(cls, year: int, month: int, count: int = 1) -> Self:
        """Return so many whole months from this one. `month` may run over either end of the year."""
        last = _first_of(year, month + count - 1)
        return cls(_first_of(year, month), last.replace(day=monthrange(last.year, last.month)[1]))

    @classmethod
    def month_of(cls, day: date) -> Self:
        return cls.months(day.year, day.month)

    @classmethod
    def week_of(cls, day: date) -> Self:
        monday = day - timedelta(day.weekday())
        return cls(monday, monday + timedelta(6))

    @classmethod
    def from_code(cls, code: str) -> Self:
        """Parse a period's `code`. Raises `ValueError`."""
        days, _, releases = code.partition("@")
        start, _, end = days.partition("..")
        if not end:
            return cls.month_of(date.fromisoformat(f"{start}-01"))
        return cls(
            date.fromisoformat(start), date.fromisoformat(end), ReleaseRange.from_code(releases) if releases else None
        )

    @property
    def whole_months(self) -> int | None:
        if self.releases:
            return None
        count = (self.end.year - self.start.year) * 12 + self.end.month - self.start.month + 1
        return count if self.start.day == 1 and self.end.day == monthrange(self.end.year, self.end.month)[1] else None

    @property
    def is_month(self) -> bool:
        return self.whole_months == 1

    @property
    def code(self) -> str:
        """The text that `from_code` reads back as this period."""
        if self.releases:
            return f"{self.start}..{self.end}@{self.releases.code}"
        return f"{self.start:%Y-%m}" if self.is_month else f"{self.start}..{self.end}"

    @property
    def label(self) -> str:
        if self.releases:
            return self.releases.label
        count, first = self.whole_months, self.start
        if count is None:
            return day_label(first) if first == self.end else f"{day_label(first)} – {day_label(self.end)}"
        if count == 1:
            return month_label(first)
        if count == 12 and first.month == 1:
            return str(first.year)
        if count in (3, 6) and first.month % count == 1:
            return f"{'Q' if count == 3 else 'H'}{first.month // count + 1} {first.year}"
        return months_label(first, self.end)

    def covers(self, other: "Period") -> bool:
        return self.start <= other.start and other.end <= self.end

    def each_month(self) -> list["Period"]:
        count = (self.end.year - self.start.year) * 12 + self.end.month - self.start.month + 1
        return [Period.months(self.start.year, self.start.month + offset) for offset in range(count)]

    def instants(self, zone: tzinfo) -> tuple[datetime, datetime]:
        """Return the first moment inside the period and the first one after it."""
        return datetime.combine(self.start, time(), zone), datetime.combine(self.end + timedelta(1), time(), zone)


def code_of(period: Period | None) -> str:
    """Return a period's code, or an empty one for all history."""
    return period.code if period else ""


def month_label(day: date, *, short: bool = False) -> str:
    return f"{MONTH_NAMES[day.month - 1][: 3 if short else None]} {day.year}"


def months_label(first: date, last: date) -> str:
    return " – ".join(dict.fromkeys(month_label(day, short=True) for day in (first, last)))


def day_label(day: date) -> str:
    return f"{day.day} {month_label(day, short=True)}"


def _first_of(year: int, month: int) -> date:
    years, index = divmod(month - 1, 12)
    return date(year + years, index + 1, 1)
