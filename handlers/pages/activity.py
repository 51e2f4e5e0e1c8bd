"""The chart of commits over time."""

from collections import Counter
from collections.abc import Sequence
from datetime import date

from bot.analysis.periods import Period, month_label
from bot.reports.profile import Month
from handlers.pages.elements import Chart

_MOST_BARS = 20  # Slack's limit
_SERIES = ("Features", "Fixes", "Other")


def activity_chart(active: Sequence[Month]) -> Chart | None:
    """By month, or by quarter or year where months would not fit. One bar alone is no chart."""
    days = [month.period.start for month in active]
    months = [month.start for month in Period(min(days), max(days)).each_month()] if days else []
    if len(months) < 2:
        return None
    for unit in ("month", "quarter", "year"):
        categories = list(dict.fromkeys(_bar(month, unit) for month in months))
        if len(categories) <= _MOST_BARS:
            break
    categories = categories[-_MOST_BARS:]
    counts: Counter[tuple[str, str]] = Counter()
    for month in active:
        tally, bar = month.tally, _bar(month.period.start, unit)
        parts = (tally.features, tally.bugs, tally.commits - tally.features - tally.bugs)
        for name, count in zip(_SERIES, parts, strict=True):
            counts[name, bar] += count
    series = {name: [counts[name, category] for category in categories] for name in _SERIES}
    shown = {name: values for name, values in series.items() if any(values)}
    return Chart(f"Commits a {unit}", categories, shown, _ticks(months, unit)[-_MOST_BARS:])


def _ticks(months: Sequence[date], unit: str) -> list[str]:
    """Short, and no two alike."""
    if unit == "month":
        names = [month_label(month)[:3] for month in months]
        # A name that comes round again gets a zero-width space, and January stands as its year.
        again = [name + "\u200b" * (index // 12) for index, name in enumerate(names)]
        return [
            f"’{month:%y}" if month.month == 1 and len(months) > 12 else name
            for month, name in zip(months, again, strict=True)
        ]
    bars = dict.fromkeys(_bar(month, unit) for month in months)
    return [f"{bar[:2]}’{bar[-2:]}" if unit == "quarter" else bar for bar in bars]


def _bar(day: date, unit: str) -> str:
    if unit == "month":
        return month_label(day, short=True)
    return f"Q{(day.month + 2) // 3} {day.year}" if unit == "quarter" else str(day.year)
