"""Lay out a digest, its thread, and a channel's subscriptions."""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import dropwhile

from bot.analysis.periods import MONTH_NAMES, Period, day_label, month_label
from bot.analysis.schedules import Cadence, preceding
from bot.analysis.scopes import Scope
from bot.reports.digest import Credit, Digest, Totals
from bot.services.digests.subscriptions import Subscribed, Subscription
from bot.writing.digest import Section
from bot.writing.nouns import COMMITS, CONTRIBUTORS, FEATURES, FIXES, LINES_CHANGED
from bot.writing.prose import Prose, Span, in_brackets, joined, listed, plain, prose, sentence, spelt, strong
from handlers.commands.types import PreviewDigest, Unsubscribe
from handlers.pages.elements import (
    Bullets,
    Button,
    Caveat,
    Chart,
    Controls,
    Element,
    Figure,
    Figures,
    Heading,
    Listed,
    Note,
    Option,
    Page,
    Paragraph,
    Subheading,
    features_and_fixes,
    paragraph,
    series_by_kind,
    some_of,
)

IN_THE_THREAD = "in the thread"

# In characters of JSON. A longer list is a wall of text, and crowds the news out of one message.
_ROOM_FOR_NAMES = 1200
_MAX_LINKED_NEWCOMERS = 5
_MAX_NAMED_IN_A_SENTENCE = 15
_MIN_BARS = 2
_MAX_STALE_NAMED = 8
_TOTALS = (COMMITS, CONTRIBUTORS, FEATURES, FIXES, LINES_CHANGED)

_MAX_CITED = 2

_MAX_LISTED = 20
_PUBLIC_ONLY = "Not everyone here is a full member, so while that lasts the digest covers public repositories only."


def digest_page(digest: Digest, elsewhere: str = IN_THE_THREAD) -> Page:
    """Lay out a digest. `elsewhere` says where each person's summary is."""
    title = digest_title(digest)
    elements: list[Element | None] = [Heading(title), Paragraph(digest.headline)]
    if not digest.is_empty:
        elements += [
            _figures(digest),
            *(element for section in digest.sections for element in _section(section)),
            _chart(digest),
            *_welcome(digest, elsewhere),
            *_thanks(digest, elsewhere),
            _small_print(digest, elsewhere),
        ]
    return Page(f"{title}: {plain(digest.headline)}", list(filter(None, [*elements, staleness(digest)])), report=digest)


def digest_title(digest: Digest) -> str:
    only = digest.repositories[0].rpartition("/")[2] if len(digest.repositories) == 1 else None
    subject = f"Team {digest.team}" if digest.team else only
    return (
        f"{f'{subject} digest' if subject else 'Digest'} · {digest.period.label}{'' if digest.is_over else ' so far'}"
    )


def staleness(digest: Digest) -> Caveat | None:
    names = [
        f"{each.name} ({f'last fetched {day_label(each.fetched_at)}' if each.fetched_at else 'never fetched'})"
        for each in digest.stale
    ]
    return Caveat(prose("May be stale: ", some_of(names, _MAX_STALE_NAMED), ".")) if names else None


def _figures(digest: Digest) -> Figures:
    earlier: Sequence[int | None] = _counts(digest.before) if digest.before else [None] * len(_TOTALS)
    return Figures(
        [
            Figure(f"{now:,}", noun.form(now) + _change(now, before))
            for noun, now, before in zip(_TOTALS, _counts(digest.totals), earlier, strict=True)
            if now or before
        ]
    )


def _counts(totals: Totals) -> tuple[int, ...]:
    tally = totals.tally
    return tally.commits, totals.contributors, tally.features, tally.bugs, tally.lines


def _change(now: int, before: int | None) -> str:
    if before is None:
        return ""
    return ", as before" if now == before else f", {'up' if now > before else 'down'} from {before:,}"


def _section(section: Section) -> Iterator[Element]:
    is_whole = section.told == section.commits
    if len(section.lines) == 1 and is_whole:
        yield paragraph(strong(f"{section.label}."), " ", section.lines[0])
    else:
        yield paragraph(strong(section.label), "" if is_whole else f" · {section.told} of {section.commits:,} changes")
        yield Bullets(section.lines)


def _chart(digest: Digest) -> Chart | None:
    """Chart the trend from the first period with any work."""
    trend = list(digest.trend.items())
    trend = list(dropwhile(lambda bar: not bar[1], trend))
    if len(trend) < _MIN_BARS:
        return None
    period = digest.period
    days = (period.end - period.start).days + 1
    unit = "a month" if period.is_month else {1: "a day", 7: "a week"}.get(days, "in periods of this length")
    bars = [_bar(each) for each, _ in trend]
    return Chart(f"Commits {unit}", bars, series_by_kind([kinds for _, kinds in trend]))


def _bar(period: Period) -> str:
    if period.is_month:
        return month_label(period.start, short=True)
    if period.whole_months:
        return period.label
    is_short = (period.end - period.start).days < 31
    return f"{period.start.day} {MONTH_NAMES[period.start.month - 1][:3]}" if is_short else day_label(period.start)


