"""A channel's schedule of digests."""

from collections.abc import Sequence
from datetime import datetime

from bot.analysis.periods import day_label
from bot.analysis.scopes import Scope
from bot.services.digests.subscribing import Subscribed, Subscription
from bot.writing.prose import joined, prose, strong
from handlers.commands.digests import PreviewDigest, Unsubscribe
from handlers.pages.elements import Button, Controls, Element, Note, Option, Page, Paragraph, paragraph
from handlers.pages.wording import some_of

_MOST_LISTED = 20
_PUBLIC_ONLY = "Not everyone here is a full member, so while that lasts the digest covers public repositories only."


def describe(subscription: Subscription) -> str:
    """`monthly digest of acme/core`."""
    return f"{subscription.cadence} digest of {_scope(subscription.scope)}"


def subscribed_page(subscribed: Subscribed, due_at: datetime) -> Page:
    subscription = subscribed.subscription
    news = f"This channel gets a {describe(subscription)}."
    elements: list[Element] = [
        paragraph(news, f" The next, for {subscription.next_period.label}, comes {_when(due_at)}.")
    ]
    elements += [Note(prose(_PUBLIC_ONLY))] if subscribed.public_only else []
    latest = "last week" if subscription.cadence == "weekly" else "last month"
    preview = Button(f"Preview {latest}", PreviewDigest(f"{subscription.scope.code} {latest}"))
    return Page(news, [*elements, Controls([preview, _leave(subscription)])])


def schedule_page(title: str, schedule: Sequence[tuple[Subscription, datetime]], *, may_change: bool) -> Page:
    elements: list[Element] = [paragraph(title)]
    for subscription, due_at in schedule[:_MOST_LISTED]:
        paused = subscription.paused and f"Paused. {subscription.paused} Subscribe again to resume it."
        text = joined([strong(f"A {describe(subscription)}"), paused or f"next {_when(due_at)}"], " · ")
        typed = f"digest unsubscribe {subscription.scope.code} {subscription.cadence}"
        elements.append(Option(text, _leave(subscription), typed) if may_change else Paragraph(text))
    more = len(schedule) - _MOST_LISTED
    return Page(title, [*elements, Note(prose(f"And {more} more."))] if more > 0 else elements)


def _leave(subscription: Subscription) -> Button:
    return Button("Unsubscribe", Unsubscribe(subscription=subscription.id))


def _scope(scope: Scope) -> str:
    where = some_of(scope.patterns, 5)
    if scope.team:
        return f"team {scope.team} in {where}" if where else f"team {scope.team}"
    return where or "every tracked repository"


def _when(moment: datetime) -> str:
    return f"on {day_label(moment)} at {moment:%H:%M} ({moment.tzinfo})"
