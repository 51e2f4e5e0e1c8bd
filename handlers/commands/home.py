"""The command that shows the Home tab, and the one that confirms a link suggested there."""

from contextlib import suppress
from dataclasses import replace

from bot.analysis.directory import PersonGone
from bot.errors import CommitcardError
from bot.writing.prose import mention
from handlers.commands.context import Context, Routes
from handlers.commands.links import load_unlinked, show_unlinked
from handlers.commands.types import ConfirmLink, Home, ShowUnlinked
from handlers.pages.elements import Page, paragraph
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
    unlinked = None
    with suppress(CommitcardError):
        unlinked = await load_unlinked(context) if people else None
    return Overview(repositories, people[0] if people and repositories else None, has_digest, claims, unlinked)


async def confirm_link(command: ConfirmLink, context: Context) -> Page:
    context.viewer.require_admin("link people")
    if (person := (await context.services.profiles.directory(context.audience)).by_id(command.person)) is None:
        raise PersonGone
    await context.services.links.link(context.viewer, person, person.name, command.user)
    context.services.work_is_due.set()
    page = await (show_unlinked(ShowUnlinked(command.page), context) if command.page else home(Home(), context))
    return replace(page, elements=[paragraph(mention(command.user), f" is linked to {person.name}."), *page.elements])


ROUTES: Routes = {Home: home, ConfirmLink: confirm_link}
