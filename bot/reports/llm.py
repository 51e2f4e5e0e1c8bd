"""The parts of a profile that a language model can write, and the profile with its answers applied."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from bot.records import Kind
from bot.reports.profile import CommitRating, CommitSummary, Month, Profile
from bot.writing.monthly import MonthlySummary
from bot.writing.nouns import KINDS
from bot.writing.prose import Prose, joined, prose, sentence, strong
from bot.writing.ratings import MEASURES, Rating
from bot.writing.rewrites import Summary
from bot.writing.spelling import marked_up

# Raise it when the instructions or the checks change: every answer is then asked for again.
_VERSION = 1
_MONTHS_ASKED_FOR = 12
_COMMITS_RATED = 20
_RATED_KINDS = (Kind.FEATURE, Kind.BUG, Kind.PERFORMANCE, Kind.REFACTOR)
_MAX_CITED = 5
_HEADED_KINDS = (Kind.FEATURE, Kind.BUG, Kind.PERFORMANCE)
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
            _rewritten_month(month, answers[task.key]) if task.key in answers else month
            for month, task in zip(profile.months, self._months, strict=True)
        )
        for task in self._overview:
            if task.key in answers:
                told = [_cited_sentence(*each) for each in _sentences(answers[task.key], task.commits)]
                profile = replace(profile, summary=joined([*told, _LABEL]))
        ratings = tuple(_rated(task.commits[0], answers[task.key]) for task in self._ratings if task.key in answers)
        return replace(profile, months=months, ratings=ratings)


def _rated(commit: CommitSummary, answer: str) -> CommitRating:
    rating = Rating.model_validate_json(answer)
    return CommitRating(commit.sha, {measure: getattr(rating, measure) for measure in MEASURES}, rating.reason)


def _rewritten_month(month: Month, answer: str) -> Month:
    """Replace a month's summary. It keeps the built-in headings, and Full history lists what it does not name."""
    sentences = _sentences(answer, month.commits)
    sections: dict[Kind | None, list[Prose]] = {kind: [] for kind in (*_HEADED_KINDS, None)}
    for text, cited in sentences:
        sections.get(_main_kind(cited), sections[None]).append(_cited_sentence(text, cited))
    rest = "Also" if len(sections[None]) < len(sentences) else "Changes"
    paragraphs = [
        joined([strong(f"{KINDS[kind].heading if kind else rest}."), *told]) for kind, told in sections.items() if told
    ]
    named = frozenset(commit.sha for _, cited in sentences for commit in cited[:_MAX_CITED])
    return replace(month, summary=MonthlySummary((*paragraphs, prose(_LABEL)), named))


def _sentences(answer: str, commits: Sequence[CommitSummary]) -> list[tuple[str, list[CommitSummary]]]:
    by_sha = {commit.sha: commit for commit in commits}
    sentences = Summary.model_validate_json(answer).sentences
    return [(each.text, [by_sha[sha] for sha in each.commits]) for each in sentences]


def _main_kind(commits: Sequence[CommitSummary]) -> Kind:
    return Counter(commit.kind for commit in commits).most_common(1)[0][0]


def _cited_sentence(text: str, cited: Sequence[CommitSummary]) -> Prose:
    """Add our own links to a model's sentence. No link ever comes from the model."""
    references = joined((commit.reference for commit in cited[:_MAX_CITED]), ", ")
    more = f" and {len(cited) - _MAX_CITED} more" if len(cited) > _MAX_CITED else ""
    return sentence(marked_up(text), " (", references, more, ")")
