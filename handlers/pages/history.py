"""Lay out a person's full history, and the document that Export gives."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from bot.records import Kind
from bot.reports.profile import Card, Month, Profile
from bot.writing.highlights import ON_THE_CARD, LineStyle
from bot.writing.nouns import COMMITS
from bot.writing.prose import Prose, joined, prose, strong
from bot.writing.summary import sections_by_kind
from handlers.commands.types import ShowProfile, View
from handlers.pages.card import GitHubAccess, card_page, describe_repository, title_of
from handlers.pages.elements import (
    Bullets,
    Button,
    Heading,
    Listed,
    Page,
    Subheading,
    features_and_fixes,
    paged,
    paragraph,
    some_of,
)
from handlers.pages.work import month_work


def history_page(profile: Profile, number: int | None) -> Page:
    person, period = profile.person.id, profile.period
    back = Button("Back to the card", ShowProfile(person, period))
    body = paged(work_history(profile), number, lambda page: ShowProfile(person, period, View.HISTORY, page), [back])
    title = f"{title_of(profile)} · Full history"
    return Page(title, [Heading(title), *body])


def work_history(profile: Profile) -> Iterator[Listed]:
    several = len(profile.repository_names) > 1
    for month in profile.months:
        yield Subheading(_month_heading(month))
        yield from month_work(month, several=several)
        yield from _unnamed_work(month, several=several)
    yield from _repositories_and_co_authored(profile)


def _repositories_and_co_authored(profile: Profile) -> Iterator[Listed]:
    several = len(profile.repository_names) > 1
    if profile.repositories:
        yield Subheading(prose("Repositories"))
        yield Bullets([describe_repository(work) for work in profile.repositories])
    if profile.co_authored:
        yield Subheading(prose("Co-authored"))
        yield Bullets(LineStyle(several, people=True, strong=False).lines(profile.co_authored_changes))


def _unnamed_work(month: Month, *, several: bool) -> Iterator[Listed]:
    """List the features and fixes for which a month's summary had no room."""
    named = {each.shas for section in sections_by_kind(month.changes) for each in section.highlights}
    if rest := [each for each in month.changes if each.kind in (Kind.FEATURE, Kind.BUG) and each.shas not in named]:
        yield paragraph(strong("More changes"))
        yield Bullets(LineStyle(several, detail=False, strong=False).lines(rest))


def _month_heading(month: Month) -> Prose:
    where = some_of(list(dict.fromkeys(commit.repository for commit in month.commits)))
    commits = f"{COMMITS.amount(month.tally.commits)} in {where}"
    return joined([month.period.label, commits, features_and_fixes(month.tally)], " · ")


def document_page(card: Card, github: GitHubAccess, now: datetime) -> Page:
    profile = card.profile
    page = card_page(card, card, github, now).without_controls()
    is_month = profile.period and profile.period.is_month and profile.months
    rest: Iterable[Listed] = work_history(profile)
    if is_month:
        rest = _unnamed_work(profile.months[0], several=len(profile.repository_names) > 1)
    elif len(profile.months) == 1 and len(profile.changes) <= ON_THE_CARD and not profile.co_authored:
        rest = ()  # it would repeat the card
    elif profile.months and len(profile.highlights) == len(profile.changes) <= ON_THE_CARD:
        # The card has told every change, so only their dates are new.
        dated = [
            joined([_month_heading(month), joined([each.references[0] for each in month.changes], ", ")], " · ")
            for month in profile.months
        ]
        rest = [Subheading(prose("Months")), Bullets(dated), *_repositories_and_co_authored(profile)]
    return Page(title_of(profile), [*page.elements, *rest])
