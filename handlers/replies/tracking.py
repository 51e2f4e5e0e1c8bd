"""Replies about repositories."""

from handlers.commands import ReportSync, Status, Track, Untrack
from handlers.pages.elements import Page
from handlers.pages.tracking import readiness, status_page
from handlers.replies.context import Context


async def status(command: Status, context: Context) -> Page:
    repositories = await context.services.tracking.repositories(context.audience)
    if not repositories:
        return nothing_tracked(context)
    return status_page(repositories, context.services.clock(), command.page, with_errors=context.viewer.admin)


async def track(command: Track, context: Context) -> Page:
    repository = await context.services.tracking.track(context.viewer, command.source)
    return await report_sync(ReportSync(repository.id), context)


async def report_sync(command: ReportSync, context: Context) -> Page:
    context.viewer.require_admin("track repositories")
    tracked = await context.services.tracking.repositories(context.audience)
    repository = next((each for each in tracked if each.id == command.repository), None)
    if repository is None:
        return Page.saying("That repository is no longer tracked.")
    if repository.awaits_sync:
        return Page.saying(
            f"Tracking {repository.name}. I am reading its history, and will say here when it is ready.", command
        )
    if repository.error:
        untracking = f"`{context.command_name} untrack {repository.name}`"
        return Page.saying(f"{repository.error} I will keep trying, unless you run {untracking}.")
    return Page.saying(readiness(repository))


async def untrack(command: Untrack, context: Context) -> Page:
    repository = await context.services.tracking.untrack(context.viewer, command.source)
    return Page.saying(f"{repository.name} is no longer tracked, and its commits are forgotten.")


def nothing_tracked(context: Context) -> Page:
    if not context.viewer.member:
        return Page.saying("No public repository is tracked, so I have nothing to show you yet.")
    who = "start" if context.viewer.admin else "an admin can start"
    return Page.saying(f"No repository is tracked yet; {who} with `{context.command_name} track owner/name`.")
