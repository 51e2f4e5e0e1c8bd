"""The review: the whole record of a person or a group as a document, for a self-review or a manager."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.analysis.areas import Area
from bot.analysis.importance import Tier
from bot.analysis.periods import day_label, month_label
from bot.analysis.statistics import grouped
from bot.reports.digest import Digest
from bot.reports.profile import Profile, PullSummary
from bot.writing.highlights import Highlight, LineStyle
from bot.writing.prose import Prose, Span, joined, pluralize, prose
from bot.writing.pull_requests import describe_pace
from bot.writing.summary import write_creations
from bot.writing.titles import folder_name

_MAIN_WORK = 10
LEFT_TO_THE_WRITER = ("Impact", "Work outside the code", "What went well, and what did not", "Goals")


class ReviewSection(NamedTuple):
    heading: Prose
    lines: Sequence[Prose]


@dataclass(frozen=True, slots=True)
class Review:
    title: str
    opening: Prose
    sections: Sequence[ReviewSection]


def build_review(profile: Profile) -> Review:
    several = len(profile.repository_names) > 1
    period = f" · {profile.period.label}" if profile.period else ""
    opening = joined(
        [profile.headline, write_creations(profile.created, with_repository=several, with_share=not period)]
    )
    sections = [section for section in _sections(profile, several=several) if section.lines]
    return Review(f"{profile.person.name}{period} · Review", opening, sections)


def _sections(profile: Profile, *, several: bool) -> Iterator[ReviewSection]:
    month_of = {commit.sha: commit.landed for commit in (*profile.commits, *profile.co_authored)}

    def dated(changes: Sequence[Highlight], style: LineStyle) -> list[Prose]:
        return [style.line(each, month_label(month_of[each.shas[0]], short=True)) for each in changes]

    main = [each for each in profile.changes[:_MAIN_WORK] if each.tier is Tier.NOTABLE]
    yield ReviewSection(prose("Main work"), dated(main, LineStyle(several, links=None)))
    plain_style = LineStyle(several, detail=False, strong=False, links=None)
    others = grouped(range(len(main), len(profile.changes)), profile.areas.__getitem__)
    for area, indexes in others.items():
        heading = prose(_area_name(area, several=several), f" · {pluralize(len(indexes), 'change')}")
        yield ReviewSection(heading, dated([profile.changes[index] for index in indexes], plain_style))
    told = {(each.repository, link.text) for each in profile.changes for link in each.references}
    untold = [pull for pull in profile.merged if (pull.repository, pull.reference.text) not in told]
    yield _pulls("Other pull requests merged", untold, several=several)
    yield _pulls("Reviews given", profile.reviewed, several=several)
    co_authored = dated(profile.co_authored_changes, plain_style._replace(people=True))
    yield ReviewSection(prose(f"Co-authored · {len(co_authored):,}"), co_authored)


def build_group_review(digest: Digest) -> Review:
    """Build the review of a team, a repository or a folder, from a digest that was composed whole."""
    several = len(digest.repositories) > 1
    main = [each for each in digest.changes[:_MAIN_WORK] if each.tier is Tier.NOTABLE]
    releases = [
        prose(f"{each.repository} " * several, Span(each.name, each.url), f" · {day_label(each.day)}")
        for each in digest.releases
    ]
    sections = [
        ReviewSection(prose("Main work"), LineStyle(several, people=True, links=None).lines(main)),
        ReviewSection(prose("Releases"), releases),
    ]
    plain_style = LineStyle(people=True, detail=False, strong=False, links=None)
    for area, indexes in grouped(range(len(main), len(digest.changes)), digest.areas.__getitem__).items():
        heading = prose(_area_name(area, several=several), f" · {pluralize(len(indexes), 'change')}")
        sections.append(ReviewSection(heading, plain_style.lines(digest.changes[index] for index in indexes)))
    opening = joined([digest.headline, describe_pace(digest.pace)])
    return Review(
        f"{digest.subject} · {digest.period_label} · Review", opening, [each for each in sections if each.lines]
    )


def _area_name(area: Area, *, several: bool) -> Prose:
    if area.folder:
        return prose("In ", folder_name(area.folder), f" of {area.repository}" if several else "")
    return prose(f"Across {area.repository}")


def _pulls(heading: str, pulls: Sequence[PullSummary], *, several: bool) -> ReviewSection:
    lines = [joined([pull.line(with_repository=several), month_label(pull.day, short=True)], " · ") for pull in pulls]
    return ReviewSection(prose(f"{heading} · {len(pulls):,}"), lines)
