"""Lay out quality measures, AI usage and a model's ratings, with the evidence for each."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from bot.analysis.quality import REVIEWABLE_LINES, SMALL_SAMPLE, Finding, QualityMeasure, Score
from bot.reports.profile import CommitRating, Quality, mean_scores
from bot.writing.nouns import COMMITS
from bot.writing.prose import Prose, joined, prose, strong
from bot.writing.spelling import marked_up
from handlers.pages.citations import Citations
from handlers.pages.elements import Bullets, Element, Listed, Note, Subheading, paragraph


class _Wording(NamedTuple):
    title: str
    rule: str
    """With a place for each test's count, where there are several."""
    passed: str
    failed: str


WORDING = {
    QualityMeasure.CORRECTNESS: _Wording(
        "Correctness",
        "Code commits neither reverted nor named as the cause by a later fix. Most fixes name no cause.",
        "Not reverted or named as a cause",
        "Reverted or named as a cause",
    ),
    QualityMeasure.MAINTAINABILITY: _Wording(
        "Maintainability",
        f"The mean of three shares of code commits: at most {REVIEWABLE_LINES} lines ({{}}), explained by a body or a "
        "pull request ({}), and accompanied by tests or docs ({}).",
        "All three",
        "Lacking one or more",
    ),
    QualityMeasure.ARCHITECTURE: _Wording(
        "Architecture",
        "Code commits no more scattered over folders than three quarters of the repository's latest commits of "
        "similar size.",
        "Focused",
        "More scattered than usual",
    ),
    QualityMeasure.PERFORMANCE: _Wording(
        "Performance",
        "Performance commits whose message states a measurement, and which were not reverted.",
        "Measured and kept",
        "Not measured, or reverted",
    ),
    QualityMeasure.AI_USAGE: _Wording(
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


def headline(measure: QualityMeasure, score: Score) -> str:
    return f"{WORDING[measure].title} {score.percent}%{' declared' if measure is QualityMeasure.AI_USAGE else ''}"


def _line(measure: QualityMeasure, score: Score, *, marked: bool) -> Prose:
    passed, *other_tests = score.passes
    commits = COMMITS.amount(score.basis)
    basis = f"across {commits}" if other_tests else f"{passed:,} of {commits}"
    mark = ", a small sample" if marked and score.is_small_sample else ""
    return prose(f"{headline(measure, score)} ({basis}{mark})")


def measure_evidence(measure: QualityMeasure, quality: Quality, citations: Citations) -> Iterator[Listed]:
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


def ratings_section(ratings: Sequence[CommitRating]) -> list[Element]:
    if not ratings:
        return []
    basis = COMMITS.amount(len(ratings)) + (" (small sample)" if len(ratings) < SMALL_SAMPLE else "")
    return [paragraph(strong("Model-rated."), f" Out of 5, over {basis}: {_scores(mean_scores(ratings))}.")]


def ratings_evidence(ratings: Sequence[CommitRating], citations: Citations) -> Iterator[Listed]:
    yield Subheading(prose(f"Model-rated · {len(ratings):,}"))
    yield paragraph("A language model's opinion, from 1 to 5, of the beginning of each diff. It ran no code.")
    yield Bullets([citations.line(each.sha, _scores(each.scores), marked_up(each.reason)) for each in ratings])


def _scores(scores: Mapping[str, float]) -> str:
    return ", ".join(f"{measure} {score:g}" for measure, score in scores.items())
