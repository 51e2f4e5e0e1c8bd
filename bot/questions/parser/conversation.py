"""Turns a question and what was said before it into a query, or into a reason for having none."""

import re
from dataclasses import replace
from typing import NamedTuple

from bot.questions.context import ParseContext
from bot.questions.parser import scope
from bot.questions.parser.intents import action_of, facet_of, intent_of, mark_of, measure_of
from bot.questions.parser.parts import Parts, take_apart
from bot.questions.parser.refusals import refusal
from bot.questions.parser.subject import left_out, others_named, subject_of
from bot.questions.parser.turn import Turn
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
from bot.questions.topic import is_reference
from config.vocabulary.cues import Cue

_A_FEW = 8
_MAX_FRAGMENT_LENGTH = 6


class ParseResult(NamedTuple):
    outcome: Query | Clarification
    memory: ConversationState
    """What the conversation is about from here on."""
    is_addressed: bool = True
    """Whether it reads as a question for us, rather than as talk among the people in a thread."""
    skipped_words: bool = False
    """Whether the query leaves out some words that may have meant something."""


def parse_question(text: str, memory: ConversationState, context: ParseContext) -> ParseResult:
    parts = take_apart(text, context, memory)
    return understand(Turn(parts, intent_of(parts), measure_of(parts), memory, context))


def understand(turn: Turn) -> ParseResult:
    parts, subject = turn.parts, subject_of(turn)
    if doubt := _objection(turn):
        is_about_history = (
            parts.mentions or parts.repositories or parts.has(Cue.COMMITS, Cue.PULL_REQUESTS, Cue.RELEASE)
        )
        is_for_us = doubt.trouble not in (Reason.UNCLEAR, Reason.GREETING, Reason.UNKNOWABLE) or is_about_history
        return ParseResult(doubt, _after_declining(turn, doubt, subject), parts.is_question and bool(is_for_us))
    query = _query(turn, subject if isinstance(subject, int) else None)
    period = query.period or (None if scope.drops_the_period(turn) else turn.memory.period)
    shown = turn.memory.shown if turn.commit_meant or query.among or not turn.starts_afresh else ()
    memory = ConversationState(
        query, query.person, period, query.repositories, query.team, shown=shown, folders=query.folders
    )
    if isinstance(subject, Clarification):
        return ParseResult(subject, replace(memory, awaits_person=True), _is_addressed(parts))
    skipped = bool(parts.unread or (parts.idle and query.want is not Intent.CHANGE))
    return ParseResult(_lacking(query) or query, memory, _is_addressed(parts), skipped)


def _query(turn: Turn, person: int | None) -> Query:
    parts = turn.parts
    several = parts.says("commits", "changes", "fixes", "features", "prs", "ones")
    several = several or (parts.has(Cue.RECENT) and not parts.says("commit", "change", "fix", "feature", "pr"))
    limit = parts.limit or (turn.last.limit if turn.asked is None else _A_FEW if several else 1)
    period, against = scope.periods_of(turn)
    repositories, team = scope.place_of(turn)
    kinds, topic = scope.kinds_of(turn), scope.topic_of(turn)
    query = Query(turn.want, turn.measure, person, period, against, repositories, team, kinds, topic, limit)
    memory, is_of_the_last = turn.memory, not turn.starts_afresh and not turn.commit_meant
    narrows_a_topic = is_of_the_last and parts.topic and turn.last.topic and parts.points_at_a_list
    listed = tuple(sha for sha in memory.shown if not (turn.wants_the_others and sha == memory.commit))
    may_be_the_same = bool(memory.commit) and not (parts.continues or parts.repositories or parts.mentions)
    return replace(
        query,
        skip=turn.last.skip + 1 if parts.steps_back else 0,
        hints=f"{parts.topic} {parts.hints}".strip() if turn.commit_meant else parts.hints,
        description=parts.description if parts.topic == topic else topic,
        facet=turn.last.facet if turn.tries_again else facet_of(parts),
        action=action_of(parts) or (turn.last.action if turn.asked is None and is_of_the_last else None),
        mark=mark_of(parts) or (turn.last.mark if turn.is_elliptical and not (parts.topic or parts.kinds) else None),
        also=others_named(turn) or (turn.last.also if person == turn.last.person and not parts.mentions else ()),
        without=left_out(turn),
        among=listed if narrows_a_topic or turn.picks_from_the_list else (),
        ongoing=parts.has(Cue.ONGOING) and not parts.times.periods and turn.want in (Intent.SUMMARY, Intent.LATEST),
        folders=parts.folders
        or (memory.folders if repositories == memory.repositories and not parts.repositories else ()),
        near=memory.commit if may_be_the_same and not is_reference(topic) else "",
    )


