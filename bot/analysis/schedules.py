"""Which period a digest covers, and when it is due."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from enum import StrEnum
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from bot.analysis.periods import Period

MORNING = 9
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_HOUR = re.compile(r"(\d{1,2})(?:[:.]00)?([ap]m)?", re.IGNORECASE)


class Cadence(StrEnum):
    MONTHLY = "monthly"
    WEEKLY = "weekly"
    QUARTERLY = "quarterly"

    @property
    def unit(self) -> str:
        return self.removesuffix("ly")

    def period_of(self, day: date) -> Period:
        if self is Cadence.QUARTERLY:
            return Period.months(day.year, day.month - (day.month - 1) % 3, 3)
        return Period.month_of(day) if self is Cadence.MONTHLY else Period.week_of(day)


@dataclass(frozen=True, slots=True)
class Schedule:
    """When a digest is due.

    `zone` says when its hour is. Periods are cut in `counting_zone`, so that a digest agrees with the cards.
    """

    cadence: Cadence
    zone: tzinfo
    counting_zone: tzinfo
    weekday: int | None = None
    """Monday is 0."""
    hour: int = MORNING

    def due_at(self, period: Period) -> datetime:
        """Return its hour on the day after the period, or on the first such weekday after it.

        Far enough east, that comes before the period is over, and has to wait.
        """
        day = period.end + timedelta(1)
        day += timedelta(0 if self.weekday is None else (self.weekday - day.weekday()) % 7)
        return max(
            datetime.combine(day, time(self.hour), self.zone).astimezone(UTC),
            period.instants(self.counting_zone)[1].astimezone(UTC),
        )

    def first_due_after(self, moment: datetime) -> Period:
        # A weekday adds six days at most, and zones less than three, so this is never too late a start.
        period = self.cadence.period_of(moment.date() - timedelta(9))
        while self.due_at(period) <= moment:
            period = self.following(period)
        return period

    def following(self, period: Period) -> Period:
        return self.cadence.period_of(period.end + timedelta(1))


def preceding(period: Period) -> Period:
    """Return the period just before: as many whole months, or else as many days."""
    if months := period.whole_months:
        return Period.months(period.start.year, period.start.month - months, months)
    last = period.start - timedelta(1)
    return Period(last - (period.end - period.start), last)


def is_week(period: Period) -> bool:
    return period == Cadence.WEEKLY.period_of(period.start)


def find_weekday(word: str) -> int | None:
    """Read `fri`, `Friday` or `fridays`."""
    word = word.lower().removesuffix("s")
    return next((at for at, name in enumerate(_WEEKDAYS) if len(word) > 2 and name.startswith(word)), None)


def find_hour(word: str) -> int | None:
    """Read `16`, `16:00` or `4pm`."""
    if not (match := _HOUR.fullmatch(word)):
        return None
    hour, half = int(match[1]), (match[2] or "").lower()
    if half:
        return hour % 12 + 12 * (half == "pm") if 1 <= hour <= 12 else None
    return hour if hour < 24 else None


def find_zone(name: str) -> ZoneInfo | None:
    """Find a time zone by its IANA name, in any letter case."""
    key = _zone_names().get(name.lower())
    return ZoneInfo(key) if key else None


@cache
def _zone_names() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones() - {"localtime", "Factory"}}
