"""What a page is made of, and the helpers that split a long one and word its common phrases."""

import json
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import Enum, auto
from functools import cached_property
from typing import Any, NamedTuple, Self

from bot.analysis.statistics import Tally
from bot.records import Kind
from bot.reports.digest import Digest
from bot.reports.profile import Card
from bot.services.questions.service import Exchange
from bot.writing.nouns import FEATURES, FIXES, KINDS
from bot.writing.prose import Part, Prose, code, joined, listed, plain, pluralize, prose, spelt, strong
from handlers.commands.types import Command

# In characters of Block Kit, leaving room for a heading and buttons.
_PAGE_SIZE = 7500
_SPAN_OVERHEAD = 45
_ELEMENT_OVERHEAD = 80

_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60))


@dataclass(frozen=True, slots=True)
class Heading:
    text: str


@dataclass(frozen=True, slots=True)
class Subheading:
    text: Prose


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: Prose


@dataclass(frozen=True, slots=True)
class Note:
    """Small print."""

    text: Prose
    image_url: str | None = None


@dataclass(frozen=True, slots=True)
class Caveat(Note):
    """Small print that says what the figures lack. It is reported even where the page is printed as JSON."""


@dataclass(frozen=True, slots=True)
class Bullets:
    items: Sequence[Prose]
    brief: Sequence[Prose] = ()
    """What to show instead where room is short."""
    fewest: int | None = None
    """How few items will do, for a list that does not claim to be complete."""


class Figure(NamedTuple):
    value: str
    label: str


@dataclass(frozen=True, slots=True)
class Figures:
    figures: Sequence[Figure]

    @property
    def text(self) -> Prose:
        return joined([prose(strong(value), f" {label}") for value, label in self.figures], " · ")


