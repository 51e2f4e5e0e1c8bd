"""A digest's one message."""

import json
from collections.abc import Iterator, Sequence

from bot.analysis.periods import MONTH_NAMES, Period, day_label, month_label
from bot.analysis.schedules import preceding
from bot.records import Kind
from bot.reports.digest import Digest, Totals
from bot.writing.digest import Section
from bot.writing.prose import Span, joined, listed, plain, prose, spelt, strong
from handlers.pages.elements import Bullets, Chart, Element, Figure, Figures, Heading, Note, Page, Paragraph, paragraph
from handlers.pages.wording import some_of

IN_THE_THREAD = "in the thread"

# In characters of JSON. A longer list is a wall of text, and crowds the news out of one message.
_ROOM_FOR_NAMES = 1200
_MOST_LINKED_NEWCOMERS = 5
_MOST_NAMED_IN_A_SENTENCE = 15
_FEWEST_BARS = 2
_MOST_STALE_NAMED = 8
_NOUNS = (
    *(("commit", "commits"), ("contributor", "contributors")),
    *(("feature", "features"), ("fix", "fixes"), ("line changed", "lines changed")),
)


def digest_page(digest: Digest, elsewhere: str = IN_THE_THREAD) -> Page:
    """`elsewhere` says where each person's summary is."""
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
    return Page(f"{title}: {plain(digest.headline)}", list(filter(None, [*elements, staleness(digest)])))


def digest_title(digest: Digest) -> str:
    only = digest.repositories[0].rpartition("/")[2] if len(digest.repositories) == 1 else None
    subject = f"Team {digest.team}" if digest.team else only
    return (
        f"{f'{subject} digest' if subject else 'Digest'} · {digest.period.label}{'' if digest.is_over else ' so far'}"
    )


def staleness(digest: Digest) -> Note | None:
    names = [
        f"{each.name} ({f'last fetched {day_label(each.fetched_at)}' if each.fetched_at else 'never fetched'})"
        for each in digest.stale
    ]
    return Note(prose("May be stale: ", some_of(names, _MOST_STALE_NAMED), ".")) if names else None


def _figures(digest: Digest) -> Figures:
    earlier: Sequence[int | None] = _counts(digest.before) if digest.before else [None] * len(_NOUNS)
    return Figures(
        [
            Figure(f"{now:,}", nouns[now != 1] + _change(now, before))
            for nouns, now, before in zip(_NOUNS, _counts(digest.totals), earlier, strict=True)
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
    """From the first period with any work."""
    trend = list(digest.trend.items())
    trend = trend[next(at for at, (_, kinds) in enumerate(trend) if kinds) :]
    if len(trend) < _FEWEST_BARS:
        return None
    series = {
        "Features": [kinds[Kind.FEATURE] for _, kinds in trend],
        "Fixes": [kinds[Kind.BUG] for _, kinds in trend],
        "Other": [kinds.total() - kinds[Kind.FEATURE] - kinds[Kind.BUG] for _, kinds in trend],
    }
    period = digest.period
    days = (period.end - period.start).days + 1
    unit = "a month" if period.is_month else {1: "a day", 7: "a week"}.get(days, "in periods of this length")
    bars = [_bar(each) for each, _ in trend]
    return Chart(f"Commits {unit}", bars, {name: values for name, values in series.items() if any(values)})


def _bar(period: Period) -> str:
    if period.is_month:
        return month_label(period.start, short=True)
    if period.whole_months:
        return period.label
    is_short = (period.end - period.start).days < 31
    return f"{period.start.day} {MONTH_NAMES[period.start.month - 1][:3]}" if is_short else day_label(period.start)


def _welcome(digest: Digest, elsewhere: str) -> Iterator[Element]:
    names = [credit.name for credit in digest.newcomers]
    if len(names) > _MOST_LINKED_NEWCOMERS:
        where = ":" if _fit(names) else f", each marked {elsewhere}."
        yield paragraph(strong("Welcome"), f" to {spelt(len(names), 'first-time contributor')}{where}")
        yield from _roll(names)
    elif names:
        linked = [prose(credit.name, " (", credit.first_commit or "", ")") for credit in digest.newcomers]
        who = "our first-time contributors" if len(names) > 1 else "a first-time contributor"
        yield paragraph(strong("Welcome"), f" to {who}, ", listed(linked), ".")


def _thanks(digest: Digest, elsewhere: str) -> Iterator[Element]:
    names, contributors = digest.thanked, digest.totals.contributors
    if len(names) <= _MOST_NAMED_IN_A_SENTENCE and _fit(names):
        yield paragraph(strong("Thank you"), " to ", listed(names), ".")
        return
    helpers = len(names) - contributors
    others = f", and to {spelt(helpers, 'more', 'more')} who {_helped_by(digest)}" if helpers else ""
    where = ":" if _fit(names) else f". Everyone is named {elsewhere}, from A to Z."
    yield paragraph(strong("Thank you"), f" to {spelt(contributors, 'contributor')}{others}{where}")
    yield from _roll(names)


def _roll(names: Sequence[str]) -> Iterator[Note]:
    """A span for each name, since small print cuts a long span short."""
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
        f"Each person's summary is {elsewhere}",
    ]
    return Note(joined(parts, " · "))
