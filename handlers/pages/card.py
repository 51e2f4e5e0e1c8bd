"""Lay out the card: who this is, what they did, and what the figures lack."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from typing import NamedTuple

from cachetools import LRUCache

from bot.analysis.periods import Period, month_label, months_label
from bot.analysis.statistics import grouped
from bot.questions.query import ConversationState
from bot.records import Kind, Lookup, Repository
from bot.reports.profile import Card, Month, Profile, RepositoryWork
from bot.writing.nouns import (
    ACTIVE_MONTHS,
    CO_AUTHORED,
    COMMITS,
    FEATURES,
    FIXES,
    LINES_CHANGED,
    PULL_REQUESTS,
    REVIEWS,
    Noun,
)
from bot.writing.prose import Part, Prose, Span, code, joined, prose, strong
from bot.writing.titles import folder_name
from handlers.commands.types import AskAbout, Export, Share, ShowProfile, View
from handlers.pages.elements import (
    Button,
    Caveat,
    Chart,
    Controls,
    Element,
    Figure,
    Figures,
    Heading,
    Menu,
    Note,
    Page,
    Paragraph,
    age,
    series_by_kind,
    some_of,
)
from handlers.pages.network import network_note
from handlers.pages.work import in_progress, told

_MAX_REPOSITORIES = 4
_MAX_AREAS = 3
_MAX_LANGUAGES = 4
_MAX_SKILLS = 5
_MIN_SKILL_SHARE = 0.03
_MAX_MONTHS_LISTED = 18
_MIN_MONTHS_LISTED = 4
_MAX_YEARS_LISTED = 20

_MAX_BARS = 20  # Slack's limit

# The latest layout of each card, with what it was made from.
_pages: LRUCache[object, tuple[object, Page]] = LRUCache(64)


class GitHubAccess(NamedTuple):
    url: str
    lacks_token: bool


def card_page(card: Card, whole: Card, github: GitHubAccess, now: datetime, *, shared: bool = False) -> Page:
    """Lay out a card. `whole` is the same person's card over all history, whose months the picker offers."""
    fetched = f"fetched {age(card.fetched_at, now)}" if card.fetched_at else ""
    key, inputs = (card.profile.person.id, card.profile.period, shared), (card, whole, github, fetched, now.hour)
    if key not in _pages or _pages[key][0] != inputs:
        _pages[key] = inputs, _laid_out(card, whole, github, fetched, now, shared=shared)
    return _pages[key][1]


def _laid_out(card: Card, whole: Card, github: GitHubAccess, fetched: str, now: datetime, *, shared: bool) -> Page:
    profile = card.profile
    is_month = profile.period is not None and profile.period.is_month
    chart = None if is_month else activity_chart(profile.months)
    elements: list[Element | None] = [
        Heading(title_of(profile)),
        _byline(profile, github.url, fetched),
        *told(profile),
        *(() if shared else in_progress(profile, now)),
        _figures(card, is_month=is_month),
        chart,
        *_where_and_with_what(profile),
        None if is_month else network_note(profile.network, len(profile.repository_names)),
        *card_caveats(card, lacks_token=github.lacks_token),
        _controls(profile, whole.profile, shared=shared),
    ]
    version = f"{profile.person.id}:{profile.tally.commits}"
    return Page(
        f"{title_of(profile)}: {COMMITS.amount(profile.tally.commits)}",
        list(filter(None, elements)),
        report=card,
        version=version,
    )


def title_of(profile: Profile) -> str:
    return f"{profile.person.name} · {profile.period.label}" if profile.period else profile.person.name


def describe_repository(work: RepositoryWork) -> Prose:
    active = ACTIVE_MONTHS.amount(work.active_months) if work.active_months > 1 else ""
    facts = (COMMITS.amount(work.commits), months_label(work.first_month, work.last_month), active)
    return joined([strong(work.name), *facts, ", ".join(work.languages[:3]), ", ".join(work.skills[:3])], " · ")


