"""A commit as a report lists it."""

from dataclasses import dataclass
from datetime import date, tzinfo
from typing import Self

from bot.records import Commit, Kind
from bot.writing.clauses import retell
from bot.writing.prose import Prose, Span, reference


@dataclass(frozen=True, slots=True)
class Evidence:
    sha: str
    repository: str
    reference: Span
    landed: date
    kind: Kind
    kind_reason: str
    lines: int
    retold: Prose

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
            retold=retell(commit).text,
        )
