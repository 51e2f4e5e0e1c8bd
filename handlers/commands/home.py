"""The command that shows the Home tab."""

from contextlib import suppress

from bot.analysis.directory import PersonGone
from handlers.commands.context import Context, Routes
from handlers.commands.types import Home
from handlers.pages.elements import Page
from handlers.pages.home import Overview, home_page


async def home(_: Home, context: Context) -> Page:
    services, viewer = context.services, context.viewer
    identity = await services.links.identity(viewer)
    profile = None
    if identity.me:
        with suppress(PersonGone):
            profile = (await services.profiles.card(identity.me.id, None, context.audience)).profile
    everyones = await services.subscriptions.everywhere(viewer)
    overview = await _overview(context, has_digest=bool(everyones)) if viewer.admin else None
    own = [each for each in everyones if each.owner == viewer.id]
    return home_page(identity, profile, own, overview, services.clock(), context.command_name)


async def _overview(context: Context, *, has_digest: bool) -> Overview:
    services = context.services
    people = (await services.profiles.directory(context.audience)).people
    repositories = await services.tracking.repositories(context.audience)
    claims = await services.privacy.open_claims(context.viewer)
    return Overview(repositories, people[0] if people and repositories else None, has_digest, claims)


ROUTES: Routes = {Home: home}
