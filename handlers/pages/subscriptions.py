"""Lay out subscriptions to digests."""

from collections.abc import Callable, Sequence
from datetime import datetime

from bot.access import Viewer
from bot.analysis.periods import day_label
from bot.analysis.scopes import Scope
from bot.services.digests.subscriptions import Subscribed, Subscription
from bot.writing.prose import joined, mention, prose, strong
from handlers.commands.types import ListSubscriptions, PostNow, PreviewDigest, Unsubscribe
from handlers.pages.elements import Button, Controls, Element, Note, Option, Page, Paragraph, paragraph, some_of

_ON_A_PAGE = 10
_PUBLIC_ONLY = "Not everyone here is a full member, so while that lasts the digest covers public repositories only."


def describe_subscription(subscription: Subscription) -> str:
    """Describe a subscription: `monthly digest of acme/core`."""
    return f"{subscription.cadence} digest of {_describe_scope(subscription.scope)}"


def subscribed_page(subscribed: Subscribed, due_at: datetime) -> Page:
    subscription = subscribed.subscription
    news = f"This channel gets a {describe_subscription(subscription)}."
    elements: list[Element] = [
        paragraph(news, f" The next, for {subscription.next_period.label}, comes {_when(due_at)}.")
    ]
    elements += [Note(prose(_PUBLIC_ONLY))] if subscribed.public_only else []
    # In words, so that the buttons mean the latest period whenever they are pressed.
    latest = f"last {subscription.cadence.unit}"
    words = f"{subscription.scope.code} {latest}"
    buttons = [Button(f"Preview {latest}", PreviewDigest(words)), Button(f"Post {latest} now", PostNow(words))]
    return Page(news, [*elements, Controls([*buttons, _unsubscribe_button(subscription)])])


def schedule_page(
    title: str,
    subscriptions: Sequence[Subscription],
    due_at: Callable[[Subscription], datetime],
    viewer: Viewer,
    listing: ListSubscriptions,
) -> Page:
    """List subscriptions, with a button to stop each that the viewer may stop."""
    start = max(listing.page - 1, 0) * _ON_A_PAGE
    elements: list[Element] = [paragraph(title)]
    for each in subscriptions[start : start + _ON_A_PAGE]:
        state = f"Paused. {each.paused} Subscribe again to resume it." if each.paused else f"next {_when(due_at(each))}"
        text = joined([strong(f"A {describe_subscription(each)}"), state], " · ")
        typed = f"digest unsubscribe {each.scope.code} {each.cadence}"
        elements.append(
            Option(text, _unsubscribe_button(each), typed) if each.may_be_changed_by(viewer) else Paragraph(text)
        )
        if viewer.member:
            where = prose("In ", mention(each.channel), ", set up by ") if listing.everywhere else prose("Set up by ")
            elements.append(paragraph(where, mention(each.owner)))
    if len(subscriptions) > start + _ON_A_PAGE:
        elements.append(Controls([Button("Next", ListSubscriptions(listing.everywhere, listing.page + 1))]))
    return Page(title, elements)


def _unsubscribe_button(subscription: Subscription) -> Button:
    return Button("Unsubscribe", Unsubscribe(subscription=subscription.id))


def _describe_scope(scope: Scope) -> str:
    where = some_of(scope.patterns, 5)
    if scope.team:
        return f"team {scope.team} in {where}" if where else f"team {scope.team}"
    return where or "every tracked repository"


def _when(moment: datetime) -> str:
    return f"on {day_label(moment)} at {moment:%H:%M} ({moment.tzinfo})"
