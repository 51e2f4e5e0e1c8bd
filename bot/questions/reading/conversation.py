"""Turns a question and what was said before it into a query, or into a reason for having none."""

from dataclasses import replace
from typing import NamedTuple

from bot.questions.query import ABOUT_ONE_PERSON, COMPARING, Doubt, Measure, Memory, Query, Trouble, Want
from bot.questions.reading import scope
from bot.questions.reading.parts import Parts, take_apart
from bot.questions.reading.refusals import refusal
from bot.questions.reading.subject import subject_of
from bot.questions.reading.turn import Turn
from bot.questions.reading.wants import measure_of, want_of
from bot.questions.topic import is_reference
from bot.questions.world import World

_A_FEW = 8
_MOST_UNREAD = 2
_LONGEST_FRAGMENT = 6


class Reading(NamedTuple):
    outcome: Query | Doubt
    memory: Memory
    """What the conversation is about from here on."""
    is_addressed: bool = True
    """Whether it reads as a question for us, rather than as talk among the people in a thread."""


def read_question(text: str, memory: Memory, world: World) -> Reading:
    parts = take_apart(text, world, memory.period)
    return understand(Turn(parts, want_of(parts), measure_of(parts), memory, world))


def understand(turn: Turn) -> Reading:
    parts, subject = turn.parts, subject_of(turn)
    if doubt := _objection(turn):
        is_for_us = doubt.trouble not in (Trouble.UNCLEAR, Trouble.GREETING, Trouble.UNKNOWABLE) or parts.mentions
        return Reading(doubt, _after_declining(turn, subject), parts.is_question and bool(is_for_us))
    query = _query(turn, subject if isinstance(subject, int) else None)
    period = query.period or (None if scope.drops_the_period(turn) else turn.memory.period)
    memory = Memory(query, query.person, period, query.repositories, query.team)
    if isinstance(subject, Doubt):
        return Reading(subject, replace(memory, awaits_person=True), _is_addressed(parts))
    return Reading(_lacking(query) or query, memory, _is_addressed(parts))


def _query(turn: Turn, person: int | None) -> Query:
    parts = turn.parts
    several = parts.says("commits", "changes", "fixes", "features", "prs", "ones")
    several = several or (parts.has("recent") and not parts.says("commit", "change", "fix", "feature", "pr"))
    limit = parts.limit or (turn.last.limit if turn.asked is None else _A_FEW if several else 1)
    period, against = scope.periods_of(turn)
    repositories, team = scope.place_of(turn)
    kinds, topic = scope.kinds_of(turn), scope.topic_of(turn)
    return Query(turn.want, turn.measure, person, period, against, repositories, team, kinds, topic, limit)


def _objection(turn: Turn) -> Doubt | None:
    parts = turn.parts
    if trouble := refusal(parts):
        return Doubt(trouble)
    if parts.times.impossible:
        return Doubt(Trouble.BAD_PERIOD, parts.times.impossible)
    if parts.times.unanchored or (parts.has("undated") and not parts.times.periods):
        return Doubt(Trouble.NEEDS_PERIOD)
    if parts.excluded and not turn.seeks_someone_else:
        return Doubt(Trouble.EXCLUSION)
    if parts.has("threshold"):
        return Doubt(Trouble.THRESHOLD)
    if parts.has("strange_repository") and not parts.repositories:
        return Doubt(Trouble.UNKNOWN_REPOSITORY, parts.topic)
    if parts.has("help", "social") and not (_narrows(turn) or parts.unread) and (parts.has("help") or not turn.asked):
        return Doubt(Trouble.GREETING)
    return None if _is_clear(turn) else Doubt(Trouble.UNCLEAR, " ".join(parts.unread))


def _is_clear(turn: Turn) -> bool:
    parts = turn.parts
    if turn.asked is Want.CONTRIBUTORS and (parts.idle or parts.unread) and parts.says("would", "should", "could"):
        return False  # an opinion is wanted, and a list of everyone is none
    if turn.asked or turn.figure:
        # A strange word may be a stranger's name, and then an answer about anyone else would mislead.
        has_subject = parts.mentions or parts.has("they", "me", "those", "place_acts", "group", "who")
        has_subject = has_subject or turn.asked in (Want.EXPERTS, Want.NEWCOMERS, Want.SOLE_AUTHORS, Want.WHY)
        return len(parts.unread) <= (_MOST_UNREAD if has_subject else 0)
    is_a_sentence = parts.says("is", "are", "you", "does", "did", "why") and not parts.continues
    is_pointed = parts.kinds or parts.times.periods or is_reference(parts.topic)
    is_small_talk = is_a_sentence and not is_pointed and (parts.topic or parts.idle)
    # Beside a period or a kind that is plain enough, a word of slang is no reason to give up.
    is_slang = len(parts.unread) == 1 and is_pointed and (parts.is_about_someone or parts.repositories)
    return _narrows(turn) and not is_small_talk and bool(is_slang or not parts.unread)


def _narrows(turn: Turn) -> bool:
    parts = turn.parts
    said = (parts.mentions, parts.repositories, parts.team, parts.times.periods, parts.kinds, parts.topic, turn.figure)
    widens = parts.has("all_time", "everywhere", "every_kind", "group", "me", "rest")
    return any(said) or (widens and turn.memory.last is not None)


def _lacking(query: Query) -> Doubt | None:
    if query.person is None and (query.want in ABOUT_ONE_PERSON or query.measure is Measure.CO_AUTHORED):
        return Doubt(Trouble.NEEDS_PERSON)
    if query.want in COMPARING and not (query.period and query.against):
        return Doubt(Trouble.NEEDS_PERIOD)
    if query.want is Want.EXPERTS and not (query.topic or query.kinds or query.repositories):
        return Doubt(Trouble.NEEDS_TOPIC)
    return None


def _after_declining(turn: Turn, subject: int | Doubt | None) -> Memory:
    """Even a question that gets no answer can change who "they" are."""
    parts = turn.parts
    if parts.mentions and isinstance(subject, int):
        return replace(turn.memory, person=subject, awaits_person=False)
    may_name_a_stranger = parts.mentions or (parts.unread and parts.continues)
    return replace(turn.memory, person=None, awaits_person=True) if may_name_a_stranger else turn.memory


def _is_addressed(parts: Parts) -> bool:
    if parts.is_question:
        return not (parts.has("social") and not parts.has("count", "list", "who") and not parts.says("what"))
    is_bare = (
        not (parts.unread or parts.idle)
        and not parts.has("social", "me", "verdict")
        and len(parts.words) <= _LONGEST_FRAGMENT
    )
    is_a_remark = parts.says("is", "was", "that", "did", "has", "really") and not parts.times.relative
    return is_bare and not is_a_remark and (parts.continues or not (parts.has("work") or parts.topic))
