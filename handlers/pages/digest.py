"""Lay out a digest and its thread."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import dropwhile

from bot.analysis.periods import MONTH_NAMES, Period, day_label, month_label
from bot.analysis.releases import is_feature_release
from bot.analysis.schedules import preceding
from bot.questions.query import ConversationState
from bot.reports.digest import Credit, Digest, Totals
from bot.writing.digest import BREAKING, SECURITY
from bot.writing.highlights import LineStyle, Section
from bot.writing.nouns import COMMITS, CONTRIBUTORS, FEATURES, FIXES, LINES_CHANGED, Noun
from bot.writing.prose import Prose, Span, in_brackets, joined, listed, plain, prose, sentence, spelt, strong
from handlers.commands.types import AskAbout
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


def digest_page(digest: Digest, elsewhere: str = IN_THE_THREAD, buttons: Sequence[Button] = ()) -> Page:
    """Lay out a digest as a message. `elsewhere` says where each person's summary is."""
    title = digest_title(digest)
    elements: list[Element | None] = [Heading(title), lead(digest), released(digest)]
    if digest.is_empty:
        elements.append(Paragraph(digest.headline))
    else:
        work = news(digest)
        room = max(len(as_text(work)) // _NEWS_PER_NAME, _MIN_ROOM_FOR_NAMES)
        welcome = list(_welcome(digest, elsewhere, room))
        elements += [
            *work,
            figures(digest),
            trend_chart(digest),
            *welcome,
            *_thanks(digest, elsewhere, room - len(as_text(welcome))),
            _small_print(digest, elsewhere),
        ]
    elements += [staleness(digest), Controls(buttons) if buttons else None]
    return Page(f"{title}: {plain(digest.headline)}", list(filter(None, elements)), report=digest)


def digest_document(digest: Digest) -> Page:
    """Lay out a digest for a newsletter: with headings and every name, and nothing that points to Slack."""
    title = digest_title(digest)
    elements: list[Element | None] = [Heading(title), Paragraph(digest.headline), lead(digest), released(digest)]
    elements += document_sections(digest)
    if digest.credits:
        elements += [Subheading(prose("Contributors")), *_welcome(digest, "", None), *_thanks(digest, "", None)]
    return Page(title, list(filter(None, [*elements, staleness(digest)])), report=digest)


def lead(digest: Digest) -> Paragraph | None:
    return Paragraph(digest.lead) if digest.lead else None


def news(digest: Digest) -> list[Listed]:
    return [element for section in digest.sections for element in section_elements(section, _style(digest, section))]


def document_sections(digest: Digest) -> list[Listed]:
    elements: list[Listed] = []
    for section in digest.sections:
        more = [prose(f"And {section.more:,} more")] if section.more else []
        style = _style(digest, section)._replace(detail=True, links=LineStyle().links, heading=section.label)
        elements += [Subheading(prose(section.label)), Bullets([*style.lines(section.highlights), *more])]
    return elements


def conversation_under(digest: Digest) -> ConversationState:
    return ConversationState.under(None, digest.period, digest.scope_ids, digest.team or "", digest.folders)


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
        # Under a line of releases, these would seem to be in them.
        release=bool(digest.releases) and section.label in (SECURITY, BREAKING),
        links=1,
    )


def released(digest: Digest) -> Paragraph | None:
    several = len({*digest.repositories, *(each.repository for each in digest.releases)}) > 1
    main = sorted(digest.releases, key=lambda each: not is_feature_release(each.name))[:_MAX_RELEASES]
    named = [
        prose(f"{each.repository} " if several else "", Span(each.name, each.url), f" on {_short_day(each.day)}")
        for each in digest.releases
        if each in main
    ]
    more = [prose(f"{len(digest.releases) - len(named):,} more")] if len(digest.releases) > len(named) else []
    return paragraph(strong("Released"), " ", listed([*named, *more]), ".") if named else None


def _short_day(day: date) -> str:
    return f"{day.day} {MONTH_NAMES[day.month - 1][:3]}"


def digest_title(digest: Digest) -> str:
    only = digest.repositories[0].rpartition("/")[2] if len(digest.repositories) == 1 else None
    subject = (
        f"Team {digest.team}" if digest.team else digest.folders[0].path if len(digest.folders) == 1 and only else only
    )
    return f"{f'{subject} digest' if subject else 'Digest'} · {digest.period_label}"


def staleness(digest: Digest) -> Caveat | None:
    names = [
        f"{each.name} ({f'last fetched {day_label(each.fetched_at)}' if each.fetched_at else 'never fetched'})"
        for each in digest.stale
    ]
    return Caveat(prose("May be stale: ", some_of(names, _MAX_STALE_NAMED), ".")) if names else None


def figures(digest: Digest) -> Figures:
    """Give the totals, with the last period's beside them. Lines are not compared: fewer is no worse."""
    earlier = _counts(digest.before) if digest.before else {}
    counted = [
        Figure(f"{count:,}", noun.form(count) + (f" (was {earlier[noun]:,})" if earlier else ""))
        for noun, count in _counts(digest.totals).items()
        if count or earlier.get(noun)
    ]
    lines = digest.totals.tally.lines
    return Figures([*counted, Figure(f"{lines:,}", LINES_CHANGED.form(lines))] if lines else counted)


def _counts(totals: Totals) -> dict[Noun, int]:
    tally = totals.tally
    return {COMMITS: tally.commits, CONTRIBUTORS: totals.contributors, FEATURES: tally.features, FIXES: tally.bugs}


def trend_chart(digest: Digest) -> Chart | None:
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