def _welcome(digest: Digest, elsewhere: str) -> Iterator[Element]:
    names = [credit.name for credit in digest.newcomers]
    if len(names) > _MAX_LINKED_NEWCOMERS:
        where = ":" if _fit(names) else f", each marked {elsewhere}."
        yield paragraph(strong("Welcome"), f" to {spelt(len(names), 'first-time contributor')}{where}")
        yield from _roll(names)
    elif names:
        linked = [prose(credit.name, " (", credit.first_commit or "", ")") for credit in digest.newcomers]
        who = "our first-time contributors" if len(names) > 1 else "a first-time contributor"
        yield paragraph(strong("Welcome"), f" to {who}, ", listed(linked), ".")


def _thanks(digest: Digest, elsewhere: str) -> Iterator[Element]:
    names, contributors = digest.thanked, digest.totals.contributors
    if not names:
        return
    if len(names) <= _MAX_NAMED_IN_A_SENTENCE and _fit(names):
        yield paragraph(strong("Thank you"), " to ", listed(names), ".")
        return
    helpers = len(names) - contributors
    others = f", and to {spelt(helpers, 'more', 'more')} who {_helped_by(digest)}" if helpers else ""
    where = ":" if _fit(names) else f". Everyone is named {elsewhere}, from A to Z."
    yield paragraph(strong("Thank you"), f" to {spelt(contributors, 'contributor')}{others}{where}")
    yield from _roll(names)


def _roll(names: Sequence[str]) -> Iterator[Note]:
    """List names in small print. Each is a span of its own, since a long span is cut short."""
    if _fit(names):
        yield Note((*(Span(f"{name}, ") for name in names[:-1]), Span(names[-1])))


def _helped_by(digest: Digest) -> str:
    helpers = [credit for credit in digest.credits if not credit.tally.commits]
    ways = {
        "co-authored": any(each.co_authored for each in helpers),
        "reviewed": any(each.reviewed for each in helpers),
    }
    return " or ".join(way for way, happened in ways.items() if happened)


def _fit(names: Sequence[str]) -> bool:
    return len(json.dumps(", ".join(names))) <= _ROOM_FOR_NAMES


def _small_print(digest: Digest, elsewhere: str) -> Note:
    parts = [
        f"Compared with {preceding(digest.period).label}" if digest.before else "",
        some_of(digest.repositories, 5) if len(digest.repositories) > 2 else "",
        f"Each person's summary is {elsewhere}" if digest.credits else "Nobody is named as an author",
    ]
    return Note(joined(parts, " · "))


def credits_page(people: Sequence[Credit]) -> Page:
    names = dict.fromkeys((people[0].name, people[-1].name))
    return Page(f"Who did what: {' to '.join(names)}", list(credit_elements(people)))


def credit_elements(people: Sequence[Credit]) -> Iterator[Listed]:
    for credit in people:
        if credit.tally.commits:
            yield Subheading(_credit_heading(credit))
            yield Bullets(list(filter(None, [*credit.summary, _help(credit)])))
    if helpers := [credit for credit in people if not credit.tally.commits]:
        yield Subheading(prose("Thank you also to"))
        yield Bullets([joined([strong(credit.name), _help(credit)], " · ") for credit in helpers])


def _credit_heading(credit: Credit) -> Prose:
    tally = credit.tally
    kinds = features_and_fixes(tally) if tally.commits > 1 else ""
    welcome = "first contribution" if credit.first_commit else ""
    return joined([credit.name, COMMITS.amount(tally.commits), kinds, welcome], " · ")


def _help(credit: Credit) -> Prose:
    ways = (("co-authored", "commit", credit.co_authored), ("reviewed", "pull request", credit.reviewed))
    deeds = [prose(f"{verb} {spelt(len(links), noun)}", _cited(links)) for verb, noun, links in ways if links]
    return sentence(listed(deeds)) if deeds else ()


def _cited(links: Sequence[Span]) -> Prose:
    return in_brackets(links[:_MAX_CITED], of=len(links))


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
    # In words, so that the button means the latest period whenever it is pressed.
    latest = "last week" if subscription.cadence is Cadence.WEEKLY else "last month"
    preview = Button(f"Preview {latest}", PreviewDigest(f"{subscription.scope.code} {latest}"))
    return Page(news, [*elements, Controls([preview, _unsubscribe_button(subscription)])])


def schedule_page(title: str, schedule: Sequence[tuple[Subscription, datetime]], *, may_change: bool) -> Page:
    elements: list[Element] = [paragraph(title)]
    for subscription, due_at in schedule[:_MAX_LISTED]:
        paused = subscription.paused and f"Paused. {subscription.paused} Subscribe again to resume it."
        text = joined([strong(f"A {describe_subscription(subscription)}"), paused or f"next {_when(due_at)}"], " · ")
        typed = f"digest unsubscribe {subscription.scope.code} {subscription.cadence}"
        elements.append(Option(text, _unsubscribe_button(subscription), typed) if may_change else Paragraph(text))
    more = len(schedule) - _MAX_LISTED
    return Page(title, [*elements, Note(prose(f"And {more} more."))] if more > 0 else elements)


def _unsubscribe_button(subscription: Subscription) -> Button:
    return Button("Unsubscribe", Unsubscribe(subscription=subscription.id))


def _describe_scope(scope: Scope) -> str:
    where = some_of(scope.patterns, 5)
    if scope.team:
        return f"team {scope.team} in {where}" if where else f"team {scope.team}"
    return where or "every tracked repository"


def _when(moment: datetime) -> str:
    return f"on {day_label(moment)} at {moment:%H:%M} ({moment.tzinfo})"
