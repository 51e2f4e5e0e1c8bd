"""Tracked repositories and their freshness."""

from collections.abc import Sequence
from datetime import datetime

from bot.records import Repository, Watch
from bot.writing.prose import Prose, Span, counted, joined
from handlers.commands.tracking import Status
from handlers.pages.elements import Bullets, Heading, Page
from handlers.pages.paging import paged
from handlers.pages.wording import age


def status_page(
    repositories: Sequence[Repository],
    watches: Sequence[Watch],
    now: datetime,
    number: int | None,
    *,
    with_errors: bool,
) -> Page:
    """An error can name a path or a host, so it is only for those who could mend it."""
    items = [_describe_watch(watch, with_errors=with_errors) for watch in watches]
    items += describe_tracked(repositories, now, with_errors=with_errors)
    title = f"Tracking {counted(len(repositories), 'repository', 'repositories')}"
    return Page(title, [Heading(title), *paged([Bullets(items)], number, Status)])


def describe_tracked(repositories: Sequence[Repository], now: datetime, *, with_errors: bool) -> list[Prose]:
    troubled_first = sorted(repositories, key=lambda each: (not (each.error or each.github_error), each.name.lower()))
    return [_describe(repository, now, with_errors=with_errors) for repository in troubled_first]


def readiness(repository: Repository, *, is_first: bool = True) -> str:
    if repository.head is None:
        return f"{repository.name} is empty; it is tracked, and its commits will count once it has some."
    fork = f" It is a fork: track {repository.upstream} too, so that the work done there is credited there."
    ready = f"{repository.name} is up to date: {counted(repository.commits, 'commit')} on {repository.branch}."
    return ready + fork if repository.upstream and is_first else ready


def watch_readiness(pattern: str, repositories: Sequence[Repository]) -> str:
    failed = sum(bool(each.error) for each in repositories)
    trouble = f", of which {failed} could not be read" if failed else ""
    amount = counted(len(repositories), "repository", "repositories")
    return f"Tracking {pattern}: {amount}{trouble}. New ones will be picked up."


def farewell(name: str) -> str:
    return f"{name} is no longer tracked, and its commits are forgotten."


def _describe(repository: Repository, now: datetime, *, with_errors: bool) -> Prose:
    facts = ["public" if repository.public else "private"]
    facts += ["archived"] if repository.archived else []
    facts += [f"a fork of {repository.upstream}"] if repository.upstream and with_errors else []
    if repository.fetched_at:
        facts.append(f"{counted(repository.commits, 'commit')} on {repository.branch}" if repository.head else "empty")
        facts.append(f"fetched {age(repository.fetched_at, now)}")
    if repository.awaits_first_sync:
        facts.append("waiting for its first sync to finish")
    if repository.error:
        facts.append(f"the last sync failed: {repository.error}" if with_errors else "the last sync failed")
    elif repository.github_error and with_errors:
        facts.append(f"pull requests and accounts are behind: {repository.github_error}")
    return joined([Span(repository.name, repository.web_url, strong=True), *facts], " · ")


def _describe_watch(watch: Watch, *, with_errors: bool) -> Prose:
    failure = f"the last listing failed{f': {watch.error}' if with_errors else ''}" if watch.error else ""
    return joined([Span(watch.pattern, strong=True), "new repositories are picked up", failure], " · ")
