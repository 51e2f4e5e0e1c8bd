"""Phrases that several pages share."""

from collections.abc import Sequence
from datetime import datetime

from bot.analysis.statistics import Tally
from bot.writing.prose import counted, listed, plain, spelt

_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60))


def age(moment: datetime, now: datetime) -> str:
    seconds = (now - moment).total_seconds()
    return next((f"{counted(int(seconds // size), unit)} ago" for unit, size in _UNITS if seconds >= size), "just now")


def some_of(names: Sequence[str], most: int = 3) -> str:
    """`a, b and four others`."""
    return plain(listed(names if len(names) <= most else [*names[: most - 1], spelt(len(names) - most + 1, "other")]))


def features_and_fixes(tally: Tally) -> str:
    parts = (tally.features and counted(tally.features, "feature"), tally.bugs and counted(tally.bugs, "fix", "fixes"))
    return ", ".join(part for part in parts if part)
