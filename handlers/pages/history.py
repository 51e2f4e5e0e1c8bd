"""Every active month, with each feature and fix named."""

from collections.abc import Iterator

from bot.records import Kind
from bot.reports.evidence import Evidence
from bot.reports.profile import Month, Profile
from bot.writing.prose import Prose, counted, joined, prose, sentence, strong
from handlers.commands.cards import Show, View
from handlers.pages.card import describe_repository, period_code, title_of
from handlers.pages.elements import Bullets, Button, Heading, Page, Paragraph, Subheading, paragraph
from handlers.pages.paging import Listed, paged
from handlers.pages.wording import features_and_fixes, some_of

_LISTED_IN_FULL = {Kind.FEATURE: "Features not named above", Kind.BUG: "Fixes not named above"}


def history_page(profile: Profile, number: int | None) -> Page:
    person, period = profile.person.id, period_code(profile)
    back = Button("Back to the card", Show(person, period))
    body = paged(work_history(profile), number, lambda page: Show(person, period, View.HISTORY, page), [back])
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
    """The features and fixes for which the month's summary had no room."""
    for kind, label in _LISTED_IN_FULL.items():
        if unnamed := [commit for commit in month.commits if commit.kind is kind and commit.sha not in month.named]:
            yield paragraph(strong(f"{label}."))
            yield Bullets([cited(commit) for commit in unnamed])


def cited(commit: Evidence) -> Prose:
    return sentence(commit.retold, " (", commit.reference, ")")


def _month_heading(month: Month) -> Prose:
    where = some_of(list(dict.fromkeys(commit.repository for commit in month.commits)))
    commits = f"{counted(month.tally.commits, 'commit')} in {where}"
    return joined([month.period.label, commits, features_and_fixes(month.tally)], " · ")
