"""Lay out what someone did: what they created, their changes, releases, reviews and co-authored work."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain

from bot.analysis.importance import Tier
from bot.reports.profile import Month, Profile, PullSummary
from bot.writing.highlights import ON_THE_CARD, Highlight, LineStyle, Section
from bot.writing.prose import Prose, joined, plain, prose, spelt, strong
from bot.writing.pull_requests import open_line
from bot.writing.summary import MIN_FOR_SECTIONS, sections_by_kind, write_creations
from handlers.pages.elements import Bullets, Listed, Paragraph, paragraph

_FEWEST_ON_THE_CARD = 5
_EXAMPLES = 2
_EXAMPLES_WITHOUT_COMMITS = 5
_MAX_IN_PROGRESS = 3


def told(profile: Profile) -> Iterator[Listed]:
    """Lay out the top of a card."""
    several = len(profile.repository_names) > 1
    month = profile.months[0] if profile.period and profile.period.is_month and profile.months else None
    created = write_creations(
        profile.created, with_repository=several, with_share=not profile.period, beside=profile.tally.commits
    )
    opening = created if profile.repository_names else profile.headline
    yield from map(Paragraph, filter(None, (profile.lead, opening)))
    if month:
        yield from month_work(month, several=several)
    elif profile.highlights:
        yield _highlights(profile, LineStyle(several, links=3))
    # A month with fewer changes lists every one, and this would repeat its release commits.
    if profile.releases and len(profile.changes) >= MIN_FOR_SECTIONS:
        yield Paragraph(profile.releases)
    yield from _help(profile, several=several)


def _highlights(profile: Profile, style: LineStyle) -> Bullets:
    """List the main changes. A long record quotes only measurements, so that it can be read at a glance."""
    is_short = len(profile.changes) <= ON_THE_CARD
    shown = profile.highlights[:ON_THE_CARD]
    lines = [style._replace(detail=is_short or _needs_its_detail(each)).line(each) for each in shown]
    return Bullets(lines, style._replace(detail=False, links=1).lines(shown), None if is_short else _FEWEST_ON_THE_CARD)


def _needs_its_detail(highlight: Highlight) -> bool:
    return bool(highlight.detail and (highlight.detail.is_measurement or highlight.tier is Tier.VAGUE))


def in_progress(profile: Profile, now: datetime) -> Iterator[Listed]:
    if pulls := profile.in_progress:
        several = len({*profile.repository_names, *(pull.repository for pull in pulls)}) > 1
        shown = pulls[:_MAX_IN_PROGRESS]
        count = f" · {len(shown)} of {len(pulls):,} open pull requests" if len(shown) < len(pulls) else ""
        yield paragraph(strong("In progress"), count)
        yield Bullets([open_line(pull, now, with_repository=several) for pull in shown])


def month_work(month: Month, *, several: bool) -> Iterator[Listed]:
    if month.lead:
        yield Paragraph(month.lead)
    for section in sections_by_kind(month.changes):
        yield from section_elements(section, LineStyle(several))


def section_elements(section: Section, style: LineStyle) -> Iterator[Listed]:
    style = style._replace(heading=section.label)
    shown, total = len(section.highlights), len(section.highlights) + section.more
    if not shown:
        yield paragraph(f"And {spelt(total, 'routine change')}.")
        return
    if section.label:
        # No count is given, since the list may yet be cut to fit.
        selection = f" · the main {'ones' if shown > 1 else 'one'}"
        yield paragraph(strong(section.label), selection if section.more else "")
    brief = style._replace(detail=False).lines(section.highlights) if style.detail else ()
    yield Bullets(style.lines(section.highlights), brief)


def _help(profile: Profile, *, several: bool) -> Iterator[Listed]:
    """Tell of reviews and co-authored work: as lists where they are all that there is, and otherwise by example."""
    most = _EXAMPLES if profile.months else _EXAMPLES_WITHOUT_COMMITS
    ways = (
        (
            "Co-authored",
            "change",
            profile.co_authored_changes,
            _co_authored(profile.co_authored_changes, most, several),
        ),
        ("Reviewed", "pull request", profile.reviewed, _pulls(profile.reviewed, most, several)),
        ("Merged", "pull request", () if profile.months else profile.merged, _pulls(profile.merged, most, several)),
    )
    for verb, noun, work, examples in ways:
        # A title is a sentence of its own, so a colon keeps it from running into ours.
        lead_in = ", among them:" if len(work) > len(examples) else ":"
        amount = prose(strong(verb), f" {spelt(len(work), noun)}", lead_in)
        if work and profile.months:
            yield paragraph(amount, " ", joined(examples, "; "), ".")
        elif work:
            yield from (Paragraph(amount), Bullets(examples))


def _co_authored(changes: Sequence[Highlight], most: int, several: bool) -> list[Prose]:
    worthy = [each for each in changes if each.tier is Tier.NOTABLE] or changes
    return LineStyle(several, strong=False, links=1).lines(worthy[:most])


def _pulls(pulls: Sequence[PullSummary], most: int, several: bool) -> list[Prose]:
    """Choose the latest, features first."""
    return [each.line(with_repository=several) for each in sorted(pulls, key=lambda pull: not pull.is_feature)[:most]]


def as_text(elements: Iterable[Listed]) -> str:
    lines = (
        [f"- {plain(item)}" for item in each.items] if isinstance(each, Bullets) else [plain(each.text)]
        for each in elements
    )
    return "\n".join(chain.from_iterable(lines))
