"""`sync`, `untrack` and `status`."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from bot.access import OPERATOR
from bot.errors import CommitcardError
from bot.records import Repository
from bot.services.assembly import Services
from bot.services.sync.limits import cut_notice
from bot.services.sync.progress import Progress, Synced
from bot.sources.git.head_start import HeadStart
from bot.sources.github.errors import BadCredentials, RateLimited
from bot.writing.prose import counted
from handlers.pages.tracking import farewell, readiness, status_page, watch_readiness
from handlers.terminal.progress import progress_bar
from handlers.terminal.running import Incomplete, say

NOTHING_TRACKED = "No repository is tracked yet; start with `commitcard sync owner/name`, or give it a path."


async def sync(
    services: Services, sources: Sequence[str], name: str | None, public: bool | None, head_start: HeadStart
) -> None:
    """One source that fails does not stop the others, unless by a rate limit."""
    services.syncer.head_start = head_start
    tracking, succeeded = services.tracking, []
    for source in sources:
        if name is None and public is None and tracking.is_pattern(source):
            repositories = await tracking.list_pattern(OPERATOR, source)
            succeeded += await _refresh(services, repositories)
            say(watch_readiness(source, repositories))
        else:
            track = partial(tracking.sync_source, OPERATOR, source, name=name, public=public)
            succeeded.append(bool(await _watched(name or source, track)))
    if not all(succeeded if sources else await _refresh_everything(services)):
        raise Incomplete


async def _refresh_everything(services: Services) -> list[bool]:
    surveyed = await _watched_survey(services)
    repositories = await services.tracking.repositories(OPERATOR.audience)
    if not repositories and surveyed:
        say(NOTHING_TRACKED)
    return [surveyed, *await _refresh(services, repositories)]


async def _watched_survey(services: Services) -> bool:
    try:
        await services.survey.run()
    except RateLimited:
        raise
    except CommitcardError as problem:
        say(str(problem))
        return False
    return True


async def _refresh(services: Services, repositories: Sequence[Repository]) -> list[bool]:
    """The survey has already vouched for those that did not move."""
    succeeded = []
    for each in repositories:
        if each.awaits_sync or not services.survey.covers(each):
            succeeded.append(bool(await _watched(each.name, partial(services.refresher.refresh, each.id))))
        else:
            say(f"{each.name}: {each.error}" if each.error else readiness(each, is_first=False))
            succeeded.append(not each.error or each.gone)
    return succeeded


async def sync_one(services: Services, source: str) -> Repository:
    if synced := await _watched(source, partial(services.tracking.sync_source, OPERATOR, source)):
        return synced.repository
    raise Incomplete


async def untrack(services: Services, source: str) -> None:
    say(farewell(await services.tracking.untrack(OPERATOR, source)))


async def status(services: Services) -> None:
    from handlers.terminal.drawing import draw, make_console

    repositories = await services.tracking.repositories(OPERATOR.audience)
    if (watches := await services.tracking.watches(OPERATOR.audience)) or repositories:
        draw(status_page(repositories, watches, services.clock(), None, with_errors=True), make_console())
    else:
        say(NOTHING_TRACKED)


async def _watched(subject: str, work: Callable[[Progress], Awaitable[Synced]]) -> Synced | None:
    try:
        with progress_bar(subject) as progress:
            synced = await work(progress)
    except CommitcardError as problem:
        say(str(problem))
        return None
    changes = [f"{count:,} {what}" for count, what in ((synced.added, "new"), (synced.removed, "gone")) if count]
    is_first = synced.added == synced.repository.commits and not synced.removed
    say(
        readiness(synced.repository, is_first=is_first)
        + (f" ({', '.join(changes)})" if changes and not is_first else "")
    )
    if synced.missing_files:
        say(f"This partial clone lacks {counted(synced.missing_files, 'large file')}, counted as binary.")
    if synced.oversized:
        say(cut_notice(synced.oversized))
    if isinstance(synced.github_failure, RateLimited | BadCredentials):
        raise synced.github_failure
    if synced.github_failure:
        say(f"Its pull requests and accounts were not read. {synced.github_failure}")
    return synced