class Series(NamedTuple):
    kind: Kind | None
    """None for all the kinds that have no series of their own."""
    values: Sequence[int]

    @property
    def name(self) -> str:
        return KINDS[self.kind].heading if self.kind else "Other"


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    categories: Sequence[str]
    series: Sequence[Series]
    ticks: Sequence[str] = ()
    """The categories in short, where they would not fit under bars."""
    compact: bool = False
    """Whether to draw it on one line, even where there could be a picture."""

    @property
    def totals(self) -> list[int]:
        return [sum(values) for values in zip(*(each.values for each in self.series), strict=True)]

    @property
    def sparkline(self) -> str:
        highest = max(self.totals)
        return "".join("▁▂▃▄▅▆▇█"[-(-total * 8 // highest) - 1] if total else "·" for total in self.totals)


@dataclass(frozen=True)
class Button:
    label: str
    command: Command

    @cached_property
    def value(self) -> str:
        return self.command.encode()


class Menu(NamedTuple):
    placeholder: str
    options: Sequence[Button]
    brief: Sequence[Button] = ()
    """What to offer instead where room is short."""


@dataclass(frozen=True, slots=True)
class Controls:
    buttons: Sequence[Button]
    menu: Menu | None = None


@dataclass(frozen=True, slots=True)
class Option:
    """One of several things to choose from."""

    text: Prose
    button: Button
    typed: str
    """What to type instead, where nothing can be clicked."""


@dataclass(frozen=True, slots=True)
class Rating:
    """Thumbs up and down."""

    good: Command
    bad: Command


Element = Heading | Subheading | Paragraph | Note | Bullets | Figures | Chart | Controls | Option | Rating


class Purpose(Enum):
    CONTENT = auto()
    HOME = auto()
    NOTICE = auto()
    """A remark on what was done. The terminal prints it on standard error."""
    ERROR = auto()


@dataclass(frozen=True, slots=True)
class Page:
    title: str
    """Stands for the page in a notification."""
    elements: Sequence[Element]
    follow_up: Command | None = None
    """Set while work is under way: running it later gives a newer page."""
    version: str = ""
    """Identifies what a page about unfinished work shows, so that the same is not sent twice."""
    purpose: Purpose = Purpose.CONTENT
    report: Card | Digest | Exchange | None = None
    """What the page was laid out from, for printing as JSON."""
    renderings: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False, compare=False)
    """What a surface has made of it, so that a cached page is rendered once."""

    @classmethod
    def message(cls, text: str, follow_up: Command | None = None, version: str = "") -> Self:
        """Make a page of one remark, in which `backticks` mark what to type."""
        return cls(text, [Paragraph(with_code(text))], follow_up, version, Purpose.NOTICE)

    @classmethod
    def error(cls, text: str, *more: Element) -> Self:
        return cls(text, [Paragraph(with_code(text)), *more], purpose=Purpose.ERROR)

    def as_partial(self, progress: str = "so far", step: int = 0) -> Self:
        return replace(self, title=f"{self.title} {progress}", version=f"{self.version}:{step}")

    def without(self, *unwanted: type[Command]) -> Self:
        """Drop the buttons that run these types of command."""

        def kept(controls: Controls) -> Controls:
            return replace(
                controls, buttons=[each for each in controls.buttons if not isinstance(each.command, unwanted)]
            )

        return replace(self, elements=[kept(each) if isinstance(each, Controls) else each for each in self.elements])

    def without_controls(self) -> Self:
        return replace(self, elements=[each for each in self.elements if not isinstance(each, Controls | Rating)])


NO_REPLY = Page("", [])
INCOMPLETE = Page("", [], purpose=Purpose.ERROR)
"""Some of the work failed, and each failure has been reported already."""


def series_by_kind(bars: Sequence[Counter[Kind]]) -> list[Series]:
    """Split each bar's commits into features, fixes and the rest. A series with no commits is left out."""
    series = [Series(kind, [bar[kind] for bar in bars]) for kind in (Kind.FEATURE, Kind.BUG)]
    series.append(Series(None, [bar.total() - bar[Kind.FEATURE] - bar[Kind.BUG] for bar in bars]))
    return [each for each in series if any(each.values)]


def abridged(element: Element) -> Element:
    if isinstance(element, Bullets) and element.brief:
        return replace(element, items=element.brief, brief=())
    if isinstance(element, Controls) and element.menu and element.menu.brief:
        return replace(element, menu=Menu(element.menu.placeholder, element.menu.brief))
    return element


def paragraph(*parts: Part) -> Paragraph:
    return Paragraph(prose(*parts))


def with_code(text: str) -> Prose:
    pieces = text.split("`") if text.count("`") % 2 == 0 else [text]
    return prose(*(code(piece) if index % 2 else piece for index, piece in enumerate(pieces)))


Listed = Subheading | Paragraph | Bullets


def paged(
    elements: Iterable[Listed],
    number: int | None,
    turn_to: Callable[[int], Command],
    also: Sequence[Button] = (),
    reserved: int = 0,
) -> list[Element]:
    """Return one page with the buttons to turn it. With no number, everything. `reserved` is room kept for more."""
    if number is None:
        return list(elements)
    pages = _cut(elements, _PAGE_SIZE - reserved)
    number = max(1, min(number, len(pages)))
    turning = [Button("Previous", turn_to(number - 1))] if number > 1 else []
    turning += [Button("Next", turn_to(number + 1))] if number < len(pages) else []
    position = [Note(prose(f"Page {number} of {len(pages)}"))] if turning else []
    return [*_rejoined(pages[number - 1]), *position, *([Controls([*turning, *also])] if turning or also else [])]


def _cut(elements: Iterable[Listed], room: int) -> list[list[Listed]]:
    pages: list[list[Listed]] = [[]]
    heading: Subheading | None = None
    used = 0
    for piece in _single_items(elements):
        page = pages[-1]
        if page and used + _estimated_size(piece) > room:
            # A subheading goes over with what follows it, or is said again there.
            if page[-1] is heading:
                page.pop()
            pages.append([heading] if heading and not isinstance(piece, Subheading) else [])
            used = sum(map(_estimated_size, pages[-1]))
        heading = piece if isinstance(piece, Subheading) else heading
        pages[-1].append(piece)
        used += _estimated_size(piece)
    return pages


def _single_items(elements: Iterable[Listed]) -> Iterator[Listed]:
    for element in elements:
        yield from (Bullets([item]) for item in element.items) if isinstance(element, Bullets) else [element]


def _rejoined(pieces: Iterable[Listed]) -> list[Listed]:
    elements: list[Listed] = []
    for piece in pieces:
        if isinstance(piece, Bullets) and elements and isinstance(last := elements[-1], Bullets):
            elements[-1] = Bullets([*last.items, *piece.items])
        else:
            elements.append(piece)
    return elements


def _estimated_size(piece: Listed) -> int:
    text: Prose = piece.items[0] if isinstance(piece, Bullets) else piece.text
    return _ELEMENT_OVERHEAD + sum(_SPAN_OVERHEAD + len(json.dumps(span.text)) + len(span.url or "") for span in text)


def age(moment: datetime, now: datetime) -> str:
    seconds = (now - moment).total_seconds()
    return next(
        (f"{pluralize(int(seconds // size), unit)} ago" for unit, size in _UNITS if seconds >= size), "just now"
    )


def some_of(names: Sequence[str], most: int = 3) -> str:
    """Name a few of many: `a, b and four others`."""
    return plain(listed(names if len(names) <= most else [*names[: most - 1], spelt(len(names) - most + 1, "other")]))


def features_and_fixes(tally: Tally) -> str:
    parts = (
        tally.features and FEATURES.amount(tally.features),
        tally.bugs and FIXES.amount(tally.bugs),
    )
    return ", ".join(part for part in parts if part)
