"""Draws a page in a terminal. Text is never read as Rich markup."""

from collections.abc import Iterator

from rich.console import Console, RenderableType
from rich.style import Style
from rich.table import Table
from rich.text import Text

from bot.writing.prose import Prose
from handlers.inert import printable, safe_url
from handlers.pages.elements import (
    Bullets,
    Chart,
    Controls,
    Element,
    Figures,
    Heading,
    Note,
    Option,
    Page,
    Paragraph,
    Subheading,
)

_WIDEST = 100
_LONGEST_BAR = 40
# Each series differs in shape as well as colour, for terminals without any.
_BARS = {"Features": ("█", "green"), "Fixes": ("▓", "yellow"), "Other": ("░", "blue")}


def make_console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def draw(page: Page, console: Console) -> None:
    if len(page.elements) == 1 and isinstance(only := page.elements[0], Paragraph):
        console.print(_text(only.text), soft_wrap=True)
        return
    previous: Element | None = None
    for element in page.elements:
        for part in _parts(element):
            if previous and not _belongs_to(element, previous):
                console.print()
            console.print(part, width=min(console.width, _WIDEST))
            previous = element


def _belongs_to(element: Element, previous: Element) -> bool:
    follows_its_heading = isinstance(previous, Subheading) or (
        isinstance(previous, Heading) and isinstance(element, Note)
    )
    return follows_its_heading or (isinstance(element, Option | Note) and type(element) is type(previous))


def _parts(element: Element) -> Iterator[RenderableType]:
    match element:
        case Heading(text):
            yield Text(printable(text), "bold underline")
        case Subheading(text):
            yield _text(text, "bold cyan")
        case Paragraph(text):
            yield _text(text)
        case Note(text) if text:
            yield _text(text, "dim")
        case Bullets(items):
            yield _grid(*((Text("•", "dim"), _text(item)) for item in items))
        case Option(text, _, typed):
            yield Text.assemble("  ", (typed, "cyan"), "  ", _text(text))
        case Figures(figures):
            cells = [Text.assemble((value, "bold"), " ", label) for value, label in figures]
            yield _grid(*(tuple(cells[start : start + 3]) for start in range(0, len(cells), 3)), gap=4)
        case Chart():
            yield _chart(element)
        case Controls():
            pass


def _text(text: Prose, style: str = "") -> Text:
    drawn = Text(style=style)
    for span in text:
        color = "blue" if span.url else "magenta" if span.code else None
        drawn.append(
            printable(span.text), Style(color=color, bold=span.strong or None, link=span.url and safe_url(span.url))
        )
    return drawn


def _grid(*rows: tuple[Text, ...], gap: int = 1) -> Table:
    grid = Table.grid(padding=(0, gap, 0, 0))
    for _ in range(max(map(len, rows), default=0)):
        grid.add_column(overflow="fold")
    for row in rows:
        grid.add_row(*row)
    return grid


def _chart(chart: Chart) -> Text:
    scale = min(2, _LONGEST_BAR / max(chart.totals))
    legend = [part for name in chart.series for part in ("   ", _BARS[name], f" {name.lower()}")]
    lines = [Text.assemble((chart.title, "bold"), *legend)]
    for index, (category, total) in enumerate(zip(chart.categories, chart.totals, strict=True)):
        line = Text.assemble((f"{category} ", "dim"))
        for name, values in chart.series.items():
            glyph, colour = _BARS[name]
            line.append(glyph * max(round(values[index] * scale), bool(values[index])), colour)
        lines.append(line.append(f" {total}" if total else ""))
    return Text("\n").join(lines)
