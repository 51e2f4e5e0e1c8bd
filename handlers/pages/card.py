"""The first screen: who this is and what they did."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from bot.analysis.periods import Period, code_of, months_label
from bot.questions.memory import encode_memory
from bot.questions.query import Memory
from bot.reports.card import Card
from bot.reports.profile import Profile, RepositoryWork
from bot.reports.skills import skills_line
from bot.writing.prose import Prose, Span, counted, joined, prose, strong
from handlers.commands.cards import Export, Share, Show, View
from handlers.commands.questions import AskAbout
from handlers.pages.activity import activity_chart
from handlers.pages.caveats import card_caveats
from handlers.pages.elements import (
    Bullets,
    Button,
    Controls,
    Element,
    Figure,
    Figures,
    Heading,
    Menu,
    Note,
    Page,
    Paragraph,
    paragraph,
)
from handlers.pages.network import network_section
from handlers.pages.quality import quality_section
from handlers.pages.ratings import ratings_section
from handlers.pages.wording import age, some_of

_MOST_REPOSITORIES = 4
_FEWEST_REPOSITORIES = 2
_MOST_LANGUAGES = 5
_MOST_SKILLS = 7
_MOST_MONTHS_LISTED = 18
_FEWEST_MONTHS_LISTED = 4
_MOST_YEARS_LISTED = 20


class GitHubAccess(NamedTuple):
    url: str
    lacks_token: bool


def card_page(card: Card, whole: Card, github: GitHubAccess, now: datetime, *, shared: bool = False) -> Page:
    """`whole` is the same person's card over all history, whose months the picker offers."""
    fetched = f"fetched {age(card.fetched_at, now)}" if card.fetched_at else ""
    return _laid_out(card, whole, github, fetched, shared=shared)


@lru_cache(64)
def _laid_out(card: Card, whole: Card, github: GitHubAccess, fetched: str, *, shared: bool) -> Page:
    profile = card.profile
    is_month = profile.period is not None and profile.period.is_month
    chart = None if is_month else activity_chart(profile.months)
    summary = profile.months[0].paragraphs if is_month and profile.months else (profile.summary,)
    elements: list[Element | None] = [
        Heading(title_of(profile)),
        _byline(profile, github.url, fetched),
        *map(Paragraph, summary),
        _figures(card, is_month=is_month),
        chart,
        *_where_and_with_what(profile, is_month=is_month),
        *([] if is_month else network_section(profile.network, len(profile.repository_names))),
        *quality_section(None if shared else profile.quality),
        *ratings_section(() if shared else profile.ratings),
        *card_caveats(card, lacks_token=github.lacks_token),
        _controls(profile, whole.profile, shared=shared),
    ]
    return Page(f"{title_of(profile)}: {counted(profile.tally.commits, 'commit')}", list(filter(None, elements)))


def title_of(profile: Profile) -> str:
    return f"{profile.person.name} · {profile.period.label}" if profile.period else profile.person.name


def period_code(profile: Profile) -> str:
    return code_of(profile.period)


def describe_repository(work: RepositoryWork) -> Prose:
    active = counted(work.active_months, "active month") if work.active_months > 1 else ""
    facts = (counted(work.commits, "commit"), months_label(work.first_month, work.last_month), active)
    return joined([strong(work.name), *facts, ", ".join(work.languages[:3]), ", ".join(work.skills[:3])], " · ")


def _byline(profile: Profile, github_url: str, fetched: str) -> Note:
    person, span = profile.person, None if profile.period else profile.span
    parts = (
        Span(person.login, f"{github_url}/{person.login}") if person.login else "",
        person.company or "",
        months_label(span.start, span.end) if span else "",
        some_of(profile.repository_names),
        fetched,
    )
    on_github_com = github_url == "https://github.com" and person.account_id
    avatar = f"https://avatars.githubusercontent.com/u/{person.account_id}?s=64" if on_github_com else None
    return Note(joined(parts, " · "), person.avatar_url or avatar)


