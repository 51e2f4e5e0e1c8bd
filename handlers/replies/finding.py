"""The reply to `WHO [PERIOD]`: a card, a choice, or a look-up."""

from dataclasses import replace

from bot.analysis.periods import code_of
from bot.analysis.who import NoSinglePerson
from handlers.commands.cards import AwaitLookUp, Find, LookUpLogin, Show
from handlers.pages.elements import Page
from handlers.pages.wording import some_of
from handlers.replies import cards, look_ups
from handlers.replies.context import Context
from handlers.replies.identity import spell_out
from handlers.replies.tracking import nothing_tracked


async def find(command: Find, context: Context) -> Page:
    services = context.services
    # Read first: a sync that ends during the search must not turn "not yet" into "nobody".
    repositories = await services.tracking.repositories(context.audience)
    reading = [repository.name for repository in repositories if repository.awaits_first_sync]
    try:
        person, period = await services.profiles.find(await spell_out(command.words, context), context.audience)
    except NoSinglePerson as problem:
        if reading:
            return Page.saying(
                f"Working on it: I am still reading {some_of(reading)}. The card will follow here.", command
            )
        if problem.calls_for_a_look_up and services.look_ups.can_look_up(problem.login):
            return await look_ups.start(LookUpLogin(problem.login, code_of(problem.period)), context)
        if not repositories and not problem.candidates:
            return nothing_tracked(context)
        raise
    code = code_of(period)
    if look_up := await services.look_ups.renew(person, command.words):
        return await look_ups.follow(AwaitLookUp(look_up.login, code), context)
    page = await cards.show(Show(person.id, code), context)
    return replace(page.as_partial(), then=command) if reading else page
