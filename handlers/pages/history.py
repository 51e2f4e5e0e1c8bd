"""Lay out a person's full history, and the document that Export gives."""

from collections.abc import Iterator
from datetime import datetime

from bot.records import Kind
from bot.reports.profile import Card, CommitSummary, Month, Profile
from bot.writing.nouns import COMMITS, KINDS
from bot.writing.prose import Prose, joined, prose, sentence, strong
from handlers.commands.types import ShowProfile, View
from handlers.pages.card import GitHubAccess, card_page, describe_repository, title_of
from handlers.pages.elements import (
    Bullets,
    Button,
    Heading,
    Listed,
    Page,
    Paragraph,
    Subheading,
    features_and_fixes,
    paged,
    paragraph,
    some_of,
)


def history_page(profile: Profile, number: int | None) -> Page:
    person, period = profile.person.id, profile.period
    back = Button("Back to the card", ShowProfile(person, period))
    body = paged(work_history(profile), number, lambda page: ShowProfile(person, period, View.HISTORY, page), [back])
    title = f"{title_of(profile)} · Full history"
    return Page(title, [Heading(title), *body])


def work_history(profile: Profile) -> Iterator[Listed]:
    for month in profile.months:
        yield Subheading(_month_heading(month))
        yield from map(Paragraph, month.paragraphs)
        yield from unnamed_work(month)
    if profile.repositories:
        yield Subheading(prose("Repositories"))
        yield Bullets([describe_repository(work) for work in profile.repositories])
    if profile.co_authored:
        yield Subheading(prose("Co-authored"))
        yield Bullets([cited(commit) for commit in profile.co_authored])


def unnamed_work(month: Month) -> Iterator[Listed]:
    """Return the features and fixes for which the month's summary had no room."""
    for kind in (Kind.FEATURE, Kind.BUG):
        if unnamed := [
            commit for commit in month.commits if commit.kind is kind and commit.sha not in month.summary.named
        ]:
            yield paragraph(strong(f"{KINDS[kind].heading} not named above."))
            yield Bullets([cited(commit) for commit in unnamed])


def cited(commit: CommitSummary) -> Prose:
    return sentence(commit.retold, " (", commit.reference, ")")


def _month_heading(month: Month) -> Prose:
    where = some_of(list(dict.fromkeys(commit.repository for commit in month.commits)))
    commits = f"{COMMITS.amount(month.tally.commits)} in {where}"
    return joined([month.period.label, commits, features_and_fixes(month.tally)], " · ")


def document_page(card: Card, github: GitHubAccess, now: datetime) -> Page:
    profile = card.profile
    page = card_page(card, card, github, now).without_controls()
    is_month = profile.period and profile.period.is_month and profile.months
    rest = unnamed_work(profile.months[0]) if is_month else work_history(profile)
    return Page(title_of(profile), [*page.elements, *rest])
