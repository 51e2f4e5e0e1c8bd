"""Settles a question's period, place, kinds and topic: as it says, or else as the conversation has them."""

import re
from datetime import timedelta

from bot.analysis.period_parser import EPOCH, shifted
from bot.analysis.periods import Period
from bot.questions.parser.intents import asks_for_a_release, mark_of
from bot.questions.parser.turn import TRAITS, Turn
from bot.questions.query import ABOUT_A_GROUP, ABOUT_EVERYONE, ABOUT_WHAT_IS_OPEN, COMPARING, Intent, Mark, Measure
from bot.questions.topic import is_reference
from bot.records import Kind
from config.vocabulary.cues import Cue

_VERSION = r"\d+(?:\.\d+)+"
_RECENT = timedelta(days=89)
_OVER_MONTHS = frozenset({Intent.MONTHS, Intent.BUSIEST, Intent.QUIETEST, Intent.AVERAGE})
# Asked without a period, these are about all history whatever month the conversation is in.
_TIMELESS = frozenset({Intent.FIRST, Intent.LATEST, Intent.EXPERTS, Intent.SOLE_AUTHORS})
_OF_A_COMMIT = frozenset(
    {Intent.COUNT, Intent.LIST, Intent.SUMMARY, Intent.WHY, Intent.AREAS, Intent.EXPERTS, Intent.CONTRIBUTORS}
)
_SIZES = (Measure.LINES, Measure.ADDED, Measure.DELETED, Measure.FILES)


def periods_of(turn: Turn) -> tuple[Period | None, Period | None]:
    """The period, and the one that it is compared against."""
    said, today = turn.parts.times.periods, turn.context.today
    if turn.commit_meant or is_reference(turn.parts.topic) or turn.want in ABOUT_WHAT_IS_OPEN:
        return None, None
    if turn.want is Intent.CHANGE and turn.parts.topic and not turn.parts.has(Cue.THOSE):
        # In "we are on 1.2, which version has paging?", the release that is named is not where to look.
        said = [
            period
            for period in said
            if not (period.releases and (asks_for_a_release(turn.parts) or turn.parts.has(Cue.CAUSE)))
        ]
        if said or turn.parts.times.periods or (turn.memory.period and turn.memory.period.releases):
            return _spanning(said) if said else None, None
    if turn.want not in COMPARING or (_compares_repositories(turn) and len(said) < 2):
        return (_spanning(said) if said else _unsaid_period(turn)), None
    if len(said) > 1:
        return said[0], said[1]
    if said and turn.last.period and turn.last.against and turn.parts.says("same") and not said[0].is_month:
        years = said[0].start.year - turn.last.period.start.year  # "the same months in 2024"
        return shifted(turn.last.period, years, "year"), shifted(turn.last.against, years, "year")
    current = None if turn.starts_afresh else turn.memory.period
    if said and current and current != said[0]:
        return current, said[0]
    if not said and turn.last.against:
        return turn.last.period, turn.last.against
    if said and turn.parts.has(Cue.BASELINE) and (now := shifted(said[0], 1)).covers(Period(today, today)):
        return now, said[0]  # "more than last year" is asked of this one
    if not said and turn.parts.says("which"):
        return None, None
    period = said[0] if said else current or (Period.months(today.year, 1, 12) if turn.parts.has(Cue.YEARLY) else None)
    if period and turn.parts.has(Cue.YEARLY):
        return period, shifted(period, -1, "year")
    return period, period and shifted(period, -1)


def _compares_repositories(turn: Turn) -> bool:
    does_so_again = turn.asked is None and len(turn.last.repositories) > 1 and not turn.last.against
    return len(turn.parts.repositories) > 1 or does_so_again


def drops_the_period(turn: Turn) -> bool:
    parts = turn.parts
    is_grand_total = parts.has(Cue.TOTAL) and not parts.has(Cue.THOSE) and turn.figure not in _SIZES
    return turn.starts_afresh or parts.has(Cue.ALL_TIME) or is_grand_total


def place_of(turn: Turn) -> tuple[tuple[int, ...], str]:
    """The repositories and the team."""
    parts, memory = turn.parts, turn.memory
    stays = memory.opening or parts.continues or parts.has(Cue.THERE)
    looks_around = turn.asked is Intent.REPOSITORIES or (turn.asked is Intent.EXPERTS and bool(parts.topic))
    stays = stays or (turn.want is Intent.CHANGE and not re.fullmatch(r"[\da-f]{7,40}", parts.topic))
    if parts.has(Cue.EVERYWHERE) or (not stays and (turn.starts_afresh or looks_around)):
        return parts.repositories, parts.team
    return parts.repositories or memory.repositories, parts.team or ("" if parts.mentions else memory.team)