def _byline(profile: Profile, github_url: str, fetched: str) -> Note:
    person, span = profile.person, None if profile.period else profile.span
    account = "GitHub profile" if person.login == person.name else person.login
    parts = (
        Span(account, f"{github_url}/{person.login}") if account else "",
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
        counts = ((tally.commits, COMMITS), (tally.features, FEATURES), (tally.bugs, FIXES))
        figures += [_figure(count, noun) for count, noun in counts if count]
        figures += [_figure(tally.lines, LINES_CHANGED)] if card.knows_lines and tally.lines else []
        figures += [] if is_month else [_figure(len(profile.months), ACTIVE_MONTHS)]
    others = (
        (profile.co_authored, CO_AUTHORED),
        (profile.merged, PULL_REQUESTS),
        (profile.reviewed, REVIEWS),
    )
    figures += [_figure(len(items), noun) for items, noun in others if items]
    return Figures(figures) if figures else None


def _figure(count: int, noun: Noun) -> Figure:
    return Figure(f"{count:,}", noun.form(count))


def _where_and_with_what(profile: Profile) -> Iterator[Element]:
    shares = list(profile.languages.items())[:_MAX_LANGUAGES]
    skills = [name for name, shas in profile.skills.items() if len(shas) >= _MIN_SKILL_SHARE * profile.tally.commits]
    facts: dict[str, Sequence[Part]] = {
        "Areas": _areas(profile),
        "Files": list(map(code, profile.main_files)),
        "Languages": [f"{name} {share:.0%}" if len(shares) > 1 else name for name, share in shares],
        "Skills": skills[:_MAX_SKILLS],
    }
    if parts := [prose(strong(f"{label}. "), joined(items, ", ")) for label, items in facts.items() if items]:
        yield Paragraph(joined(parts, " · "))
    # The byline and the figures already say all that there is to say of a single repository.
    if len(profile.repositories) > 1:
        named = [f"{work.name} {work.commits:,}" for work in profile.repositories]
        yield Note(prose("Commits by repository: ", some_of(named, _MAX_REPOSITORIES)))


def _areas(profile: Profile) -> list[Prose]:
    several = len(profile.repository_names) > 1
    by_repository = grouped(profile.main_areas[:_MAX_AREAS], lambda area: area.repository)
    return [
        prose(joined((folder_name(area.folder) for area in areas), ", "), f" in {repository}" if several else "")
        for repository, areas in by_repository.items()
    ]


def _controls(profile: Profile, whole: Profile, *, shared: bool) -> Controls:
    person, period = profile.person.id, profile.period
    is_month = profile.period is not None and profile.period.is_month
    buttons = [Button("Whole profile", ShowProfile(person))] if period else []
    if profile.months and not is_month:
        buttons.append(Button("Full history", ShowProfile(person, period, View.HISTORY)))
    if profile.repository_names:
        buttons.append(Button("Review", ShowProfile(person, period, View.REVIEW)))
        buttons.append(Button("Why these numbers", ShowProfile(person, period, View.WHY)))
        if not shared and ((profile.quality and profile.months) or profile.ratings):
            buttons.append(Button("Quality", ShowProfile(person, period, View.QUALITY)))
        buttons.append(Button("Ask", AskAbout(ConversationState.under(person, period))))
        buttons += [] if shared else [Button("Share to channel", Share(person, period))]
        buttons.append(Button("Export", Export(person, period)))
    offered = profile if profile.months and not is_month else whole
    options = _month_options(offered, _MAX_MONTHS_LISTED)
    # A year's card is where its months are picked, so it cannot leave any to their year.
    is_one_year = offered.period and offered.period.start.year == offered.period.end.year
    brief = () if is_one_year else _month_options(offered, _MIN_MONTHS_LISTED)
    return Controls(buttons, Menu("Month", options, brief) if options else None)


def _month_options(profile: Profile, months: int) -> Sequence[Button]:
    """Offer the latest months, then whole years, whose cards offer their own months."""
    periods = [(month.period, month.tally.commits) for month in profile.months[:months]]
    in_year: Counter[int] = Counter()
    for month in profile.months:
        in_year[month.period.start.year] += month.tally.commits
    years = list(dict.fromkeys(month.period.start.year for month in profile.months[months:]))
    periods += [(Period.months(year, 1, 12), in_year[year]) for year in years[:_MAX_YEARS_LISTED]]
    person = profile.person.id
    return [
        Button(f"{period.label} · {COMMITS.amount(count)}", ShowProfile(person, period)) for period, count in periods
    ]


def activity_chart(active: Sequence[Month]) -> Chart | None:
    """Chart commits by month, or by quarter or year where months would not fit. One bar alone is no chart."""
    days = [month.period.start for month in active]
    months = [month.start for month in Period(min(days), max(days)).each_month()] if days else []
    if len(months) < 2:
        return None
    for unit in ("month", "quarter", "year"):
        categories = list(dict.fromkeys(_bar(month, unit) for month in months))
        if len(categories) <= _MAX_BARS:
            break
    categories = categories[-_MAX_BARS:]
    kinds: defaultdict[str, Counter[Kind]] = defaultdict(Counter)
    for month in active:
        kinds[_bar(month.period.start, unit)].update(commit.kind for commit in month.commits)
    series = series_by_kind([kinds[category] for category in categories])
    return Chart(f"Commits a {unit}", categories, series, _ticks(months, unit)[-_MAX_BARS:])


def _ticks(months: Sequence[date], unit: str) -> list[str]:
    """Label the bars, briefly and with no two alike."""
    if unit == "month":
        names = [month_label(month)[:3] for month in months]
        # A name that comes round again gets a zero-width space, and January stands as its year.
        again = [name + "\u200b" * (index // 12) for index, name in enumerate(names)]
        return [
            f"’{month:%y}" if month.month == 1 and len(months) > 12 else name
            for month, name in zip(months, again, strict=True)
        ]
    bars = dict.fromkeys(_bar(month, unit) for month in months)
    return [f"{bar[:2]}’{bar[-2:]}" if unit == "quarter" else bar for bar in bars]


def _bar(day: date, unit: str) -> str:
    if unit == "month":
        return month_label(day, short=True)
    return f"Q{(day.month + 2) // 3} {day.year}" if unit == "quarter" else str(day.year)


def caveats(repositories: Sequence[Repository]) -> list[Caveat]:
    """Say what the figures lack, so that a failed fetch never passes for no work."""
    failed = [each for each in repositories if each.error and not each.gone]
    return _notes(
        ([each for each in repositories if each.awaits_first_sync], "Partial: still reading {}."),
        ([each for each in failed if not each.fetched_at], "Not included: {} could not be read."),
        ([each for each in failed if each.fetched_at], "May be stale: the last refresh of {} failed."),
    )


def card_caveats(card: Card, *, lacks_token: bool) -> list[Caveat]:
    own = card.worked_in
    unknown = "co-authored commits and attributes" if card.knows_lines else "lines, co-authored commits and attributes"
    unread = [each for each in own if each.tracked and each.github_id and not each.pulls_read and not each.github_error]
    why_unread = "they take a GitHub token" if lacks_token else "they are still being read"
    notes = _notes(
        ([each for each in own if each.gone], "May be stale: GitHub no longer shows {}."),
        ([each for each in own if each.github_error], "Pull requests and reviews may be stale: GitHub failed for {}."),
        (unread, f"Pull requests and reviews in {{}} are left out: {why_unread}."),
        (card.read_by_api, f"Read without cloning: in {{}}, {unknown} are unknown."),
    )
    remark = card.lookup and _lookup_caveat(card.lookup)
    return [*([Caveat(prose(remark))] if remark else []), *caveats(card.repositories), *notes]


def _lookup_caveat(lookup: Lookup) -> str | None:
    if lookup.pending and not lookup.finished_at:
        limit = f" {lookup.error}" if lookup.error else ""
        return f"Partial: {lookup.repositories_read} of {lookup.repositories_found or '?'} repositories read.{limit}"
    if lookup.error:
        return f"{'May be stale' if lookup.finished_at else 'Partial'}. {lookup.error}"
    if lookup.hidden:
        return "Their GitHub activity is hidden, so only repositories that were known already are covered."
    if lookup.incomplete:
        return "Partial: GitHub did not give all of their public work."
    return (
        None
        if lookup.had_token
        else "Fetched without a GitHub token, so reviews are dated by the merge and some work may be missing."
    )


def _notes(*remarks: tuple[Sequence[Repository], str]) -> list[Caveat]:
    return [Caveat(prose(remark.format(some_of([each.name for each in named])))) for named, remark in remarks if named]
