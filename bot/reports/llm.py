"""The parts of a card or a digest that a language model can write, and the report with its answers applied."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from bot.records import Kind
from bot.reports.digest import Digest
from bot.reports.profile import LATEST_MONTHS, CommitRating, CommitSummary, Profile
from bot.writing.highlights import Highlight
from bot.writing.prose import Prose
from bot.writing.ratings import MEASURES, Rating
from bot.writing.rewrites import MAX_CHANGES, Summary

_COMMITS_RATED = 20
_MAX_COMMITS_A_LINE = 20
_RATED_KINDS = (Kind.FEATURE, Kind.BUG, Kind.PERFORMANCE, Kind.REFACTOR)


class TaskType(StrEnum):
    SUMMARY = "summary"
    RATING = "rating"


# Raise one when its instructions or checks change: each such answer is then asked for again.
_VERSIONS = {TaskType.SUMMARY: 2, TaskType.RATING: 1}


class LlmTask(NamedTuple):
    """One thing to ask for. Its key is a hash of its evidence, and holds no person, period or audience."""

    type: TaskType
    name: str
    shas: Sequence[str]
    key: str
    place: str
    """Where it is shown. A newer answer for the same place supersedes it."""


class ProfileTasks:
    def __init__(self, profile: Profile, model: str, *, with_ratings: bool) -> None:
        person, period = profile.person.id, profile.period
        code = [commit for commit in profile.commits if with_ratings and commit.kind in _RATED_KINDS and commit.lines]
        self._profile = profile
        self._overview = (
            [_summary("Summary", f"{person} {period and period.code}", profile.highlights, model)]
            if profile.highlights and not (period and period.is_month)
            else []
        )
        self._months = [
            _summary(month.period.label, f"{person} {month.period.code}", month.highlights, model)
            for month in profile.months
        ]
        self._rated = {commit: _rating(commit, model) for commit in code[:_COMMITS_RATED]}

    @property
    def keys(self) -> list[str]:
        return [task.key for task in (*self._overview, *self._months, *self._rated.values())]

    @property
    def wanted(self) -> list[LlmTask]:
        """The tasks to run now. An older month is asked for when someone opens it."""
        return [*self._overview, *self._months[:LATEST_MONTHS], *self._rated.values()]

    def applied(self, answers: Mapping[str, str]) -> Profile:
        """Return the profile with its answers. `answers` holds the JSON of each accepted one, by key."""
        months = zip(self._profile.months, self._months, strict=True)
        return replace(
            self._profile,
            lead=_lead(self._overview, answers),
            months=tuple(replace(month, lead=_lead([task], answers)) for month, task in months),
            ratings=tuple(
                _rated(commit, answers[task.key]) for commit, task in self._rated.items() if task.key in answers
            ),
        )


class DigestTasks:
    def __init__(self, digest: Digest, model: str) -> None:
        place = f"{digest.scope.code} {digest.period.code} digest"
        self._digest = digest
        self.wanted = [_summary("Lead", place, digest.highlights, model)] if digest.highlights else []
        self.keys = [task.key for task in self.wanted]

    def applied(self, answers: Mapping[str, str]) -> Digest:
        return replace(self._digest, lead=_lead(self.wanted, answers))


def _summary(name: str, place: str, highlights: Sequence[Highlight], model: str) -> LlmTask:
    told = highlights[:MAX_CHANGES]
    evidence = sorted((each.shas, each.repository, each.kind.value, each.title, each.marks) for each in told)
    shas = [sha for each in told for sha in each.shas[:_MAX_COMMITS_A_LINE]]
    return LlmTask(TaskType.SUMMARY, name, shas, _key(TaskType.SUMMARY, model, evidence), place)


def _rating(commit: CommitSummary, model: str) -> LlmTask:
    key = _key(TaskType.RATING, model, [(commit.sha, commit.repository, commit.kind.value)])
    return LlmTask(TaskType.RATING, f"Rating of {commit.reference.text}", [commit.sha], key, commit.sha)


def _key(task_type: TaskType, model: str, evidence: object) -> str:
    return hashlib.sha256(repr((_VERSIONS[task_type], model, task_type.value, evidence)).encode()).hexdigest()


def _rated(commit: CommitSummary, answer: str) -> CommitRating:
    rating = Rating.model_validate_json(answer)
    return CommitRating(commit.sha, {measure: getattr(rating, measure) for measure in MEASURES}, rating.reason)


def _lead(tasks: Sequence[LlmTask], answers: Mapping[str, str]) -> Prose:
    return next((Summary.model_validate_json(answers[task.key]).prose for task in tasks if task.key in answers), ())