def kinds_of(turn: Turn) -> tuple[Kind, ...]:
    parts = turn.parts
    if turn.want in (Intent.CHANGE, *ABOUT_A_GROUP, *ABOUT_WHAT_IS_OPEN) or mark_of(parts) is Mark.SECURITY:
        return ()
    if parts.has(Cue.REST) and turn.last.kinds and not parts.kinds:
        return tuple(kind for kind in Kind if kind not in turn.last.kinds)
    if parts.kinds or parts.has(Cue.EVERY_KIND) or turn.starts_afresh:
        return parts.kinds
    if turn.figure and not parts.has(Cue.THOSE):
        # "How many lines?" measures the fixes just listed. After a count of fixes, it is the next figure.
        measures_them = turn.figure in _SIZES and turn.last.want is Intent.LIST and not parts.has(Cue.THEY)
        return turn.last.kinds if measures_them else ()
    return turn.last.kinds if turn.is_elliptical else ()


def topic_of(turn: Turn) -> str:
    parts = turn.parts
    if turn.commit_meant:
        return turn.commit_meant
    if turn.want in ABOUT_A_GROUP and not parts.says("about", "on", "touching"):
        return ""
    if re.fullmatch(_VERSION, parts.topic) and turn.is_elliptical and re.search(_VERSION, turn.last.topic):
        return re.sub(_VERSION, parts.topic, turn.last.topic, count=1)  # "and 3.7?", after "Python 3.8"
    if (
        parts.topic
        or turn.starts_afresh
        or parts.has(Cue.EVERY_KIND)
        or (parts.has(Cue.ELSE) and not parts.has(Cue.WHO))
    ):
        return parts.topic
    is_of_the_commit = turn.asked in _OF_A_COMMIT and not (parts.times.periods or parts.has(Cue.THEY))
    if turn.memory.commit and is_of_the_commit and parts.says("it", "that") and not parts.says("file", "folder"):
        return turn.memory.commit
    if parts.kinds and {Kind.DOCS, Kind.TEST, Kind.CI} >= set(parts.kinds) and parts.says("about"):
        return ""  # "what about tests?" is another topic, not a part of this one
    if turn.tries_again:
        return turn.last.topic
    if turn.last.want is Intent.CHANGE and turn.want not in ABOUT_EVERYONE and turn.want is not Intent.AREAS:
        return ""
    if is_reference(turn.last.topic):
        return (
            turn.last.topic
            if turn.asked in _OF_A_COMMIT and not parts.has(Cue.THEY) and not parts.times.periods
            else ""
        )
    points_back = parts.has(Cue.THERE) and not (parts.says("were", "are", "repo") or parts.has(Cue.ALL_TIME))
    is_clipped = turn.asked is Intent.COUNT and not (
        parts.has(Cue.THEY, Cue.ALL_TIME, Cue.TOTAL) or parts.times.periods
    )
    is_clipped = is_clipped or (bool(parts.kinds) and parts.words[0] == "any" and not parts.has(Cue.THEY))
    asks_who_else = parts.has(Cue.WHO) and parts.has(Cue.ELSE)
    points_back = points_back or (turn.want is Intent.AREAS and parts.says("that", "this")) or turn.leaves_people_out
    return turn.last.topic if turn.is_elliptical or points_back or is_clipped or asks_who_else else ""


def _spanning(said: list[Period]) -> Period:
    """In "in 2025, how many in March", the year only places the month."""
    if release := next((period for period in said if period.releases), None):
        return release
    if len(said) > 1 and any(period.start == EPOCH for period in said):
        start, end = max(said).start, min(period.end for period in said)
        if start <= end:
            return Period(start, end)  # "after March but before June"
    if len(said) == 2 and said[0].is_month and said[1] == Period.months(said[1].start.year, 1, 12):
        return Period.months(said[1].start.year, said[0].start.month, 1)  # "the same month in 2024"
    narrowest = [period for period in said if not any(other != period and period.covers(other) for other in said)]
    return Period(min(narrowest).start, max(period.end for period in narrowest))


def _unsaid_period(turn: Turn) -> Period | None:
    parts, at_hand, today = turn.parts, turn.memory.period, turn.context.today
    if parts.has(Cue.RECENT):
        return (
            None if turn.want in (Intent.LATEST, Intent.NEWCOMERS, Intent.EXPERTS) else Period(today - _RECENT, today)
        )
    if drops_the_period(turn):
        return None
    if turn.want in _OVER_MONTHS or turn.measure is Measure.MONTHS:
        return None if at_hand and at_hand.is_month else at_hand
    if turn.asked is None or parts.has(Cue.THOSE) or (turn.last.want is Intent.EXPERTS and parts.has(Cue.THEY)):
        return turn.last.period
    if turn.want in _TIMELESS or (turn.want in TRAITS and parts.has(Cue.HABIT)):
        return None
    return turn.last.period if turn.is_elliptical else at_hand
