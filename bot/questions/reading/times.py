"""Finds the periods in a question."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date

from bot.analysis.period_parser import EPOCH, BadPeriod, PeriodParser
from bot.analysis.periods import Period
from bot.analysis.releases import AmbiguousRelease, ReleaseIndex
from bot.questions.reading.tokens import Sentence, TokenRole, claim, words_of

_MAX_PHRASE_LENGTH = 7
_BEFORE_ANOTHER = ("vs", "versus", "against", "than", "with")
_LOOKS_LIKE_A_DATE = re.compile(r"\d{4}[-/]\d\d?(?:[-/]\d\d?)?(?:\.\..+)?|q\d|fy-?\d*")


@dataclass(slots=True)
class Times:
    periods: list[Period] = field(default_factory=list)
    relative: bool = False
    """Whether the first of them leans on the conversation, as "that month" does."""
    unanchored: bool = False
    """It leans on a period that the conversation does not have."""
    impossible: str = ""
    ambiguous_release: str = ""


def find_releases(sentence: Sentence, releases: ReleaseIndex, repository_ids: Collection[int]) -> Times:
    """Claim the tags that are asked about as periods: "in v2.1", "between v1 and v2". "For 3.12" is a topic."""
    times = Times()
    for at, token in sentence.free():
        lead, run, text = sentence.before(at), [token], token.text
        if lead in ("between", "from") and sentence.word(at + 1) in ("and", "to") and sentence.word(at + 2):
            run, text = sentence.tokens[at : at + 3], f"{text}..{sentence.tokens[at + 2].text}"
        elif lead not in ("in", "into", "release", "version") and not (times.periods and lead in _BEFORE_ANOTHER):
            continue
        try:
            if period := releases.find(text, lambda repository: repository.id in repository_ids):
                claim(
                    [*run, *(each for each in sentence.tokens if each.word in ("release", "version"))], TokenRole.TIME
                )
                times.periods.append(period)
        except AmbiguousRelease:
            times.ambiguous_release = text
        except BadPeriod:
            times.impossible = text
    return times


def find_times(sentence: Sentence, today: date, anchor: Period | None, times: Times, *, comparing: bool) -> Times:
    """Add the periods of the calendar to those found so far."""
    for at, token in sentence.free():
        if token.word == "may" and sentence.word(at + 1) in ("i", "we", "know", "be", "have"):
            continue
        parser = PeriodParser(today, times.periods[-1] if times.periods else anchor, comparing)
        if period := _read_at(sentence, at, parser):
            if parser.used_anchor and not times.periods:
                times.relative, times.unanchored = True, anchor is None
            times.periods.append(period)
    times.impossible = next(
        (t.text for _, t in sentence.free() if _LOOKS_LIKE_A_DATE.fullmatch(t.word)), times.impossible
    )
    return times


def _read_at(sentence: Sentence, at: int, parser: PeriodParser) -> Period | None:
    """Claims the longest phrase from here that is a period."""
    for end in range(min(at + _MAX_PHRASE_LENGTH, len(sentence.tokens)), at, -1):
        run, rest = sentence.tokens[at:end], sentence.tokens[end:]
        if any(token.claim or token.quoted for token in run):
            continue
        words = words_of(run)
        if not rest and words in ("before", "after", "earlier", "later") and len(sentence.tokens) <= 3:
            words = "before that" if words in ("before", "earlier") else "after that"
        parser.year_ahead = next((token.word for token in rest if re.fullmatch(r"20\d\d", token.word)), "")
        parser.used_anchor = False
        with suppress(ValueError, OverflowError):
            if (period := parser.parse(words)) and period.start <= period.end and _is_plausible(period):
                claim(run, TokenRole.TIME)
                return period
    return None


def _is_plausible(period: Period) -> bool:
    """Tell a year from any other number of four digits."""
    return period.start.year >= EPOCH.year - 1 and period.end.year < 2100
