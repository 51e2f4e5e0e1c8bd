"""`sync`, `untrack` and `status`."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from bot.access import OPERATOR
from bot.errors import CommitcardError
from bot.records import Repository
from bot.services.assembly import Services
from bot.services.sync.progress import Progress, Synced
from bot.writing.prose import counted
from handlers.pages.tracking import readiness, status_page
from handlers.terminal.progress import progress_bar
from handlers.terminal.running import Incomplete, say

NOTHING_TRACKED = "No repository is tracked yet; start with `commitcard sync owner/name`, or give it a path."


async def sync(services: Services, sources: Sequence[str], name: str | None, public: bool | None) -> None:
    """One source that fails does not stop the others."""
    if sources:
        track = partial(services.tracking.sync_source, OPERATOR, name=name, public=public)
        outcomes = [await _watched(name or source, partial(track, source)) for source in sources]
    else:
        repositories = await services.tracking.repositories(OPERATOR.audience)
        outcomes = [await _watched(each.name, partial(services.syncer.sync, each.id)) for each in repositories]
        if not repositories:
            say(NOTHING_TRACKED)
    if not all(outcomes):
        raise Incomplete


async def sync_one(services: Services, source: str) -> Repository:
    if synced := await _watched(source, partial(services.tracking.sync_source, OPERATOR, source)):
        return synced.repository
    raise Incomplete


async def untrack(services: Services, source: str) -> None:
    repository = await services.tracking.untrack(OPERATOR, source)
    say(f"{repository.name} is no longer tracked, and its commits are forgotten.")


async def status(services: Services) -> None:
    from handlers.terminal.drawing import draw, make_console

    if repositories := await services.tracking.repositories(OPERATOR.audience):
        draw(status_page(repositories, services.clock(), None, with_errors=True), make_console())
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
    say(readiness(synced.repository) + (f" ({', '.join(changes)})" if changes and not is_first else ""))
    if synced.missing_files:
        say(f"This partial clone lacks {counted(synced.missing_files, 'large file')}, counted as binary.")
    return synced
