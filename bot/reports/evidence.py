"""A commit as a report lists it."""

from dataclasses import dataclass
from datetime import date, datetime, tzinfo
from typing import Self

from bot.analysis.messages import parse_subject
from bot.records import Commit, Kind, MergedPull
from bot.reports.deferred import Deferred
from bot.writing.clauses import retell
from bot.writing.prose import Prose, Span, reference, shortened
from bot.writing.pulls import pull_reference


@dataclass(frozen=True, slots=True)
class Evidence:
    sha: str
    repository: str
    reference: Span
    landed: date
    kind: Kind
    kind_reason: str
    lines: int
    retelling: Deferred[Prose]

    @property
    def retold(self) -> Prose:
        return self.retelling.get()

    @classmethod
    def of(cls, commit: Commit, zone: tzinfo) -> Self:
        return cls(
            sha=commit.sha,
            repository=commit.repository,
            reference=reference(commit),
            landed=commit.landed_at.astimezone(zone).date(),
            kind=commit.kind,
            kind_reason=commit.kind_reason,
            lines=commit.lines,
            retelling=Deferred(lambda: retell(commit).text),
        )


@dataclass(frozen=True, slots=True)
class PullEvidence:
    """A pull request, dated by its merge or by the person's review."""

    repository: str
    reference: Span
    day: date
    title: str

    @classmethod
    def of(cls, pull: MergedPull, moment: datetime, zone: tzinfo) -> Self:
        title = shortened(parse_subject(pull.title).statement or pull.title, 130)
        return cls(pull.repository, pull_reference(pull), moment.astimezone(zone).date(), title)
