"""Score the commits that a search found against a description of one change, and say how sure the best match is."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from math import log, log10
from typing import NamedTuple

from bot.analysis.importance import weighted_lines
from bot.analysis.kinds import stated_kind
from bot.analysis.search_terms import Concept, SearchText, concepts_of
from bot.questions.query import Action
from bot.records import Commit, CommitRole, Kind

# What a word is worth in each part of a commit, and an everyday word beside a particular one.
_IN_TITLE, _IN_BODY, _IN_PATHS = 1, 0.7, 0.5
HINT_WEIGHT = 0.35
_MEANING_WEIGHT = 0.9
_FOCUS_WEIGHT = 0.15
_ACTION_WEIGHT = 0.25
_MINOR_PENALTY = 0.15

_SURE_COVERAGE = 0.68
# Meaning alone cannot tell that nothing matches, so among many commits it needs some of the words too.
_NEAR_IN_MEANING = 0.5
_FAIRLY_NEAR, _SOME_WORDS = 0.38, 0.35
_FEW_COMMITS, _NEAR_AMONG_FEW, _CLEAR_LEAD = 60, 0.22, 0.06
_WIDE_LEAD = 0.25
_CLOSE_BEHIND = 0.12
_FIRST_BONUS = 0.15

_REMOVING = concepts_of(["remove"])[0]
_MINOR_KINDS = (Kind.DOCS, Kind.TEST, Kind.STYLE, Kind.CI)


class Confidence(Enum):
    SURE = auto()
    """The commit says what was asked, in those words."""
    CLOSEST = auto()
    """It is near in meaning, and is offered as no more than that."""
    NONE = auto()


class Candidate(NamedTuple):
    commit: Commit
    text: SearchText
    similarity: float


class Search(NamedTuple):
    """What was asked for, and what the store knows of those words."""

    weights: Mapping[Concept, float]
    """Of the topic's words."""
    hints: Mapping[Concept, float]
    absent: Sequence[Concept]
    """Those of the topic's words that no commit has."""
    action: Action | None
    searched: int
    """The number of commits that were chosen from."""


class Match(NamedTuple):
    commit: Commit
    score: float
    coverage: float
    similarity: float


class Found(NamedTuple):
    matches: Sequence[Match]
    """The best first, and then those close behind it, one for each change."""
    confidence: Confidence


def rarity(holding: int, total: int) -> float:
    """Weigh a word by how few commits have it. The square lets one rare name outweigh several common words."""
    return log(1 + (total + 1) / (holding + 1)) ** 2


def best_matches(candidates: Sequence[Candidate], search: Search) -> Found:
    scored = sorted(
        (_match(each, search) for each in candidates), key=lambda match: (-match.score, match.commit.landed_at)
    )
    if search.action is Action.ADDED and scored:
        # Of the features that say it as well as any, the first brought it.
        rivals = [
            each
            for each in scored
            if each.score >= scored[0].score - _FIRST_BONUS and each.coverage >= scored[0].coverage
        ]
        first = min(
            (each for each in rivals if each.commit.kind is Kind.FEATURE),
            key=lambda each: each.commit.landed_at,
            default=scored[0],
        )
        scored = [
            first._replace(score=scored[0].score + _CLEAR_LEAD * (first is not scored[0])),
            *(each for each in scored if each is not first),
        ]
    by_change: dict[str, Match] = {}
    for match in scored:
        by_change.setdefault(match.commit.change.sha if match.commit.change else match.commit.sha, match)
    if not (matches := list(by_change.values())):
        return Found((), Confidence.NONE)
    close = [match for match in matches if match.score >= matches[0].score - _CLOSE_BEHIND]
    return Found(close, _confidence(matches, search))


def coverage(text: SearchText, weights: Mapping[Concept, float]) -> float:
    """Return how much of the weight of these words a commit has, from 0 to 1."""

    def worth(concept: Concept) -> float:
        return next(
            (
                value
                for terms, value in zip(text, (_IN_TITLE, _IN_BODY, _IN_PATHS), strict=True)
                if concept.is_in(terms)
            ),
            0,
        )

    return sum(weight * worth(concept) for concept, weight in weights.items()) / (sum(weights.values()) or 1)


def _match(candidate: Candidate, search: Search) -> Match:
    commit, text, similarity = candidate
    everything = {**search.hints, **search.weights}
    title = text.title.split()
    # "Add a laser pointer" is more about it than "Hide the laser pointer's icon in view mode".
    focus = sum(concept.is_in(text.title) for concept in everything) / max(len(title), 3)
    is_minor = commit.kind in _MINOR_KINDS or commit.role in (CommitRole.FOLLOW_UP, CommitRole.REPEAT)
    score = (
        coverage(text, everything)
        + _MEANING_WEIGHT * similarity
        + _FOCUS_WEIGHT * min(focus, 1)
        + _ACTION_WEIGHT * _fit(candidate, search.action)
        - _MINOR_PENALTY * is_minor
    )
    return Match(commit, score, coverage(text, search.weights), similarity)


def _fit(candidate: Candidate, action: Action | None) -> float:
    """Return how well a commit does what was asked about, from -1 to 2."""
    commit = candidate.commit
    kind = commit.change.kind if commit.change else commit.kind
    removes = _REMOVING.is_in(candidate.text.title)
    if action is Action.REVERTED:
        return 2 * (kind is Kind.REVERT)
    if kind is Kind.REVERT:
        return -1
    if action is Action.ADDED:
        size = min(log10(1 + sum(map(weighted_lines, commit.changes))) / 3, 1)
        is_feature = Kind.FEATURE in (kind, stated_kind(commit.subject))
        return is_feature + size - removes - 0.5
    return {Action.REMOVED: 1.5 * removes, Action.FIXED: kind is Kind.BUG}.get(action, 0) if action else 0


def _confidence(matches: Sequence[Match], search: Search) -> Confidence:
    best = matches[0]
    if best.coverage >= _SURE_COVERAGE and not search.absent:
        return Confidence.SURE
    # A name that no commit has is not another way of saying something.
    if (
        any(concept.word.isascii() and not concept.word.islower() for concept in search.absent)
        and search.searched > _FEW_COMMITS
    ):
        return Confidence.NONE
    lead = best.score - (matches[1].score if len(matches) > 1 else 0)
    is_related = best.similarity >= _NEAR_AMONG_FEW or (best.coverage and lead >= _WIDE_LEAD)
    stands_out = search.searched <= _FEW_COMMITS and is_related and lead >= _CLEAR_LEAD
    is_near = best.similarity >= _NEAR_IN_MEANING or (best.similarity >= _FAIRLY_NEAR and best.coverage >= _SOME_WORDS)
    return Confidence.CLOSEST if stands_out or (is_near and lead >= _CLEAR_LEAD) else Confidence.NONE
