"""Commands that track, sync and list repositories."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from bot.access import EVERYTHING
from bot.errors import CommitcardError
from bot.records import Repository, TrackedPattern
from bot.services.container import Services
from bot.services.sync.commits import SyncResult
from bot.services.sync.importer import Progress
from bot.services.tracking import BadCredentials, RateLimited
from handlers.commands.context import Context, Routes, Terminal
from handlers.commands.types import ReportPattern, ReportSync, Status, Sync, Track, Untrack
from handlers.pages.elements import INCOMPLETE, NO_REPLY, Page
from handlers.pages.tracking import (
    pattern_notice,
    pattern_progress,
    status_page,
    sync_notices,
    synced_notice,
    untracked_notice,
)


class NothingTracked(CommitcardError):
    def __init__(self, context: Context) -> None:
        who = "start" if context.viewer.admin else "an admin can start"
        how = f"{context.command_name} track" if context.interactive else "commitcard sync"
        super().__init__(
            f"No repository is tracked yet; {who} with `{how} owner/name`."
            if context.viewer.member
            else "No public repository is tracked, so I have nothing to show you yet."
        )


async def status(command: Status, context: Context) -> Page:
    repositories = await context.services.tracking.repositories(context.audience)
    patterns = await context.services.tracking.patterns(context.audience)
    if not repositories and not patterns:
        return Page.message(str(NothingTracked(context)))
    return status_page(
        repositories,
        patterns,
        context.services.clock(),
        context.page_number(command.page),
        with_errors=context.viewer.admin,
    )


async def track(command: Track, context: Context) -> Page:
    if context.terminal:
        return await sync(Sync([command.source], branch=command.branch), context)
    tracked = await context.services.tracking.track(context.viewer, command.source, command.branch)
    if isinstance(tracked, TrackedPattern):
        return await report_pattern(ReportPattern(tracked.id), context)
    return await report_sync(ReportSync(tracked.id), context)


async def report_pattern(command: ReportPattern, context: Context) -> Page:
    context.viewer.require_admin("track repositories")
    tracking = context.services.tracking
    pattern = next((each for each in await tracking.patterns(EVERYTHING) if each.id == command.watch), None)
    if pattern is None:
        return Page.message("That pattern is no longer tracked.")
    if pattern.attempted_at is None:
        return Page.message(
            f"Tracking {pattern.glob}. I am listing its repositories, and will say here when they are ready.",
            command,
            "listing",
        )
    if pattern.error:
        return _still_trying(pattern.error, pattern.glob, context)
    repositories = [each for each in await tracking.repositories(context.audience) if pattern.matches(each.name)]
    if waiting := sum(each.awaits_first_sync for each in repositories):
        return Page.message(pattern_progress(pattern.glob, repositories), command, f"{waiting}:{len(repositories)}")
    return Page.message(pattern_notice(pattern.glob, repositories))


async def report_sync(command: ReportSync, context: Context) -> Page:
    context.viewer.require_admin("track repositories")
    tracked = await context.services.tracking.repositories(context.audience)
    repository = next((each for each in tracked if each.id == command.repository), None)
    if repository is None:
        return Page.message(
            f"That repository is restricted, was untracked, or has a newer name; see `{context.command_name} status`."
        )
    if repository.awaits_sync:
        return Page.message(
            f"Tracking {repository.name}. I am reading its history, and will say here when it is ready.",
            command,
            "syncing",
        )
    if repository.error:
        return _still_trying(repository.error, repository.name, context)
    return Page.message(synced_notice(repository))


async def untrack(command: Untrack, context: Context) -> Page:
    name = await context.services.tracking.untrack(context.viewer, command.source)
    return Page.message(untracked_notice(name))


def _still_trying(error: str, name: str, context: Context) -> Page:
    return Page.message(f"{error} I will keep trying, unless you run `{context.command_name} untrack {name}`.")


async def sync(command: Sync, context: Context) -> Page:
    """Sync in the terminal. One source that fails does not stop the others, unless by a rate limit."""
    terminal, tracking, succeeded = context.terminal, context.services.tracking, []
    assert terminal
    for source in command.sources:
        if (command.name, command.public, command.branch) == (None, None, None) and tracking.is_pattern(source):
            repositories = await tracking.list_pattern(context.viewer, source)
            succeeded += await _refresh(repositories, context.services, terminal)
            terminal.say(pattern_notice(source, repositories))
        else:
            work = partial(
                tracking.sync_source,
                context.viewer,
                source,
                name=command.name,
                public=command.public,
                branch=command.branch,
            )
            succeeded.append(await _report(command.name or source, work, terminal))
    if not command.sources:
        succeeded.append(await _poll(context.services, terminal))
        repositories = await tracking.repositories(context.audience)
        if not repositories and all(succeeded):
            return Page.message(str(NothingTracked(context)))
        succeeded += await _refresh(repositories, context.services, terminal)
    return NO_REPLY if all(succeeded) else INCOMPLETE


async def _poll(services: Services, terminal: Terminal) -> bool:
    try:
        await services.poller.run()
    except RateLimited:
        raise
    except CommitcardError as problem:
        terminal.say(str(problem))
        return False
    return True


async def _refresh(repositories: Sequence[Repository], services: Services, terminal: Terminal) -> list[bool]:
    """Refresh the repositories that the poller did not find unchanged, and return whether each is in order."""
    succeeded = []
    for each in repositories:
        if each.awaits_sync or not services.poller.covers(each):
            succeeded.append(await _report(each.name, partial(services.repository_sync.refresh, each.id), terminal))
        else:
            terminal.say(f"{each.name}: {each.error}" if each.error else synced_notice(each, is_first=False))
            succeeded.append(not each.error or each.gone)
    return succeeded


async def _report(subject: str, work: Callable[[Progress], Awaitable[SyncResult]], terminal: Terminal) -> bool:
    """Run one sync with a progress bar, say how it went, and return whether it succeeded."""
    try:
        with terminal.progress(subject) as progress:
            result = await work(progress)
    except CommitcardError as problem:
        terminal.say(str(problem))
        return False
    for notice in sync_notices(result):
        terminal.say(notice)
    if isinstance(result.github_failure, RateLimited | BadCredentials):
        raise result.github_failure
    if result.github_failure:
        terminal.say(f"Its pull requests and accounts were not read. {result.github_failure}")
    return True


ROUTES: Routes = {
    Status: status,
    Track: track,
    Untrack: untrack,
    ReportSync: report_sync,
    ReportPattern: report_pattern,
    Sync: sync,
}
