"""Measure the quality of a person's commits from history alone. `docs/quality.md` gives each rule and its limits."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from bot.analysis.files import Role, is_code, role_of
from bot.analysis.identity import ai_mark
from bot.analysis.messages import body_points, parse_subject
from bot.analysis.reverts import Cause, causes_named, keys_of
from bot.analysis.statistics import percentage
from bot.records import Commit, FileChange, Kind, Person, Signature
from config.vocabulary import pattern

_MIN_PEERS_EACH_SIDE = 5
_PEERS_EACH_SIDE = 1 / 16
_USUAL = 0.75

SMALL_SAMPLE = 10

REVIEWABLE_LINES = 400

_TEMPLATE_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_MEASUREMENT = pattern(r"""
    (?<![a-z\d./_%-]) -? \d[\d,]* (?:\.\d+)? \ ?
    (?: [%％倍] (?![0-9a-f]{2}|\|[^\ ])  # not an escape in a URL, or a pasted progress bar
      | [x×] (?![\w×]|\ ?\d|\ ?[a-z]\d)  # a factor, but not 8x8 or 8x H100
      | (?:[nuµμm]?s|secs?|seconds|minutes|fps|qps|rps|[gt]flops|times\ (?:faster|less|fewer|smaller)) \b
      | [a-z]+/s(?:ec)? \b
      | [kmg]i?b? \ ? (?:->|→|=>|to) \ ? ~? \d[\d.]* \ ? [kmg]i?b \b  # a size is a result only beside another
      | [kmg]i?b \ (?:less|smaller|saved)
    )
""")


class Defect(NamedTuple):
    found_by: Commit
    reverted: bool


def find_defects(commits: Sequence[Commit], later: Iterable[Commit]) -> dict[str, Defect]:
    """Find which commits were later reverted or blamed, by hash. A revert says more than a fix, so it is kept."""
    called = defaultdict(list)
    for commit in commits:
        for key in keys_of(commit):
            called[commit.repository, key].append(commit)
    defects: dict[str, Defect] = {}
    for finder in later:
        for cause in causes_named(finder.subject, finder.body):
            for defective in _meant(cause, finder, called[finder.repository, cause.key]):
                if cause.reverted:
                    defects[defective.sha] = Defect(finder, reverted=True)
                elif _is_fix(finder):
                    defects.setdefault(defective.sha, Defect(finder, reverted=False))
    return defects


def _is_fix(commit: Commit) -> bool:
    """Whether a commit is a fix, even one whose kind is build or CI."""
    return commit.kind in (Kind.BUG, Kind.REVERT) or parse_subject(commit.subject).statement.lower().startswith("fix")


def _meant(cause: Cause, finder: Commit, candidates: Sequence[Commit]) -> list[Commit]:
    if cause.project not in (None, finder.repository.rpartition("/")[2].lower()):
        return []
    earlier = [commit for commit in candidates if commit.sha != finder.sha and commit.landed_at <= finder.landed_at]
    if cause.reference.startswith("#"):
        # What a pull request fixes within itself never reached anybody.
        return [] if cause.reference in keys_of(finder) else earlier
    if cause.reference.startswith('"'):
        return sorted(earlier, key=lambda commit: commit.landed_at)[-1:]
    return [commit for commit in earlier if commit.sha.startswith(cause.reference)]


class Scatter(NamedTuple):
    lines: int
    entropy: float
    folders: int


def scatter_of(changes: Iterable[FileChange]) -> Scatter | None:
    """Measure how a commit's code is spread over folders. Tests and docs never count; with no code, it is None."""
    lines: defaultdict[str, int] = defaultdict(int)
    for change in changes:
        if change.lines and is_code(change.language) and role_of(change.path) is Role.CODE:
            lines[change.path.rpartition("/")[0]] += change.lines
    if not (total := sum(lines.values())):
        return None
    entropy = sum(count / total * math.log2(total / count) for count in lines.values())
    return Scatter(total, round(entropy, 6), len(lines))


class ScatterBaseline:
    """How scattered a repository's code commits usually are, from a sample of them."""

    def __init__(self, sample: Iterable[Iterable[FileChange]]) -> None:
        footprints = sorted(filter(None, map(scatter_of, sample)), key=lambda each: each.lines)
        self._sizes = [each.lines for each in footprints]
        self._entropies = [each.entropy for each in footprints]

    def __bool__(self) -> bool:
        return bool(self._sizes)

    def allows(self, commit: Scatter) -> bool:
        """Whether it is no more scattered than three quarters of the commits nearest to it in size."""
        reach = max(_MIN_PEERS_EACH_SIDE, int(len(self._sizes) * _PEERS_EACH_SIDE))
        start, end = bisect_left(self._sizes, commit.lines), bisect_right(self._sizes, commit.lines)
        peers = sorted(self._entropies[max(0, start - reach) : end + reach])
        return commit.entropy <= peers[math.ceil(len(peers) * _USUAL) - 1]


