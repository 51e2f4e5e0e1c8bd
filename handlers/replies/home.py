"""Gathers what the Home tab shows."""

from contextlib import suppress

from bot.services.profiles import PersonGone
from handlers.commands.home import Home
from handlers.pages.elements import Page
from handlers.pages.home import Overview, home_page
from handlers.replies.context import Context


async def home(_: Home, context: Context) -> Page:
    services, viewer = context.services, context.viewer
    standing = await services.linking.standing(viewer)
    profile = None
    if standing.me:
        with suppress(PersonGone):
            profile = (await services.profiles.card(standing.me.id, None, context.audience)).profile
    everyones = await services.subscriptions.everywhere(viewer)
    overview = await _overview(context, has_digest=bool(everyones)) if viewer.admin else None
    own = [each for each in everyones if each.owner == viewer.id]
    return home_page(standing, profile, own, overview, services.clock(), context.command_name)


async def _overview(context: Context, *, has_digest: bool) -> Overview:
    services = context.services
    people = (await services.profiles.directory(context.audience)).people
    repositories = await services.tracking.repositories(context.audience)
    claims = await services.correcting.open_claims(context.viewer)
    return Overview(repositories, people[0] if people and repositories else None, has_digest, claims)
