"""Replies about a login that has to be fetched from GitHub first."""

from dataclasses import replace

from bot.errors import CommitcardError
from bot.records import LookUp
from bot.services.look_ups import NothingPublic
from handlers.commands.cards import AwaitLookUp, LookUpLogin, Show
from handlers.pages.elements import Page
from handlers.replies import cards
from handlers.replies.context import Context


async def start(command: LookUpLogin, context: Context) -> Page:
    await context.services.look_ups.start(context.viewer, command.login)
    return await follow(AwaitLookUp(command.login, command.period), context)


async def follow(command: AwaitLookUp, context: Context) -> Page:
    """Progress, then a partial card as soon as there is anything on it, then the whole one."""
    look_up = await context.services.look_ups.state(command.login)
    if look_up is None:
        raise CommitcardError("That look-up is no longer known; ask for the login again.")
    person = await context.services.look_ups.person_found(look_up, context.audience)
    show = person and Show(person.id, command.period)
    if show and not look_up.wanted:
        return await cards.show(show, context)
    if show and (look_up.finished_at or (await cards.load(show, context, context.audience)).profile.repository_names):
        page = await cards.show(show, context)
        if look_up.whole and not look_up.finished_at:
            page = page.as_partial(f"after {look_up.repositories_read} of their repositories")
        return replace(page, then=command)
    if look_up.wanted:
        return Page.saying(_progress(look_up), then=command)
    raise nothing_found(look_up)


def nothing_found(look_up: LookUp) -> CommitcardError:
    if look_up.error:
        return CommitcardError(look_up.error)
    if look_up.hidden:
        return CommitcardError(
            f"{look_up.login} keeps their GitHub activity hidden; track a repository to see their work in it."
        )
    if look_up.incomplete:
        return CommitcardError(f"GitHub's answer about {look_up.login} was incomplete; try again in a few minutes.")
    return NothingPublic(look_up.login)


def _progress(look_up: LookUp) -> str:
    if look_up.not_before:
        return f"GitHub's rate limit is used up until {look_up.not_before:%H:%M} UTC. The card will follow here."
    if look_up.repositories_found:
        read = f"{look_up.repositories_read} of {look_up.repositories_found}"
        return f"Looking up {look_up.login} on GitHub: {read} repositories read."
    return f"I have started to fetch {look_up.login} from GitHub. The card will follow here."
