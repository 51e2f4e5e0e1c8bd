"""What a model can add to a finished profile, and the profile with that laid over it."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from bot.records import Kind
from bot.reports.deferred import Deferred
from bot.reports.evidence import Evidence
from bot.reports.profile import Month, Profile
from bot.reports.ratings import Rated
from bot.writing.monthly import MonthlySummary
from bot.writing.prose import Prose, joined, prose, sentence, strong
from bot.writing.ratings import MEASURES, Rating
from bot.writing.rewrites import Summary
from bot.writing.spelling import marked_up

# Raise it when the instructions or the checks change: every answer is then asked for again.
_VERSION = 1
_MONTHS_ASKED_FOR = 12
_COMMITS_RATED = 20
_RATED_KINDS = (Kind.FEATURE, Kind.BUG, Kind.PERFORMANCE, Kind.REFACTOR)
_MOST_CITED = 5
_HEADINGS = {Kind.FEATURE: "Features.", Kind.BUG: "Fixes.", Kind.PERFORMANCE: "Performance."}
_LABEL = "Model-written from the commits cited."


class Task(StrEnum):
    OVERVIEW = "overview"
    MONTH = "month"
    RATING = "rating"


class Piece(NamedTuple):
    """One thing to ask for. Its key is a hash of its evidence, and holds no person, period or audience."""

    task: Task
    commits: Sequence[Evidence]
    key: str


class Overlay:
    def __init__(self, profile: Profile, model: str, *, with_ratings: bool) -> None:
        def piece(task: Task, commits: Sequence[Evidence]) -> Piece:
            evidence = sorted((commit.sha, commit.repository, commit.kind.value) for commit in commits)
            key = hashlib.sha256(repr((_VERSION, model, task.value, evidence)).encode()).hexdigest()
            return Piece(task, commits, key)

        commits = profile.commits
        is_month = profile.period is not None and profile.period.is_month
        code = [commit for commit in commits if with_ratings and commit.kind in _RATED_KINDS and commit.lines]
        self._profile = profile
        self._overview = [piece(Task.OVERVIEW, commits)] if commits and not is_month else []
        self._months = [piece(Task.MONTH, month.commits) for month in profile.months]
        self._ratings = [piece(Task.RATING, [commit]) for commit in code[:_COMMITS_RATED]]

    @property
    def keys(self) -> list[str]:
        return [piece.key for piece in (*self._overview, *self._months, *self._ratings)]

    @property
    def wanted(self) -> list[Piece]:
        """An older month is asked for when someone opens it."""
        return [*self._overview, *self._months[:_MONTHS_ASKED_FOR], *self._ratings]

    def rewritten(self, answers: Mapping[str, str]) -> Profile:
        """`answers` holds the JSON of each accepted answer, by key."""
        profile = self._profile
        months = tuple(
            _rewritten_month(month, answers[piece.key]) if piece.key in answers else month
            for month, piece in zip(profile.months, self._months, strict=True)
        )
        for piece in self._overview:
            if piece.key in answers:
                told = [_told(*each) for each in _sentences(answers[piece.key], piece.commits)]
                profile = replace(profile, summary=joined([*told, _LABEL]))
        ratings = tuple(_rated(piece.commits[0], answers[piece.key]) for piece in self._ratings if piece.key in answers)
        return replace(profile, months=months, ratings=ratings)


def _rated(commit: Evidence, answer: str) -> Rated:
    rating = Rating.model_validate_json(answer)
    return Rated(commit.sha, {measure: getattr(rating, measure) for measure in MEASURES}, rating.reason)


def _rewritten_month(month: Month, answer: str) -> Month:
    """It keeps the built-in headings, and leaves what it does not name for Full history to list."""
    sentences = _sentences(answer, month.commits)
    sections: dict[str, list[Prose]] = {heading: [] for heading in _HEADINGS.values()}
    rest = "Also." if any(_main_kind(cited) in _HEADINGS for _, cited in sentences) else "Changes."
    for text, cited in sentences:
        sections.setdefault(_HEADINGS.get(_main_kind(cited), rest), []).append(_told(text, cited))
    paragraphs = [joined([strong(heading), *told]) for heading, told in sections.items() if told]
    named = frozenset(commit.sha for _, cited in sentences for commit in cited[:_MOST_CITED])
    return replace(month, telling=Deferred.of(MonthlySummary((*paragraphs, prose(_LABEL)), named)))


def _sentences(answer: str, commits: Sequence[Evidence]) -> list[tuple[str, list[Evidence]]]:
    by_sha = {commit.sha: commit for commit in commits}
    sentences = Summary.model_validate_json(answer).sentences
    return [(each.text, [by_sha[sha] for sha in each.commits]) for each in sentences]


def _main_kind(commits: Sequence[Evidence]) -> Kind:
    return Counter(commit.kind for commit in commits).most_common(1)[0][0]


def _told(text: str, cited: Sequence[Evidence]) -> Prose:
    """Every link is ours: none comes from the model."""
    references = joined((commit.reference for commit in cited[:_MOST_CITED]), ", ")
    more = f" and {len(cited) - _MOST_CITED} more" if len(cited) > _MOST_CITED else ""
    return sentence(marked_up(text), " (", references, more, ")")
