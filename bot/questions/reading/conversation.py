"""Turns a question and what was said before it into a query, or into a reason for having none."""

from dataclasses import replace
from typing import NamedTuple

from bot.questions.query import (
    ABOUT_ONE_PERSON,
    COMPARING,
    Clarification,
    ConversationState,
    Intent,
    Measure,
    Query,
    Reason,
)
from bot.questions.reading import scope
from bot.questions.reading.parts import Parts, take_apart
from bot.questions.reading.refusals import refusal
from bot.questions.reading.subject import subject_of
from bot.questions.reading.turn import Turn
from bot.questions.reading.wants import measure_of, want_of
from bot.questions.topic import is_reference
from bot.questions.world import ParseContext

_A_FEW = 8
_MAX_UNREAD = 2
_MAX_FRAGMENT_LENGTH = 6


class ParseResult(NamedTuple):
    outcome: Query | Clarification
    memory: ConversationState
    """What the conversation is about from here on."""
    is_addressed: bool = True
    """Whether it reads as a question for us, rather than as talk among the people in a thread."""


def parse_question(text: str, memory: ConversationState, world: ParseContext) -> ParseResult:
    parts = take_apart(text, world, memory.period)
    return understand(Turn(parts, want_of(parts), measure_of(parts), memory, world))


def understand(turn: Turn) -> ParseResult:
    parts, subject = turn.parts, subject_of(turn)
    if doubt := _objection(turn):
        is_for_us = doubt.trouble not in (Reason.UNCLEAR, Reason.GREETING, Reason.UNKNOWABLE) or parts.mentions
        return ParseResult(doubt, _after_declining(turn, subject), parts.is_question and bool(is_for_us))
    query = _query(turn, subject if isinstance(subject, int) else None)
    period = query.period or (None if scope.drops_the_period(turn) else turn.memory.period)
    memory = ConversationState(query, query.person, period, query.repositories, query.team)
    if isinstance(subject, Clarification):
        return ParseResult(subject, replace(memory, awaits_person=True), _is_addressed(parts))
    return ParseResult(_lacking(query) or query, memory, _is_addressed(parts))


def _query(turn: Turn, person: int | None) -> Query:
    parts = turn.parts
    several = parts.says("commits", "changes", "fixes", "features", "prs", "ones")
    several = several or (parts.has("recent") and not parts.says("commit", "change", "fix", "feature", "pr"))
    limit = parts.limit or (turn.last.limit if turn.asked is None else _A_FEW if several else 1)
    period, against = scope.periods_of(turn)
    repositories, team = scope.place_of(turn)
    kinds, topic = scope.kinds_of(turn), scope.topic_of(turn)
    return Query(turn.want, turn.measure, person, period, against, repositories, team, kinds, topic, limit)


def _objection(turn: Turn) -> Clarification | None:
    parts = turn.parts
    if trouble := refusal(parts):
        return Clarification(trouble)
    if parts.times.ambiguous_release:
        return Clarification(Reason.WHICH_RELEASE, parts.times.ambiguous_release)
    if parts.times.impossible:
        return Clarification(Reason.BAD_PERIOD, parts.times.impossible)
    if parts.times.unanchored or (parts.has("undated") and not parts.times.periods):
        return Clarification(Reason.NEEDS_PERIOD)
    if parts.excluded and not turn.seeks_someone_else:
        return Clarification(Reason.EXCLUSION)
    if parts.has("threshold"):
        return Clarification(Reason.THRESHOLD)
    if parts.has("strange_repository") and not parts.repositories:
        return Clarification(Reason.UNKNOWN_REPOSITORY, parts.topic)
    if parts.has("help", "social") and not (_narrows(turn) or parts.unread) and (parts.has("help") or not turn.asked):
        return Clarification(Reason.GREETING)
    return None if _is_clear(turn) else Clarification(Reason.UNCLEAR, " ".join(parts.unread))


def _is_clear(turn: Turn) -> bool:
    parts = turn.parts
    if turn.asked is Intent.CONTRIBUTORS and (parts.idle or parts.unread) and parts.says("would", "should", "could"):
        return False  # an opinion is wanted, and a list of everyone is none
    if turn.asked or turn.figure:
        # A strange word may be a stranger's name, and then an answer about anyone else would mislead.
        has_subject = parts.mentions or parts.has("they", "me", "those", "place_acts", "group", "who")
        has_subject = has_subject or turn.asked in (Intent.EXPERTS, Intent.NEWCOMERS, Intent.SOLE_AUTHORS, Intent.WHY)
        return len(parts.unread) <= (_MAX_UNREAD if has_subject else 0)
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


def _lacking(query: Query) -> Clarification | None:
    if query.person is None and (query.want in ABOUT_ONE_PERSON or query.measure is Measure.CO_AUTHORED):
        return Clarification(Reason.NEEDS_PERSON)
    if query.want in COMPARING and not (query.period and query.against):
        return Clarification(Reason.NEEDS_PERIOD)
    if query.want is Intent.EXPERTS and not (query.topic or query.kinds or query.repositories):
        return Clarification(Reason.NEEDS_TOPIC)
    return None


def _after_declining(turn: Turn, subject: int | Clarification | None) -> ConversationState:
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
        and len(parts.words) <= _MAX_FRAGMENT_LENGTH
    )
    is_a_remark = parts.says("is", "was", "that", "did", "has", "really") and not parts.times.relative
    return is_bare and not is_a_remark and (parts.continues or not (parts.has("work") or parts.topic))
