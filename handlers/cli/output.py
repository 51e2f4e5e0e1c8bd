"""Print pages, rows and progress in a terminal. Text is never read as Rich markup."""

import csv
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rich.console import Console, RenderableType
from rich.style import Style
from rich.table import Table
from rich.text import Text

from bot.access import OPERATOR
from bot.records import Kind
from bot.services.container import Services
from bot.services.exports import ExportRow
from bot.services.sync.importer import Progress, Step, no_progress
from bot.writing.prose import Prose, plain
from handlers.cli.json_output import to_json
from handlers.cli.options import ExportFormat, OutputFormat
from handlers.markdown import to_markdown
from handlers.pages.elements import (
    Bullets,
    Caveat,
    Chart,
    Controls,
    Element,
    Figures,
    Heading,
    Note,
    Option,
    Page,
    Paragraph,
    Purpose,
    Rating,
    Subheading,
)
from handlers.sanitize import printable, safe_url
from handlers.slack.blocks import fit_message

_WIDEST = 100
_MAX_BAR_LENGTH = 40
_MAX_BAR_ROWS = 6
# Each series differs in shape as well as colour, for terminals without any.
_BARS = {Kind.FEATURE: ("█", "green"), Kind.BUG: ("▓", "yellow"), None: ("░", "blue")}


def print_json(value: Any) -> None:
    """Print JSON in ASCII, so that no control character or line separator from a commit reaches the terminal."""
    print(json.dumps(value))


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def print_page(page: Page, output_format: OutputFormat = OutputFormat.TEXT) -> None:
    """Print a reply. Notices and errors go to standard error, and are always text."""
    if page.purpose in (Purpose.NOTICE, Purpose.ERROR):
        render(page, make_console(stderr=True))
    elif output_format is OutputFormat.JSON and page.report:
        for element in page.elements:
            if isinstance(element, Caveat):
                say(plain(element.text))
        print_json(to_json(page.report))
    elif output_format is OutputFormat.BLOCKS:
        print_json(fit_message(page))
    elif output_format is OutputFormat.MARKDOWN:
        print(to_markdown(page), end="")
    else:
        render(page, make_console())


def make_console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def render(page: Page, console: Console) -> None:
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
    match previous, element:
        case (Subheading(), _) | (Heading(), Note()) | (Paragraph(), Bullets()):
            return not isinstance(element, Subheading)
    return isinstance(element, Option | Note) and type(element) is type(previous)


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
        case Figures():
            yield _text(element.text)
        case Chart(title, categories, compact=compact) if compact or len(categories) > _MAX_BAR_ROWS:
            yield Text.assemble(
                f"{title}: ", (categories[0], "dim"), (f" {element.sparkline} ", "green"), (categories[-1], "dim")
            )
        case Chart():
            yield _chart(element)
        case Controls() | Rating():
            pass


def _text(text: Prose, style: str = "") -> Text:
    drawn = Text(style=style)
    for span in text:
        color = "blue" if span.url else "magenta" if span.code else None
        drawn.append(
            printable(span.text), Style(color=color, bold=span.strong or None, link=span.url and safe_url(span.url))
        )
    return drawn


def _grid(*rows: tuple[Text, ...]) -> Table:
    grid = Table.grid(padding=(0, 1, 0, 0))
    for _ in range(max(map(len, rows), default=0)):
        grid.add_column(overflow="fold")
    for row in rows:
        grid.add_row(*row)
    return grid


def _chart(chart: Chart) -> Text:
    scale = min(2, _MAX_BAR_LENGTH / max(chart.totals))
    legend = [part for each in chart.series for part in ("   ", _BARS[each.kind], f" {each.name.lower()}")]
    lines = [Text.assemble((chart.title, "bold"), *legend)]
    for index, (category, total) in enumerate(zip(chart.categories, chart.totals, strict=True)):
        line = Text.assemble((f"{category} ", "dim"))
        for kind, values in chart.series:
            glyph, colour = _BARS[kind]
            line.append(glyph * max(round(values[index] * scale), bool(values[index])), colour)
        lines.append(line.append(f" {total}" if total else ""))
    return Text("\n").join(lines)


@contextmanager
def progress_bar(subject: str) -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield no_progress
        return
    from rich import progress

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn("{task.completed:,.0f} of {task.total:,.0f}"),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(printable(subject), total=None)

        def show(step: Step) -> None:
            bar.update(task, description=printable(f"{step.activity} {subject}"), completed=step.done, total=step.total)

        yield show


async def print_export(services: Services, file_format: ExportFormat) -> None:
    rows = services.exports.rows(OPERATOR.audience)
    if file_format is ExportFormat.JSONL:
        async for row in rows:
            print_json(row._asdict())
        return
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(ExportRow._fields)
    async for row in rows:
        table.writerow(map(_cell, row))


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return value
    text = printable(value)
    # A spreadsheet runs a cell that starts like a formula; an apostrophe keeps it text.
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@", "＝", "＋", "－", "＠")) else text
