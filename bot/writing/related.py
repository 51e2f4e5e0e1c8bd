"""Finds small fixes to one place, which are better counted than listed."""

import re
from collections.abc import Sequence

from bot.analysis.messages import parse_subject
from bot.records import Commit
from bot.writing.articles import with_articles
from bot.writing.spelling import marked_up, respelt
from bot.writing.themes import Theme
from config.vocabulary.english import PARTS

_SMALL = 40
_MIN_FIXES = 3
_PLACE = re.compile(r"\bin(?:to)? (?:the )?`?([\w./-]+(?: [\w-]+)??)`?(?=$|,| (?:to|for|when|on|with) )")


def related_fixes(fixes: Sequence[Commit]) -> Theme | None:
    """The largest group. A fix or two are always told in full."""
    if len(fixes) < _MIN_FIXES:
        return None
    small = [(fix, parse_subject(fix.subject).statement[:200]) for fix in fixes if fix.lines <= _SMALL]
    places = {
        match[1].lower(): match[1] for _, text in small if (match := _PLACE.search(text)) and _is_definite(match[1])
    }
    groups = {
        place: [fix for fix, text in small if f" {key} " in f" {re.sub('[`,]', '', text.lower())} "]
        for key, place in places.items()
    }
    place = max(groups, key=lambda place: len(groups[place]), default=None)
    if place is None or len(groups[place]) < 2:
        return None
    oldest_first = sorted(groups[place], key=lambda fix: fix.landed_at)
    return Theme(respelt(marked_up(with_articles("fix", place))), oldest_first)


def _is_definite(place: str) -> bool:
    """An identifier or a part of the project, unlike "in parallel" or "in some cases"."""
    return all(span.code for span in marked_up(place)) or place.lower().split()[-1] in PARTS