class QualityMeasure(StrEnum):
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
class QualityContext:
    """What quality is measured against, besides the commits themselves."""

    later: Sequence[Commit]
    """Commits that may name one of them as a cause."""
    baselines: Mapping[str, ScatterBaseline]
    """By repository."""
    ai_tools: Collection[str] = ()


def measure_quality(person: Person, commits: Sequence[Commit], context: QualityContext) -> dict[QualityMeasure, Score]:
    """Score the commits that the person wrote. A measure with no basis is left out."""
    defects = find_defects(commits, context.later)
    code = [(commit, scatter) for commit in commits if (scatter := scatter_of(commit.changes))]
    signatures = {alias.id: Signature(alias.name, alias.email) for alias in person.aliases}
    findings = {
        QualityMeasure.CORRECTNESS: [_correctness(commit, defects.get(commit.sha)) for commit, _ in code],
        QualityMeasure.MAINTAINABILITY: [_maintainability(commit) for commit, _ in code],
        QualityMeasure.ARCHITECTURE: [
            _architecture(commit, scatter, baseline)
            for commit, scatter in code
            if (baseline := context.baselines.get(commit.repository))
        ],
        QualityMeasure.PERFORMANCE: [
            _performance(commit, defects.get(commit.sha)) for commit in commits if commit.kind is Kind.PERFORMANCE
        ],
        QualityMeasure.AI_USAGE: [_ai_usage(commit, signatures[commit.author], context.ai_tools) for commit in commits],
    }
    return {measure: Score(tuple(found)) for measure, found in findings.items() if found}


def _correctness(commit: Commit, defect: Defect | None) -> Finding:
    if defect is None:
        return Finding(commit.sha, (True,))
    remark = "reverted by" if defect.reverted else "named as the cause by"
    return Finding(commit.sha, (False,), remark, defect.found_by.sha)


def _maintainability(commit: Commit) -> Finding:
    tests = {
        f"over {REVIEWABLE_LINES} lines": is_reviewable(commit),
        "no body or pull request": is_explained(commit),
        "no tests or docs": has_tests_or_docs(commit),
    }
    return Finding(commit.sha, tuple(tests.values()), ", ".join(lack for lack, passed in tests.items() if not passed))


def _architecture(commit: Commit, scatter: Scatter, baseline: ScatterBaseline) -> Finding:
    if baseline.allows(scatter):
        return Finding(commit.sha, (True,))
    return Finding(commit.sha, (False,), f"{scatter.lines:,} lines of code over {scatter.folders} folders")


def _performance(commit: Commit, defect: Defect | None) -> Finding:
    if defect and defect.reverted:
        return _correctness(commit, defect)
    stated = stated_measurement(commit)
    return Finding(commit.sha, (bool(stated),), f"states “{stated}”" if stated else "states no measurement")


def _ai_usage(commit: Commit, author: Signature, ai_tools: Collection[str]) -> Finding:
    if commit.ai_marked is not None:
        return Finding(commit.sha, (commit.ai_marked,), "marked by a correction" if commit.ai_marked else "")
    if commit.by_agent:
        return Finding(commit.sha, (True,), "written by a coding agent")
    tool = ai_mark(author, f"{commit.subject}\n\n{commit.body}", ai_tools)
    return Finding(commit.sha, (bool(tool),), f"declares {tool}" if tool else "")


def is_reviewable(commit: Commit) -> bool:
    return commit.lines <= REVIEWABLE_LINES


def is_explained(commit: Commit) -> bool:
    """Whether a commit has a body or a pull request. A body of trailers alone explains nothing."""
    return bool(commit.pull_request or parse_subject(commit.subject).pull_request or body_points(commit.body))


def has_tests_or_docs(commit: Commit) -> bool:
    return any(role_of(change.path) in (Role.TEST, Role.DOCS) for change in commit.changes)


def stated_measurement(commit: Commit) -> str | None:
    match = _MEASUREMENT.search(f"{commit.subject}\n{_TEMPLATE_COMMENT.sub('', commit.body)}")
    return match[0] if match else None
