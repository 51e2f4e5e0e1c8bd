"""The parts of a profile that a language model can write, and the profile with its answers applied."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from bot.records import Kind
from bot.reports.profile import CommitRating, CommitSummary, Profile
from bot.writing.prose import Prose, joined, sentence
from bot.writing.ratings import MEASURES, Rating
from bot.writing.rewrites import Summary
from bot.writing.titles import marked_up

# Raise it when the instructions or the checks change: every answer is then asked for again.
_VERSION = 1
_MONTHS_ASKED_FOR = 12
_COMMITS_RATED = 20
_RATED_KINDS = (Kind.FEATURE, Kind.BUG, Kind.PERFORMANCE, Kind.REFACTOR)
_MAX_CITED = 5
_LABEL = "Model-written from the commits cited."


class TaskType(StrEnum):
    OVERVIEW = "overview"
    MONTH = "month"
    RATING = "rating"


class LlmTask(NamedTuple):
    """One thing to ask for. Its key is a hash of its evidence, and holds no person, period or audience."""

    type: TaskType
    commits: Sequence[CommitSummary]
    key: str


class LlmOverrides:
    def __init__(self, profile: Profile, model: str, *, with_ratings: bool) -> None:
        def task(task_type: TaskType, commits: Sequence[CommitSummary]) -> LlmTask:
            evidence = sorted((commit.sha, commit.repository, commit.kind.value) for commit in commits)
            key = hashlib.sha256(repr((_VERSION, model, task_type.value, evidence)).encode()).hexdigest()
            return LlmTask(task_type, commits, key)

        commits = profile.commits
        is_month = profile.period is not None and profile.period.is_month
        code = [commit for commit in commits if with_ratings and commit.kind in _RATED_KINDS and commit.lines]
        self._profile = profile
        self._overview = [task(TaskType.OVERVIEW, commits)] if commits and not is_month else []
        self._months = [task(TaskType.MONTH, month.commits) for month in profile.months]
        self._ratings = [task(TaskType.RATING, [commit]) for commit in code[:_COMMITS_RATED]]

    @property
    def keys(self) -> list[str]:
        return [task.key for task in (*self._overview, *self._months, *self._ratings)]

    @property
    def wanted(self) -> list[LlmTask]:
        """The tasks to run now. An older month is asked for when someone opens it."""
        return [*self._overview, *self._months[:_MONTHS_ASKED_FOR], *self._ratings]

    def rewritten(self, answers: Mapping[str, str]) -> Profile:
        """Return the profile with the answers applied. `answers` holds the JSON of each accepted answer, by key."""
        profile = self._profile
        months = tuple(
            replace(month, lead=_lead(task, answers[task.key])) if task.key in answers else month
            for month, task in zip(profile.months, self._months, strict=True)
        )
        for task in self._overview:
            if task.key in answers:
                profile = replace(profile, lead=_lead(task, answers[task.key]))
        ratings = tuple(_rated(task.commits[0], answers[task.key]) for task in self._ratings if task.key in answers)
        return replace(profile, months=months, ratings=ratings)


def _rated(commit: CommitSummary, answer: str) -> CommitRating:
    rating = Rating.model_validate_json(answer)
    return CommitRating(commit.sha, {measure: getattr(rating, measure) for measure in MEASURES}, rating.reason)


def _lead(task: LlmTask, answer: str) -> Prose:
    by_sha = {commit.sha: commit for commit in task.commits}
    sentences = Summary.model_validate_json(answer).sentences
    return joined([*(_cited_sentence(each.text, [by_sha[sha] for sha in each.commits]) for each in sentences), _LABEL])


def _cited_sentence(text: str, cited: Sequence[CommitSummary]) -> Prose:
    """Add our own links to a model's sentence. No link ever comes from the model."""
    references = joined((commit.reference for commit in cited[:_MAX_CITED]), ", ")
    more = f" and {len(cited) - _MAX_CITED} more" if len(cited) > _MAX_CITED else ""
    return sentence(marked_up(text), " (", references, more, ")")
