"""Commands that start, list and stop a channel's digests."""

from bot.services.digests.subscriptions import Subscription
from handlers.commands.context import Context, Routes
from handlers.commands.tracking import NothingTracked
from handlers.commands.typed import scope_words
from handlers.commands.types import ListSubscriptions, Subscribe, Unsubscribe
from handlers.pages.elements import Page
from handlers.pages.subscriptions import describe_subscription, schedule_page, subscribed_page


async def subscribe(command: Subscribe, context: Context) -> Page:
    channel, poster = context.require_channel()
    if not await context.services.tracking.repositories(context.audience):
        raise NothingTracked(context)
    subscriptions = context.services.subscriptions
    subscribed = await subscriptions.subscribe(context.viewer, channel, scope_words(command.words), poster)
    return subscribed_page(subscribed, subscriptions.due_at(subscribed.subscription))


async def list_subscriptions(command: ListSubscriptions, context: Context) -> Page:
    subscriptions, viewer = context.services.subscriptions, context.viewer
    if command.everywhere:
        viewer.require_admin("list every channel's digests")
        found = await subscriptions.everywhere(viewer)
    else:
        found = await subscriptions.of(viewer, context.require_channel()[0])
    if found:
        return _schedule(
            "These digests are set up:" if command.everywhere else "This channel gets:", found, context, command
        )
    nothing = "No channel gets a digest" if command.everywhere else "This channel gets no digest"
    who = "start one" if viewer.member else "a full member can start one"
    return Page.message(f"{nothing}; {who} with `{context.command_name} digest subscribe`.")


async def unsubscribe(command: Unsubscribe, context: Context) -> Page:
    subscriptions, chosen = context.services.subscriptions, command.subscription
    if not chosen:
        found = await subscriptions.matching(context.viewer, context.require_channel()[0], scope_words(command.words))
        if len(found) > 1:
            return _schedule("Which digest should stop?", found, context, ListSubscriptions())
        chosen = found[0].id if found else 0
    if ended := await subscriptions.unsubscribe(context.viewer, chosen, context.poster):
        where = "This channel" if ended.channel == context.channel else "Its channel"
        return Page.message(f"{where} no longer gets the {describe_subscription(ended)}.")
    return Page.message(f"This channel has no such digest; `{context.command_name} digest list` shows what it gets.")


def _schedule(title: str, found: list[Subscription], context: Context, listing: ListSubscriptions) -> Page:
    return schedule_page(title, found, context.services.subscriptions.due_at, context.viewer, listing)


ROUTES: Routes = {Subscribe: subscribe, ListSubscriptions: list_subscriptions, Unsubscribe: unsubscribe}
