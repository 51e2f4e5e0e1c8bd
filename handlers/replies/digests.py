"""Replies about digests."""

from dataclasses import replace

from bot.analysis.scopes import split_words
from bot.errors import CommitcardError
from bot.services.digests.poster import Poster
from bot.services.digests.subscribing import Subscription
from handlers.commands.digests import ListSubscriptions, PreviewDigest, Subscribe, Unsubscribe
from handlers.pages.credits import credit_elements
from handlers.pages.digest import digest_page, digest_title
from handlers.pages.elements import Button, Controls, Heading, Page
from handlers.pages.paging import paged
from handlers.pages.subscriptions import describe, schedule_page, subscribed_page
from handlers.replies.context import Context
from handlers.replies.tracking import nothing_tracked

_THREAD = "Who did what"


async def preview(command: PreviewDigest, context: Context) -> Page:
    digests = context.services.digests
    reader = await digests.reader(context.audience)
    if not reader.repositories:
        return nothing_tracked(context)
    scope, period = reader.scope_and_period(split_words(command.words), digests.today)
    digest = await digests.compose(scope, period or digests.last_month, context.audience)

    def turn_to(page: int) -> PreviewDigest:
        return PreviewDigest(f"{scope.code} {digest.period.code}", page)

    if digest.is_empty:
        return digest_page(digest)
    if command.page < 1:
        page = digest_page(digest, f"under {_THREAD}")
        return replace(page, elements=[*page.elements, Controls([Button(_THREAD, turn_to(1))])])
    title = f"{digest_title(digest)} · {_THREAD}"
    back = Button("Back to the digest", turn_to(0))
    return Page(title, [Heading(title), *paged(credit_elements(digest.credits), command.page, turn_to, [back])])


async def subscribe(command: Subscribe, context: Context) -> Page:
    channel, poster = _place(context)
    if not await context.services.tracking.repositories(context.audience):
        return nothing_tracked(context)
    subscriptions = context.services.subscriptions
    subscribed = await subscriptions.subscribe(context.viewer, channel, split_words(command.words), poster)
    return subscribed_page(subscribed, subscriptions.due_at(subscribed.subscription))


async def list_subscriptions(_: ListSubscriptions, context: Context) -> Page:
    channel, _poster = _place(context)
    if found := await context.services.subscriptions.of(context.viewer, channel):
        return _schedule("This channel gets:", found, context)
    who = "start one" if context.viewer.member else "a full member can start one"
    return Page.saying(f"This channel gets no digest; {who} with `{context.command_name} digest subscribe`.")


async def unsubscribe(command: Unsubscribe, context: Context) -> Page:
    channel, _ = _place(context)
    subscriptions, chosen = context.services.subscriptions, command.subscription
    if not chosen:
        found = await subscriptions.matching(context.viewer, channel, split_words(command.words))
        if len(found) > 1:
            return _schedule("Which digest should stop?", found, context)
        chosen = found[0].id if found else 0
    if ended := await subscriptions.unsubscribe(context.viewer, channel, chosen):
        return Page.saying(f"This channel no longer gets the {describe(ended)}.")
    return Page.saying(f"This channel has no such digest; `{context.command_name} digest list` shows what it gets.")


def _schedule(title: str, found: list[Subscription], context: Context) -> Page:
    schedule = [(each, context.services.subscriptions.due_at(each)) for each in found]
    return schedule_page(title, schedule, may_change=context.viewer.member)


def _place(context: Context) -> tuple[str, Poster]:
    if context.channel is None or context.poster is None:
        raise CommitcardError("That works only in a Slack channel; `digest preview` works anywhere.")
    return context.channel, context.poster
