"""Replies about a person who is known already."""

import asyncio
from contextlib import suppress

from bot.access import Audience
from bot.analysis.period_words import period_from
from bot.errors import CommitcardError
from bot.reports.card import Card
from bot.services.profiles import PersonGone
from handlers.commands.cards import Export, Share, Show, View
from handlers.pages.card import card_page
from handlers.pages.document import document_page
from handlers.pages.elements import Page
from handlers.pages.history import history_page
from handlers.pages.why import why_page
from handlers.replies.context import Context


async def show(command: Show, context: Context) -> Page:
    card = await load(command, context, context.audience)
    if command.view is View.HISTORY:
        return await asyncio.to_thread(history_page, card.profile, command.page)
    if command.view is View.WHY:
        may_correct = (await context.services.linking.standing(context.viewer)).may_change(card.profile.person.id)
        zone = str(context.services.settings.timezone)
        return await asyncio.to_thread(
            why_page, card.profile, zone, command.page, command.topic, may_correct=may_correct
        )
    return await _card_page(card, context, context.audience)


async def export(command: Export, context: Context) -> Page:
    card = await load(command, context, context.audience)
    return await asyncio.to_thread(document_page, card, context.github, context.services.clock())


async def share(command: Share, context: Context, readers: Audience) -> Page:
    """The card as the channel's readers may see it, and never more than the sharer may."""
    audience = readers if context.viewer.member else context.audience
    await load(command, context, context.audience)
    with suppress(PersonGone):
        card = await load(command, context, audience)
        if card.profile.repository_names:
            return await _card_page(card, context, audience, shared=True)
    raise CommitcardError(
        "Nothing was shared: this card rests on private repositories, and I cannot tell that only full members "
        "read this conversation; share it in a members-only channel that I am in."
    )


async def load(command: Show | Share | Export, context: Context, audience: Audience) -> Card:
    profiles = context.services.profiles
    period = period_from(command.period, profiles.today)
    to_themself = await is_their_own(command.person, context)
    card = await profiles.card(command.person, period, audience, to_themself=to_themself)
    return await context.services.rewrites.over(card, audience)


async def is_their_own(person_id: int, context: Context) -> bool:
    """Asked only where it decides whether quality is shown."""
    if context.services.settings.quality != "person":
        return False
    return (await context.services.linking.standing(context.viewer)).owns(person_id)


async def _card_page(card: Card, context: Context, audience: Audience, *, shared: bool = False) -> Page:
    whole = (
        await context.services.profiles.card(card.profile.person.id, None, audience) if card.profile.period else card
    )
    return card_page(card, whole, context.github, context.services.clock(), shared=shared)
