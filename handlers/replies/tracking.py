"""Replies about repositories."""

from bot.records import Watch
from handlers.commands.tracking import ReportSync, ReportWatch, Status, Track, Untrack
from handlers.pages.elements import Page
from handlers.pages.tracking import farewell, readiness, status_page, watch_readiness
from handlers.replies.context import Context


async def status(command: Status, context: Context) -> Page:
    repositories = await context.services.tracking.repositories(context.audience)
    watches = await context.services.tracking.watches(context.audience)
    if not repositories and not watches:
        return nothing_tracked(context)
    return status_page(repositories, watches, context.services.clock(), command.page, with_errors=context.viewer.admin)


async def track(command: Track, context: Context) -> Page:
    tracked = await context.services.tracking.track(context.viewer, command.source)
    if isinstance(tracked, Watch):
        return await report_watch(ReportWatch(tracked.id), context)
    return await report_sync(ReportSync(tracked.id), context)


async def report_watch(command: ReportWatch, context: Context) -> Page:
    context.viewer.require_admin("track repositories")
    tracking = context.services.tracking
    watch = next((each for each in await tracking.watches(context.audience) if each.id == command.watch), None)
    if watch is None:
        return Page.saying("That pattern is no longer tracked.")
    if watch.attempted_at is None:
        return Page.saying(
            f"Tracking {watch.pattern}. I am listing its repositories, and will say here when they are ready.", command
        )
    if watch.error:
        return _still_trying(watch.error, watch.pattern, context)
    repositories = [each for each in await tracking.repositories(context.audience) if watch.matches(each.name)]
    if waiting := sum(each.awaits_first_sync for each in repositories):
        return Page.saying(
            f"Tracking {watch.pattern}: {len(repositories) - waiting} of {len(repositories)} repositories read.",
            command,
        )
    return Page.saying(watch_readiness(watch.pattern, repositories))


async def report_sync(command: ReportSync, context: Context) -> Page:
    context.viewer.require_admin("track repositories")
    tracked = await context.services.tracking.repositories(context.audience)
    repository = next((each for each in tracked if each.id == command.repository), None)
    if repository is None:
        return Page.saying(f"That repository was untracked, or has a newer name; see `{context.command_name} status`.")
    if repository.awaits_sync:
        return Page.saying(
            f"Tracking {repository.name}. I am reading its history, and will say here when it is ready.", command
        )
    if repository.error:
        return _still_trying(repository.error, repository.name, context)
    return Page.saying(readiness(repository))


async def untrack(command: Untrack, context: Context) -> Page:
    name = await context.services.tracking.untrack(context.viewer, command.source)
    return Page.saying(farewell(name))


def nothing_tracked(context: Context) -> Page:
    if not context.viewer.member:
        return Page.saying("No public repository is tracked, so I have nothing to show you yet.")
    who = "start" if context.viewer.admin else "an admin can start"
    return Page.saying(f"No repository is tracked yet; {who} with `{context.command_name} track owner/name`.")


def _still_trying(error: str, name: str, context: Context) -> Page:
    return Page.saying(f"{error} I will keep trying, unless you run `{context.command_name} untrack {name}`.")