def _objection(turn: Turn) -> Clarification | None:
    parts = turn.parts
    if trouble := refusal(parts, turn.want):
        return Clarification(trouble)
    if parts.times.ambiguous_release:
        return Clarification(Reason.WHICH_RELEASE, parts.times.ambiguous_release)
    if parts.times.empty_range:
        return Clarification(Reason.OFF_BRANCH, parts.times.empty_range)
    # Beside other words, a version that is no release is some other package's: "pin paging to v1.2".
    if parts.times.unknown_release and not re.search(r"[^\W\d]{3}", parts.topic):
        return Clarification(Reason.UNKNOWN_RELEASE, parts.times.unknown_release)
    if _refers_to_nothing(turn):
        return Clarification(Reason.NOTHING_SHOWN)
    if parts.times.impossible:
        return Clarification(Reason.BAD_PERIOD, parts.times.impossible)
    if parts.times.unanchored or (parts.has(Cue.UNDATED) and not parts.times.periods):
        return Clarification(Reason.NEEDS_PERIOD)
    if parts.excluded and not turn.leaves_people_out and turn.want is not Intent.CHANGE:
        return Clarification(Reason.EXCLUSION)
    if parts.has(Cue.THRESHOLD):
        return Clarification(Reason.THRESHOLD)
    if parts.has(Cue.STRANGE_REPOSITORY) and not parts.repositories:
        return Clarification(Reason.UNKNOWN_REPOSITORY, parts.topic)
    if (
        parts.has(Cue.HELP, Cue.SOCIAL)
        and not (_narrows(turn) or parts.unread)
        and (parts.has(Cue.HELP) or not turn.asked)
    ):
        return Clarification(Reason.GREETING)
    return None if _is_clear(turn) else Clarification(Reason.UNCLEAR, " ".join(parts.unread))


def _refers_to_nothing(turn: Turn) -> bool:
    parts = turn.parts
    if parts.nth is not None:
        return not turn.commit_meant
    if turn.memory.last is None and not (turn.memory.missed or turn.memory.person or _narrows(turn)):
        return parts.has(Cue.WHO, Cue.WHEN) and parts.says("it", "that")
    if not turn.memory.missed or parts.topic:
        return False
    points_back = parts.has(Cue.THERE) or parts.says("that") or not _narrows(turn)
    return parts.has(Cue.THOSE, Cue.ELSE) or (points_back and not (parts.mentions or parts.has(Cue.THEY)))


def _is_clear(turn: Turn) -> bool:
    parts = turn.parts
    if turn.asked is Intent.CONTRIBUTORS and parts.idle and parts.says("would", "should", "could"):
        return False  # an opinion is wanted, and a list of everyone is none
    if turn.asked or turn.figure or turn.commit_meant or parts.steps_back:
        return True
    is_a_sentence = (
        parts.says("is", "are", "you", "does", "did", "why", "can", "shall", "should") and not parts.continues
    )
    is_small_talk = is_a_sentence and parts.idle and not (parts.kinds or parts.times.periods or parts.topic)
    return _narrows(turn) and not is_small_talk


def _narrows(turn: Turn) -> bool:
    parts = turn.parts
    said = (
        parts.mentions,
        parts.repositories,
        parts.team,
        parts.times.periods,
        parts.kinds,
        parts.topic,
        turn.figure,
        mark_of(parts),
    )
    widens = parts.has(Cue.ALL_TIME, Cue.EVERYWHERE, Cue.EVERY_KIND, Cue.GROUP, Cue.ME, Cue.REST)
    return any(said) or (widens and turn.memory.last is not None)


def _lacking(query: Query) -> Clarification | None:
    if query.person is None and (query.want in ABOUT_ONE_PERSON or query.measure is Measure.CO_AUTHORED):
        return Clarification(Reason.NEEDS_PERSON)
    if query.want in COMPARING and not (query.against or len(query.repositories) > 1):
        return Clarification(Reason.NEEDS_PERIOD)
    if query.want is Intent.CHANGE and not query.topic:
        return Clarification(Reason.NEEDS_TOPIC)
    if query.want is Intent.EXPERTS and not (query.topic or query.kinds or query.repositories):
        return Clarification(Reason.NEEDS_TOPIC)
    return None


def _after_declining(turn: Turn, doubt: Clarification, subject: int | Clarification | None) -> ConversationState:
    """Even a question that gets no answer can change who "they" are, and what "it" is."""
    parts, memory = turn.parts, turn.memory
    if parts.topic or doubt.trouble is Reason.UNKNOWN_RELEASE:
        memory = replace(memory, commit="", shown=(), missed=True)
    if parts.mentions and isinstance(subject, int):
        return replace(memory, person=subject, awaits_person=False)
    may_name_a_stranger = parts.mentions or (parts.unread and parts.continues)
    return replace(memory, person=None, awaits_person=True) if may_name_a_stranger else memory


def _is_addressed(parts: Parts) -> bool:
    if parts.is_question:
        return not (parts.has(Cue.SOCIAL) and not parts.has(Cue.COUNT, Cue.LIST, Cue.WHO) and not parts.says("what"))
    is_bare = (
        not (parts.unread or parts.idle)
        and not parts.has(Cue.SOCIAL, Cue.ME, Cue.VERDICT)
        and len(parts.words) <= _MAX_FRAGMENT_LENGTH
    )
    is_a_remark = parts.says("is", "was", "that", "did", "has", "really") and not parts.times.relative
    return is_bare and not is_a_remark and (parts.continues or not (parts.has(Cue.WORK) or parts.topic))
