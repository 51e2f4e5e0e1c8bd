"""Tracked repositories and their freshness."""

from collections.abc import Sequence
from datetime import datetime

from bot.records import Repository
from bot.writing.prose import Prose, Span, counted, joined
from handlers.commands import Status
from handlers.pages.elements import Bullets, Heading, Page
from handlers.pages.paging import paged
from handlers.pages.wording import age


def status_page(repositories: Sequence[Repository], now: datetime, number: int | None, *, with_errors: bool) -> Page:
    """An error can name a path or a host, so it is only for those who could mend it."""
    troubled_first = sorted(repositories, key=lambda repository: (not repository.error, repository.name.lower()))
    items = [_describe(repository, now, with_errors=with_errors) for repository in troubled_first]
    title = f"Tracking {counted(len(repositories), 'repository', 'repositories')}"
    return Page(title, [Heading(title), *paged([Bullets(items)], number, Status)])


def readiness(repository: Repository) -> str:
    if repository.head is None:
        return f"{repository.name} is empty; it is tracked, and its commits will count once it has some."
    return f"{repository.name} is up to date: {counted(repository.commits, 'commit')} on {repository.branch}."


def _describe(repository: Repository, now: datetime, *, with_errors: bool) -> Prose:
    facts = ["public" if repository.public else "private"]
    if repository.fetched_at:
        facts.append(f"{counted(repository.commits, 'commit')} on {repository.branch}" if repository.head else "empty")
        facts.append(f"fetched {age(repository.fetched_at, now)}")
    if repository.awaits_first_sync:
        facts.append("waiting for its first sync to finish")
    if repository.error:
        facts.append(f"the last sync failed: {repository.error}" if with_errors else "the last sync failed")
    return joined([Span(repository.name, repository.web_url, strong=True), *facts], " · ")
