"""What a page is made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from bot.writing.prose import Part, Prose, code, prose
from handlers.commands.base import Command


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
class Bullets:
    items: Sequence[Prose]
    brief: Sequence[Prose] = ()
    """What to show instead where room is short."""


class Figure(NamedTuple):
    value: str
    label: str


@dataclass(frozen=True, slots=True)
class Figures:
    figures: Sequence[Figure]


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    categories: Sequence[str]
    series: Mapping[str, Sequence[int]]
    ticks: Sequence[str] = ()
    """The categories in short, where they would not fit under bars."""

    @property
    def totals(self) -> list[int]:
        return [sum(values) for values in zip(*self.series.values(), strict=True)]

    @property
    def sparkline(self) -> str:
        highest = max(self.totals)
        return "".join("▁▂▃▄▅▆▇█"[-(-total * 8 // highest) - 1] if total else "·" for total in self.totals)


class Button(NamedTuple):
    label: str
    command: Command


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


Element = Heading | Subheading | Paragraph | Note | Bullets | Figures | Chart | Controls | Option


@dataclass(frozen=True, slots=True)
class Page:
    title: str
    """Stands for the page in a notification."""
    elements: Sequence[Element]
    then: Command | None = None
    """Set while work is under way: running it later gives a newer page."""

    @classmethod
    def saying(cls, text: str, then: Command | None = None) -> Self:
        """A page of one remark, in which `backticks` mark what to type."""
        return cls(text, [Paragraph(with_code(text))], then)

    def as_partial(self, progress: str = "so far") -> Self:
        return replace(self, title=f"{self.title} {progress}")

    def without(self, unwanted: type[Command]) -> Self:
        """Drops the buttons that run a type of command."""

        def kept(controls: Controls) -> Controls:
            return replace(
                controls, buttons=[each for each in controls.buttons if not isinstance(each.command, unwanted)]
            )

        return replace(self, elements=[kept(each) if isinstance(each, Controls) else each for each in self.elements])

    def without_controls(self) -> Self:
        return replace(self, elements=[element for element in self.elements if not isinstance(element, Controls)])


def abridged(element: Element) -> Element:
    if isinstance(element, Bullets) and element.brief:
        return Bullets(element.brief)
    if isinstance(element, Controls) and element.menu and element.menu.brief:
        return replace(element, menu=Menu(element.menu.placeholder, element.menu.brief))
    return element


def paragraph(*parts: Part) -> Paragraph:
    return Paragraph(prose(*parts))


def with_code(text: str) -> Prose:
    pieces = text.split("`") if text.count("`") % 2 == 0 else [text]
    return prose(*(code(piece) if index % 2 else piece for index, piece in enumerate(pieces)))
