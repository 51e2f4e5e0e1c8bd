"""Quality and AI usage as a report holds them."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.analysis.quality.measures import Hindsight, Measure, Score, measure_quality
from bot.records import Commit, Person
from bot.writing.prose import Span, reference


@dataclass(frozen=True, slots=True)
class Quality:
    scores: dict[Measure, Score]
    """Only those that have a basis."""
    references: dict[str, Span]
    """The later commits that findings point to, by hash."""


def build_quality(person: Person, authored: Sequence[Commit], hindsight: Hindsight) -> Quality:
    scores = measure_quality(person, authored, hindsight)
    seen = {finding.see for score in scores.values() for finding in score.findings}
    return Quality(scores, {commit.sha: reference(commit) for commit in hindsight.later if commit.sha in seen})
