"""Tracked repositories and their freshness."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from bot.records import Repository, TrackedPattern
from bot.services.sync.classify import truncation_notice
from bot.services.sync.commits import SyncResult
from bot.writing.nouns import COMMITS
from bot.writing.prose import Prose, Span, joined, pluralize
from handlers.commands.types import Status
from handlers.pages.elements import Bullets, Heading, Page, age, paged


def status_page(
    repositories: Sequence[Repository],
    patterns: Sequence[TrackedPattern],
    now: datetime,
    number: int | None,
    *,
    with_errors: bool,
) -> Page:
    """List tracked repositories. An error can name a path or a host, so it is only for those who could fix it."""
    items = [_describe_pattern(pattern, with_errors=with_errors) for pattern in patterns]
    items += describe_tracked(repositories, now, with_errors=with_errors)
    title = f"Tracking {pluralize(len(repositories), 'repository', 'repositories')}"
    return Page(title, [Heading(title), *paged([Bullets(items)], number, Status)])


def describe_tracked(repositories: Sequence[Repository], now: datetime, *, with_errors: bool) -> list[Prose]:
    troubled_first = sorted(repositories, key=lambda each: (not (each.error or each.github_error), each.name.lower()))
    return [_describe(repository, now, with_errors=with_errors) for repository in troubled_first]


def synced_notice(repository: Repository, *, is_first: bool = True) -> str:
    if repository.head is None:
        return f"{repository.name} is empty; it is tracked, and its commits will count once it has some."
    fork = f" It is a fork: track {repository.upstream} too, so that the work done there is credited there."
    ready = f"{repository.name} is up to date: {COMMITS.amount(repository.commits)} on {repository.branch}."
    return ready + fork if repository.upstream and is_first else ready


def sync_notices(result: SyncResult) -> Iterator[str]:
    counts = [f"{count:,} {what}" for count, what in ((result.added, "new"), (result.removed, "gone")) if count]
    is_first = result.added == result.repository.commits and not result.removed
    difference = f" ({', '.join(counts)})" if counts and not is_first else ""
    yield synced_notice(result.repository, is_first=is_first) + difference
    if hint := _branch_hint(result.repository):
        yield f"{hint[0].upper()}{hint[1:]}; to follow it, sync with --branch {result.repository.busier_branch}."
    if result.missing_files:
        yield f"This partial clone lacks {pluralize(result.missing_files, 'large file')}, counted as binary."
    if result.oversized:
        yield truncation_notice(result.oversized)


def pattern_notice(glob: str, repositories: Sequence[Repository]) -> str:
    failed = sum(bool(each.error) for each in repositories)
    trouble = f", of which {failed} could not be read" if failed else ""
    amount = pluralize(len(repositories), "repository", "repositories")
    return f"Tracking {glob}: {amount}{trouble}. New ones will be picked up.{_pulls_behind(repositories)}"


def pattern_progress(glob: str, repositories: Sequence[Repository]) -> str:
    read = [each for each in repositories if not each.awaits_first_sync]
    commits = COMMITS.amount(sum(each.commits for each in read))
    share = f"{len(read):,} of {len(repositories):,}"
    return f"Tracking {glob}: {share} repositories read, with {commits}.{_pulls_behind(read)}"


def _pulls_behind(repositories: Sequence[Repository]) -> str:
    behind = [each.github_error for each in repositories if each.github_error]
    return f" Pull requests are still to be read for {len(behind):,}. {behind[0]}" if behind else ""


def untracked_notice(name: str) -> str:
    return f"{name} is no longer tracked, and its commits are forgotten."


def _describe(repository: Repository, now: datetime, *, with_errors: bool) -> Prose:
    facts = ["public" if repository.public else "private"]
    facts += ["archived"] if repository.archived else []
    facts += [f"a fork of {repository.upstream}"] if repository.upstream and with_errors else []
    if repository.fetched_at:
        facts.append(f"{COMMITS.amount(repository.commits)} on {repository.branch}" if repository.head else "empty")
        facts.append(f"fetched {age(repository.fetched_at, now)}")
    if hint := _branch_hint(repository):
        facts.append(
            f"{hint}; to follow it: track {repository.name} branch {repository.busier_branch}" if with_errors else hint
        )
    if repository.awaits_first_sync:
        facts.append("waiting for its first sync to finish")
    if repository.error:
        facts.append(f"the last sync failed: {repository.error}" if with_errors else "the last sync failed")
    elif repository.github_error and with_errors:
        facts.append(f"pull requests and accounts are behind: {repository.github_error}")
    return joined([Span(repository.name, repository.web_url, strong=True), *facts], " · ")


def _branch_hint(repository: Repository) -> str:
    if not repository.busier_commits or repository.followed_branch:
        return ""
    return f"most recent work is on {repository.busier_branch}, {COMMITS.amount(repository.busier_commits)} ahead"


def _describe_pattern(pattern: TrackedPattern, *, with_errors: bool) -> Prose:
    failure = f"the last listing failed{f': {pattern.error}' if with_errors else ''}" if pattern.error else ""
    return joined([Span(pattern.glob, strong=True), "new repositories are picked up", failure], " · ")
