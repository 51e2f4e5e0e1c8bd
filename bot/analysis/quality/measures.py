"""The five measures, each a share of commits with what was found in every one."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from bot.analysis.identity import ai_mark
from bot.analysis.quality import habits
from bot.analysis.quality.faults import Fault, find_faults
from bot.analysis.quality.scatter import Footprint, Norm, footprint
from bot.analysis.statistics import percentage
from bot.records import Commit, Kind, Person, Signature

SMALL_SAMPLE = 10


class Measure(StrEnum):
    CORRECTNESS = "correctness"
    MAINTAINABILITY = "maintainability"
    ARCHITECTURE = "architecture"
    PERFORMANCE = "performance"
    AI_USAGE = "ai_usage"


class Finding(NamedTuple):
    sha: str
    passed: tuple[bool, ...]
    """One for each of the measure's tests. Only maintainability has several."""
    remark: str = ""
    see: str | None = None
    """The hash of the later commit that the remark ends with."""


@dataclass(frozen=True)
class Score:
    findings: tuple[Finding, ...]

    @property
    def basis(self) -> int:
        return len(self.findings)

    @cached_property
    def passes(self) -> list[int]:
        """How many commits passed each test."""
        return [sum(results) for results in zip(*(finding.passed for finding in self.findings), strict=True)]

    @property
    def percent(self) -> int | None:
        passes = self.passes
        return percentage(sum(passes), self.basis * len(passes))

    @property
    def is_small_sample(self) -> bool:
        return self.basis < SMALL_SAMPLE


@dataclass(frozen=True, slots=True)
class Hindsight:
    """What the commits cannot tell by themselves."""

    later: Sequence[Commit]
    """Commits that may name one of them as a cause."""
    norms: Mapping[str, Norm]
    """By repository."""
    ai_tools: Collection[str] = ()


def measure_quality(person: Person, commits: Sequence[Commit], hindsight: Hindsight) -> dict[Measure, Score]:
    """Over the commits that the person wrote. A measure with no basis is left out."""
    faults = find_faults(commits, hindsight.later)
    code = [(commit, spread) for commit in commits if (spread := footprint(commit.changes))]
    signatures = {alias.id: Signature(alias.name, alias.email) for alias in person.aliases}
    findings = {
        Measure.CORRECTNESS: [_correctness(commit, faults.get(commit.sha)) for commit, _ in code],
        Measure.MAINTAINABILITY: [_maintainability(commit) for commit, _ in code],
        Measure.ARCHITECTURE: [
            _architecture(commit, spread, norm)
            for commit, spread in code
            if (norm := hindsight.norms.get(commit.repository))
        ],
        Measure.PERFORMANCE: [
            _performance(commit, faults.get(commit.sha)) for commit in commits if commit.kind is Kind.PERFORMANCE
        ],
        Measure.AI_USAGE: [_ai_usage(commit, signatures[commit.author], hindsight.ai_tools) for commit in commits],
    }
    return {measure: Score(tuple(found)) for measure, found in findings.items() if found}


def _correctness(commit: Commit, fault: Fault | None) -> Finding:
    if fault is None:
        return Finding(commit.sha, (True,))
    remark = "reverted by" if fault.reverted else "named as the cause by"
    return Finding(commit.sha, (False,), remark, fault.found_by.sha)


def _maintainability(commit: Commit) -> Finding:
    tests = {
        f"over {habits.REVIEWABLE_LINES} lines": habits.is_reviewable(commit),
        "no body or pull request": habits.is_explained(commit),
        "no tests or docs": habits.is_accompanied(commit),
    }
    return Finding(commit.sha, tuple(tests.values()), ", ".join(lack for lack, passed in tests.items() if not passed))


def _architecture(commit: Commit, spread: Footprint, norm: Norm) -> Finding:
    if norm.allows(spread):
        return Finding(commit.sha, (True,))
    return Finding(commit.sha, (False,), f"{spread.lines:,} lines of code over {spread.folders} folders")


def _performance(commit: Commit, fault: Fault | None) -> Finding:
    if fault and fault.reverted:
        return _correctness(commit, fault)
    stated = habits.stated_measurement(commit)
    return Finding(commit.sha, (bool(stated),), f"states “{stated}”" if stated else "states no measurement")


def _ai_usage(commit: Commit, author: Signature, ai_tools: Collection[str]) -> Finding:
    if commit.ai_marked is not None:
        return Finding(commit.sha, (commit.ai_marked,), "marked by a correction" if commit.ai_marked else "")
    tool = ai_mark(author, f"{commit.subject}\n\n{commit.body}", ai_tools)
    return Finding(commit.sha, (bool(tool),), f"declares {tool}" if tool else "")
