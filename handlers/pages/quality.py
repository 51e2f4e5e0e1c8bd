"""Lay out quality measures, AI usage and a model's ratings, with the evidence for each."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from bot.analysis.quality import REVIEWABLE_LINES, SMALL_SAMPLE, Finding, QualityMeasure, Score
from bot.reports.profile import CommitRating, Profile, Quality, mean_scores
from bot.writing.nouns import COMMITS, describe_score
from bot.writing.prose import Prose, bold, joined, prose, strong
from bot.writing.titles import marked_up
from handlers.commands.types import ShowProfile, View
from handlers.pages.card import title_of
from handlers.pages.citations import Citations
from handlers.pages.elements import (
    Bullets,
    Button,
    Controls,
    Element,
    Heading,
    Listed,
    Note,
    Page,
    Subheading,
    paragraph,
)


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
        f"Three shares of code commits, and their mean: at most {REVIEWABLE_LINES} lines ({{}}), explained by a body "
        "or a pull request ({}), and accompanied by tests or docs ({}).",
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


def quality_page(profile: Profile) -> Page:
    person, period, title = profile.person.id, profile.period, f"{title_of(profile)} · Quality"
    topics = {measure.value: WORDING[measure].title for measure in (profile.quality.scores if profile.quality else ())}
    options = [Button(label, ShowProfile(person, period, View.WHY, topic=key)) for key, label in topics.items()]
    controls = Controls([*options, Button("Back to the card", ShowProfile(person, period))])
    body = list(_summary(profile)) or [paragraph("There are no quality measures to show here.")]
    return Page(title, [Heading(title), *body, controls])


def _summary(profile: Profile) -> Iterator[Element]:
    scores, ratings = profile.quality.scores if profile.quality else {}, profile.ratings
    if scores:
        yield Bullets(
            [prose(bold(_line(measure, score)), ". ", _rule(measure, score)) for measure, score in scores.items()]
        )
        yield Note(
            prose(
                f"From history alone. They describe commits, not the person. A percentage takes {SMALL_SAMPLE} commits."
            )
        )
    if ratings:
        basis = COMMITS.amount(len(ratings)) + (" (small sample)" if len(ratings) < SMALL_SAMPLE else "")
        yield paragraph(strong("Model-rated."), f" Out of 5, over {basis}: {_scores(mean_scores(ratings))}.")


def _line(measure: QualityMeasure, score: Score) -> Prose:
    return prose(f"{WORDING[measure].title}: {describe_score(score)}")


def _rule(measure: QualityMeasure, score: Score) -> str:
    return WORDING[measure].rule.format(*(f"{count:,}" for count in score.passes))


def measure_evidence(measure: QualityMeasure, quality: Quality, citations: Citations) -> Iterator[Listed]:
    score, wording = quality.scores[measure], WORDING[measure]

    def line(finding: Finding) -> Prose:
        later = quality.references[finding.see] if finding.see else ""
        return citations.line(finding.sha, joined([finding.remark, later]))

    yield Subheading(_line(measure, score))
    yield paragraph(_rule(measure, score))
    groups = [
        (wording.passed, [finding for finding in score.findings if all(finding.passed)]),
        (wording.failed, [finding for finding in score.findings if not all(finding.passed)]),
    ]
    # The exceptions are what a reader came for.
    for heading, findings in sorted(groups, key=lambda group: len(group[1])):
        if findings:
            yield Subheading(prose(f"{heading} · {len(findings):,}"))
            yield Bullets([line(finding) for finding in reversed(findings)])


def ratings_evidence(ratings: Sequence[CommitRating], citations: Citations) -> Iterator[Listed]:
    yield Subheading(prose(f"Model-rated · {len(ratings):,}"))
    yield paragraph("A language model's opinion, from 1 to 5, of the beginning of each diff. It ran no code.")
    yield Bullets([citations.line(each.sha, _scores(each.scores), marked_up(each.reason)) for each in ratings])


def _scores(scores: Mapping[str, float]) -> str:
    return ", ".join(f"{measure} {score:g}" for measure, score in scores.items())
