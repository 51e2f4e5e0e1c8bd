"""Lay out a digest, its thread, and a channel's subscriptions."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from itertools import dropwhile

from bot.analysis.periods import MONTH_NAMES, Period, day_label, month_label
from bot.analysis.schedules import Cadence, preceding
from bot.analysis.scopes import Scope
from bot.questions.query import ConversationState
from bot.reports.digest import Credit, Digest, Totals
from bot.services.digests.subscriptions import Subscribed, Subscription
from bot.writing.highlights import LineStyle, Section
from bot.writing.nouns import COMMITS, CONTRIBUTORS, FEATURES, FIXES, LINES_CHANGED, Noun
from bot.writing.prose import Prose, Span, in_brackets, joined, listed, plain, prose, sentence, spelt, strong
from handlers.commands.types import AskAbout, PreviewDigest, Unsubscribe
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
from handlers.pages.work import as_text, section_elements

IN_THE_THREAD = "in the thread"

# Names get a character for each four of news, which keeps them and the chart under a quarter of the message.
_NEWS_PER_NAME = 4
_MIN_ROOM_FOR_NAMES = 240
_MAX_DETAILED = 6
_MAX_RELEASES = 5
_MAX_BUTTON_VALUE = 2000  # Slack's limit
_MAX_LINKED_NEWCOMERS = 5
_MIN_BARS = 2
_MAX_STALE_NAMED = 8

_MAX_CITED = 2

_MAX_LISTED = 20
_PUBLIC_ONLY = "Not everyone here is a full member, so while that lasts the digest covers public repositories only."


def digest_page(digest: Digest, elsewhere: str = IN_THE_THREAD, buttons: Sequence[Button] = ()) -> Page:
    """Lay out a digest as a message. `elsewhere` says where each person's summary is."""
    title = digest_title(digest)
    elements: list[Element | None] = [Heading(title), _releases(digest)]
    if digest.is_empty:
        elements.append(Paragraph(digest.headline))
    else:
        news = [
            element for section in digest.sections for element in section_elements(section, _style(digest, section))
        ]
        room = max(len(as_text(news)) // _NEWS_PER_NAME, _MIN_ROOM_FOR_NAMES)
        welcome = list(_welcome(digest, elsewhere, room))
        elements += [
            *news,
            _figures(digest),
            _chart(digest),
            *welcome,
            *_thanks(digest, elsewhere, room - len(as_text(welcome))),
            _small_print(digest, elsewhere),
        ]
    elements += [staleness(digest), Controls(buttons) if buttons else None]
    return Page(f"{title}: {plain(digest.headline)}", list(filter(None, elements)), report=digest)


def digest_document(digest: Digest) -> Page:
    """Lay out a digest for a newsletter: with headings and every name, and nothing that points to Slack."""
    title = digest_title(digest)
    elements: list[Element | None] = [Heading(title), Paragraph(digest.headline), _releases(digest)]
    for section in digest.sections:
        more = [prose(f"And {section.more:,} more")] if section.more else []
        style = _style(digest, section)._replace(detail=True, links=LineStyle().links)
        elements += [Subheading(prose(section.label)), Bullets([*style.lines(section.highlights), *more])]
    if digest.credits:
        elements += [Subheading(prose("Contributors")), *_welcome(digest, "", None), *_thanks(digest, "", None)]
    return Page(title, list(filter(None, [*elements, staleness(digest)])), report=digest)


def conversation_under(digest: Digest) -> ConversationState:
    return ConversationState.under(None, digest.period, digest.scope_ids, digest.team or "")


def ask_button(digest: Digest) -> list[Button]:
    """Offer a question about the digest, unless its scope is too long for a button to hold."""
    button = Button("Ask", AskAbout(conversation_under(digest)))
    return [button] if len(button.value) <= _MAX_BUTTON_VALUE else []


def _style(digest: Digest, section: Section) -> LineStyle:
    """Quote bodies only in a short digest. A line has one link, however many changes it stands for."""
    return LineStyle(
        repository=len(digest.repositories) > 1,
        people=True,
        detail=len(digest.highlights) <= _MAX_DETAILED,
        strong=section.is_news,
        links=1,
    )


def _releases(digest: Digest) -> Paragraph | None:
    several = len({*digest.repositories, *(each.repository for each in digest.releases)}) > 1
    named = [
        prose(f"{each.repository} " if several else "", Span(each.name, each.url), f" on {_short_day(each.day)}")
        for each in digest.releases[:_MAX_RELEASES]
    ]
    more = [prose(f"{len(digest.releases) - len(named):,} earlier")] if len(digest.releases) > len(named) else []
    return paragraph(strong("Released"), " ", listed([*named, *more]), ".") if named else None


def _short_day(day: date) -> str:
    return f"{day.day} {MONTH_NAMES[day.month - 1][:3]}"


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
    """Give the totals, with the last period's beside them. Lines are not compared: fewer is no worse."""
    earlier = _counts(digest.before) if digest.before else {}
    figures = [
        Figure(f"{count:,}", noun.form(count) + (f" (was {earlier[noun]:,})" if earlier else ""))
        for noun, count in _counts(digest.totals).items()
        if count or earlier.get(noun)
    ]
    lines = digest.totals.tally.lines
    return Figures([*figures, Figure(f"{lines:,}", LINES_CHANGED.form(lines))] if lines else figures)


def _counts(totals: Totals) -> dict[Noun, int]:
    tally = totals.tally
    return {COMMITS: tally.commits, CONTRIBUTORS: totals.contributors, FEATURES: tally.features, FIXES: tally.bugs}


def _chart(digest: Digest) -> Chart | None:
    """Chart the trend from the first period with any work. A picture would take a third of the message."""
    trend = list(digest.trend.items())
    trend = list(dropwhile(lambda bar: not bar[1], trend))
    if len(trend) < _MIN_BARS:
        return None
    period = digest.period
    days = (period.end - period.start).days + 1
    unit = "a month" if period.is_month else {1: "a day", 7: "a week"}.get(days, "in periods of this length")
    bars = [_bar(each) for each, _ in trend]
    series = series_by_kind([kinds for _, kinds in trend])
    return Chart(f"Commits {unit}", bars, series, compact=True)


def _bar(period: Period) -> str:
    if period.is_month:
        return month_label(period.start, short=True)
    if period.whole_months:
        return period.label
    is_short = (period.end - period.start).days < 31
    return _short_day(period.start) if is_short else day_label(period.start)


def _welcome(digest: Digest, elsewhere: str, room: int | None) -> Iterator[Paragraph]:
    """Welcome newcomers by name, if their names fit in `room` characters."""
    newcomers = digest.newcomers
    if not _fit([credit.name for credit in newcomers], room):
        yield paragraph(
            strong("Welcome"), f" to {spelt(len(newcomers), 'first-time contributor')}, each marked {elsewhere}."
        )
    elif newcomers:
        is_linked = room is None or len(newcomers) <= _MAX_LINKED_NEWCOMERS
        named = [
            prose(each.name, in_brackets([each.first_commit], of=1) if is_linked and each.first_commit else "")
            for each in newcomers
        ]
        who = "our first-time contributors" if len(newcomers) > 1 else "a first-time contributor"
        yield paragraph(strong("Welcome"), f" to {who}, ", listed(named), ".")


def _thanks(digest: Digest, elsewhere: str, room: int | None) -> Iterator[Element]:
    names, contributors = digest.thanked, digest.totals.contributors
    if not _fit(names, room):
        helpers = len(names) - contributors
        others = f", and to {spelt(helpers, 'more', 'more')} who {_helped_by(digest)}" if helpers else ""
        everyone = f". Everyone is named {elsewhere}, from A to Z."
        yield paragraph(strong("Thank you"), f" to {spelt(contributors, 'contributor')}{others}{everyone}")
    elif names:
        yield paragraph(strong("Thank you"), " to ", listed(names), ".")


def _fit(names: Sequence[str], room: int | None) -> bool:
    return room is None or not names or len(", ".join(names)) <= room


def _helped_by(digest: Digest) -> str:
    helpers = [credit for credit in digest.credits if not credit.tally.commits]
    ways = {
        "co-authored": any(each.co_authored for each in helpers),
        "reviewed": any(each.reviewed for each in helpers),
    }
    return " or ".join(way for way, happened in ways.items() if happened)


def _small_print(digest: Digest, elsewhere: str) -> Note:
    parts = [
        plain(digest.headline).rstrip("."),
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
            lines = LineStyle(credit.names_repositories, strong=False).lines(credit.work.highlights)
            more = prose(f"And {spelt(credit.work.more, 'more change')}") if credit.work.more else ()
            yield Bullets(list(filter(None, [*lines, more, _help(credit)])))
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