def _figures(card: Card, *, is_month: bool) -> Figures | None:
    profile, tally = card.profile, card.profile.tally
    figures = []
    if tally.commits:
        figures += [
            _figure(tally.commits, "commit"),
            _figure(tally.features, "feature"),
            _figure(tally.bugs, "fix", "fixes"),
        ]
        figures += [] if tally.feature_share is None else [Figure(f"{tally.feature_share}%", "feature share")]
        figures += [_figure(tally.lines, "line changed", "lines changed")] if card.knows_lines else []
        figures += [] if is_month else [_figure(len(profile.months), "active month")]
    others = (
        (profile.co_authored, "co-authored commit", None),
        (profile.merged, "pull request merged", "pull requests merged"),
        (profile.reviewed, "review", None),
    )
    figures += [_figure(len(items), noun, plural) for items, noun, plural in others if items]
    return Figures(figures) if figures else None


def _figure(count: int, noun: str, plural: str | None = None) -> Figure:
    return Figure(*counted(count, noun, plural).split(" ", 1))


def _where_and_with_what(profile: Profile, *, is_month: bool) -> Iterator[Element]:
    if profile.languages:
        shares = list(profile.languages.items())[:_MOST_LANGUAGES]
        named = [f"{name} {share:.0%}" if len(shares) > 1 else name for name, share in shares]
        yield paragraph(strong("Languages. "), ", ".join(named))
    # A month's summary ends with its skills.
    if profile.skills and not is_month:
        yield Paragraph(skills_line(profile.skills, _MOST_SKILLS))
    # The byline and the figures already say all that there is to say of a single repository.
    if not is_month and len(profile.repositories) > 1:
        yield Bullets(_repositories(profile, _MOST_REPOSITORIES), brief=_repositories(profile, _FEWEST_REPOSITORIES))


def _repositories(profile: Profile, most: int) -> list[Prose]:
    items = [describe_repository(work) for work in profile.repositories[:most]]
    more = len(profile.repositories) - len(items)
    return [*items, prose(f"{more} more under Full history")] if more else items


def _controls(profile: Profile, whole: Profile, *, shared: bool) -> Controls:
    person, period = profile.person.id, period_code(profile)
    is_month = profile.period is not None and profile.period.is_month
    buttons = [Button("Whole profile", Show(person))] if period else []
    if profile.months and not is_month:
        buttons.append(Button("Full history", Show(person, period, View.HISTORY)))
    if profile.repository_names:
        buttons.append(Button("Why these numbers", Show(person, period, View.WHY)))
        buttons.append(Button("Ask", AskAbout(encode_memory(Memory.under(person, profile.period)))))
        buttons += [] if shared else [Button("Share to channel", Share(person, period))]
        buttons.append(Button("Export", Export(person, period)))
    offered = profile if profile.months and not is_month else whole
    options = _month_options(offered, _MOST_MONTHS_LISTED)
    # A year's card is where its months are picked, so it cannot leave any to their year.
    is_one_year = offered.period and offered.period.start.year == offered.period.end.year
    brief = () if is_one_year else _month_options(offered, _FEWEST_MONTHS_LISTED)
    return Controls(buttons, Menu("Month", options, brief) if options else None)


def _month_options(profile: Profile, months: int) -> Sequence[Button]:
    """The latest months, then whole years, whose cards offer their own months."""
    periods = [(month.period, month.tally.commits) for month in profile.months[:months]]
    in_year: Counter[int] = Counter()
    for month in profile.months:
        in_year[month.period.start.year] += month.tally.commits
    years = list(dict.fromkeys(month.period.start.year for month in profile.months[months:]))
    periods += [(Period.months(year, 1, 12), in_year[year]) for year in years[:_MOST_YEARS_LISTED]]
    person = profile.person.id
    return [
        Button(f"{period.label} · {counted(count, 'commit')}", Show(person, period.code)) for period, count in periods
    ]
