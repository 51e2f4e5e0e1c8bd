"""Commands that find a person and show, share or export their card."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bot.access import Audience
from bot.analysis.directory import NoSinglePerson, PersonGone
from bot.analysis.periods import Period
from bot.errors import CommitcardError
from bot.questions.query import ConversationState
from bot.records import Lookup, Person
from bot.reports.profile import Card
from bot.services.lookups.requests import NothingPublic
from bot.services.tracking import RateLimited
from handlers.commands.context import Context, Routes
from handlers.commands.groups import find_group
from handlers.commands.links import referenced_person
from handlers.commands.sharing import NothingShared, channel_audience, post_in_channel, send_document
from handlers.commands.tracking import NothingTracked
from handlers.commands.types import AwaitLookup, Export, FindProfile, LookUpLogin, Share, ShowProfile, View
from handlers.pages.card import card_caveats, card_page
from handlers.pages.elements import Caveat, Page, some_of
from handlers.pages.history import document_page, history_page
from handlers.pages.quality import quality_page
from handlers.pages.review import review_page
from handlers.pages.why import why_page


async def find(command: FindProfile, context: Context) -> Page:
    """Answer `WHO [PERIOD]` with the card of a person or else of a group, a choice of people, or a lookup."""
    services = context.services
    # Read first: a sync that ends during the search must not turn "not yet" into "nobody".
    repositories = await services.tracking.repositories(context.audience)
    syncing = [each.name for each in repositories if each.awaits_first_sync and not context.terminal]
    try:
        person, period = await _resolve(command.words, context)
    except NoSinglePerson as problem:
        if not (problem.exact or command.words.lower().startswith("github:")) and (
            page := await find_group(command, context, is_near_a_name=bool(problem.candidates))
        ):
            return page
        if syncing:
            text = f"Working on it: I am still reading {some_of(syncing)}. The card will follow here."
            return Page.message(text, command, version=f"syncing:{len(syncing)}")
        if problem.needs_lookup and services.lookups.can_look_up(problem.login):
            return await start_lookup(LookUpLogin(problem.login, problem.period, command.view), context)
        if not repositories and not problem.candidates:
            raise NothingTracked(context) from None
        raise
    if lookup := await services.lookups.renew(person, command.words):
        return await _follow(lookup, period, command.view, context)
    page = await show(ShowProfile(person.id, period, command.view), context)
    return replace(page.as_partial(), follow_up=command) if syncing else page


async def _resolve(words: str, context: Context) -> tuple[Person, Period | None]:
    profiles = context.services.profiles
    first, _, rest = words.partition(" ")
    if person := await referenced_person(first, context):
        return person, await profiles.period(rest, person, context.audience) if rest else None
    return await profiles.find(words, context.audience)


async def show(command: ShowProfile, context: Context) -> Page:
    # The terminal's JSON is made from the card's page, and holds everything.
    card = await load_card(
        command.person, command.period, context, brief=context.interactive and command.view is View.CARD
    )
    number = context.page_number(command.page)
    if command.view is View.HISTORY:
        return await asyncio.to_thread(history_page, card.profile, number)
    if command.view is View.REVIEW:
        return await asyncio.to_thread(review_page, card.profile, number, _caveats(card, context))
    if command.view is View.QUALITY:
        return quality_page(card.profile)
    if command.view is View.WHY:
        may_correct = (await context.services.links.identity(context.viewer)).may_change(card.profile.person.id)
        zone = str(context.services.settings.timezone)
        return await asyncio.to_thread(why_page, card.profile, zone, number, command.topic, may_correct=may_correct)
    return await _card_page(card, context, context.audience)


async def export(command: Export, context: Context) -> Page:
    card = await load_card(command.person, command.period, context)
    if command.view is View.REVIEW:
        document = await asyncio.to_thread(review_page, card.profile, None, _caveats(card, context))
    else:
        document = await asyncio.to_thread(document_page, card, context.github, context.services.clock())
    return await send_document(document, context)


def _caveats(card: Card, context: Context) -> list[Caveat]:
    return card_caveats(card, lacks_token=context.github.lacks_token)


async def share(command: Share, context: Context) -> Page:
    """Post the card as the channel's readers may see it."""
    await load_card(command.person, command.period, context, brief=True)
    audience = await channel_audience(context)
    with suppress(PersonGone):
        card = await load_card(command.person, command.period, context, audience, brief=True)
        if card.profile.repository_names:
            page = await _card_page(card, context, audience, shared=True)
            return await post_in_channel(page, ConversationState.under(command.person, command.period), context)
    raise NothingShared("card")


