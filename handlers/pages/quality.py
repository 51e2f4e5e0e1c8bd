"""Quality and AI usage on a card, and what was found in each commit."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.analysis.quality.habits import REVIEWABLE_LINES
from bot.analysis.quality.measures import Finding, Measure, Score
from bot.reports.quality import Quality
from bot.writing.prose import Prose, counted, joined, prose, strong
from handlers.pages.citing import Citations
from handlers.pages.elements import Bullets, Element, Note, Subheading, paragraph
from handlers.pages.paging import Listed


class _Wording(NamedTuple):
    title: str
    rule: str
    """With a place for each test's count, where there are several."""
    passed: str
    failed: str


WORDING = {
    Measure.CORRECTNESS: _Wording(
        "Correctness",
        "Code commits neither reverted nor named as the cause by a later fix. Most fixes name no cause.",
        "Not reverted or named as a cause",
        "Reverted or named as a cause",
    ),
    Measure.MAINTAINABILITY: _Wording(
        "Maintainability",
        f"The mean of three shares of code commits: at most {REVIEWABLE_LINES} lines ({{}}), explained by a body or a "
        "pull request ({}), and accompanied by tests or docs ({}).",
        "All three",
        "Lacking one or more",
    ),
    Measure.ARCHITECTURE: _Wording(
        "Architecture",
        "Code commits no more scattered over folders than three quarters of the repository's latest commits of "
        "similar size.",
        "Focused",
        "More scattered than usual",
    ),
    Measure.PERFORMANCE: _Wording(
        "Performance",
        "Performance commits whose message states a measurement, and which were not reverted.",
        "Measured and kept",
        "Not measured, or reverted",
    ),
    Measure.AI_USAGE: _Wording(
        "AI usage",
        "Commits that declare an AI tool, as a co-author or in a trailer. No mark proves nothing.",
        "Declared",
        "No mark",
    ),
}


def quality_section(quality: Quality | None) -> list[Element]:
    if not (quality and quality.scores):
        return []
    # Said once, where it would otherwise end every line.
    all_small = all(score.is_small_sample for score in quality.scores.values())
    lines = [_line(measure, score, marked=not all_small) for measure, score in quality.scores.items()]
    caveat = ", from history alone and a small sample: " if all_small else ", from history alone: "
    return [Note(prose(strong("Quality"), caveat, joined(lines, " · ")))]


def headline(measure: Measure, score: Score) -> str:
    return f"{WORDING[measure].title} {score.percent}%{' declared' if measure is Measure.AI_USAGE else ''}"


def _line(measure: Measure, score: Score, *, marked: bool) -> Prose:
    passed, *other_tests = score.passes
    commits = counted(score.basis, "commit")
    basis = f"across {commits}" if other_tests else f"{passed:,} of {commits}"
    mark = ", a small sample" if marked and score.is_small_sample else ""
    return prose(f"{headline(measure, score)} ({basis}{mark})")


def measure_evidence(measure: Measure, quality: Quality, citations: Citations) -> Iterator[Listed]:
    score, wording = quality.scores[measure], WORDING[measure]

    def line(finding: Finding) -> Prose:
        later = quality.references[finding.see] if finding.see else ""
        return citations.line(finding.sha, joined([finding.remark, later]))

    yield Subheading(_line(measure, score, marked=True))
    yield paragraph(wording.rule.format(*(f"{count:,}" for count in score.passes)))
    groups = [
        (wording.passed, [finding for finding in score.findings if all(finding.passed)]),
        (wording.failed, [finding for finding in score.findings if not all(finding.passed)]),
    ]
    # The exceptions are what a reader came for.
    for heading, findings in sorted(groups, key=lambda group: len(group[1])):
        if findings:
            yield Subheading(prose(f"{heading} · {len(findings):,}"))
            yield Bullets([line(finding) for finding in reversed(findings)])
