"""Which period a digest covers, and when it is due."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from enum import StrEnum
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from bot.analysis.periods import Period

_MORNING = time(9)


class Cadence(StrEnum):
    MONTHLY = "monthly"
    WEEKLY = "weekly"

    def period_of(self, day: date) -> Period:
        return Period.month_of(day) if self is Cadence.MONTHLY else Period.week_of(day)


@dataclass(frozen=True, slots=True)
class Schedule:
    """When a digest is due.

    `zone` says when morning is. Periods are cut in `counting_zone`, so that a digest agrees with the cards.
    """

    cadence: Cadence
    zone: tzinfo
    counting_zone: tzinfo

    def due_at(self, period: Period) -> datetime:
        """Return the morning after the period.

        Far enough east, that comes before the period is over, and has to wait.
        """
        morning = datetime.combine(period.end + timedelta(1), _MORNING, self.zone)
        return max(morning.astimezone(UTC), period.instants(self.counting_zone)[1].astimezone(UTC))

    def first_due_after(self, moment: datetime) -> Period:
        # No two zones are three days apart, so the period that holds this day is never too late a start.
        period = self.cadence.period_of(moment.date() - timedelta(3))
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


def find_zone(name: str) -> ZoneInfo | None:
    """Find a time zone by its IANA name, in any letter case."""
    key = _zone_names().get(name.lower())
    return ZoneInfo(key) if key else None


@cache
def _zone_names() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones() - {"localtime", "Factory"}}