async def load_card(
    person_id: int, period: Period | None, context: Context, audience: Audience | None = None, *, brief: bool = False
) -> Card:
    """Load a card with the model's stored text, for the viewer unless another audience is given."""
    services, audience = context.services, audience or context.audience
    to_themself = await is_their_own(person_id, context)
    card = await services.profiles.card(person_id, period, audience, to_themself=to_themself, brief=brief)
    return await services.llm_text.apply(card, audience)


async def is_their_own(person_id: int, context: Context) -> bool:
    """Whether the viewer is this person. It is checked only where that decides whether quality is shown."""
    if context.services.settings.quality != "person":
        return False
    return (await context.services.links.identity(context.viewer)).owns(person_id)


async def _card_page(card: Card, context: Context, audience: Audience, *, shared: bool = False) -> Page:
    whole = card
    if card.profile.period and context.interactive:
        whole = await context.services.profiles.card(card.profile.person.id, None, audience, brief=True)
    return card_page(card, whole, context.github, context.services.clock(), shared=shared)


async def start_lookup(command: LookUpLogin, context: Context) -> Page:
    lookup = await context.services.lookups.start(context.viewer, command.login)
    return await _follow(lookup, command.period, command.view, context)


async def _follow(lookup: Lookup, period: Period | None, view: View, context: Context) -> Page:
    await context.run_if_no_worker(lookup.login, partial(context.services.lookup_runner.fetch, lookup.id))
    return await report_lookup(AwaitLookup(lookup.login, period, view), context)


async def report_lookup(command: AwaitLookup, context: Context) -> Page:
    """Show a lookup's progress, then a partial card as soon as there is anything on it, then the whole one."""
    lookup = await context.services.lookups.state(command.login)
    if lookup is None:
        raise CommitcardError("That look-up is no longer known; ask for the login again.")
    is_first_read = lookup.full and not lookup.finished_at
    if context.terminal and lookup.not_before and is_first_read:
        raise RateLimited(lookup.not_before)
    is_under_way = lookup.pending and not context.terminal
    if person := await context.services.lookups.person_found(lookup, context.audience):
        page = await show(ShowProfile(person.id, command.period, command.view), context)
        if not is_under_way:
            return page
        if lookup.finished_at or (lookup.repositories_read and await _has_work(person, command.period, context)):
            done = lookup.repositories_read
            page = page.as_partial(f"after {done} of their repositories", done) if is_first_read else page
            return replace(page, follow_up=command)
    if is_under_way:
        version = f"{lookup.not_before}:{lookup.repositories_read}:{lookup.repositories_found}"
        return Page.message(_lookup_progress(lookup), command, version)
    raise _nothing_found(lookup)


async def _has_work(person: Person, period: Period | None, context: Context) -> bool:
    return bool((await load_card(person.id, period, context, brief=True)).profile.repository_names)


def _nothing_found(lookup: Lookup) -> CommitcardError:
    if lookup.error:
        return CommitcardError(lookup.error)
    if lookup.hidden:
        return CommitcardError(
            f"{lookup.login} keeps their GitHub activity hidden; track a repository to see their work in it."
        )
    if lookup.incomplete:
        return CommitcardError(f"GitHub's answer about {lookup.login} was incomplete; try again in a few minutes.")
    return NothingPublic(lookup.login)


def _lookup_progress(lookup: Lookup) -> str:
    if lookup.not_before:
        return f"GitHub's rate limit is used up until {lookup.not_before:%H:%M} UTC. The card will follow here."
    if lookup.repositories_found:
        read = f"{lookup.repositories_read} of {lookup.repositories_found}"
        return f"Looking up {lookup.login} on GitHub: {read} repositories read."
    return f"I have started to fetch {lookup.login} from GitHub. The card will follow here."


ROUTES: Routes = {
    FindProfile: find,
    ShowProfile: show,
    Export: export,
    Share: share,
    LookUpLogin: start_lookup,
    AwaitLookup: report_lookup,
}
