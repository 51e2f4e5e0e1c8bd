"""Cuts a long list of elements into pages that one Slack message can hold."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence

from bot.writing.prose import Prose, prose
from handlers.commands.base import Command
from handlers.pages.elements import Bullets, Button, Controls, Element, Note, Paragraph, Subheading

# In characters of Block Kit, leaving room for a heading and buttons.
_PAGE_SIZE = 7500
_SPAN_OVERHEAD = 45
_ELEMENT_OVERHEAD = 80

Listed = Subheading | Paragraph | Bullets


def paged(
    elements: Iterable[Listed],
    number: int | None,
    turn_to: Callable[[int], Command],
    also: Sequence[Button] = (),
    reserved: int = 0,
) -> list[Element]:
    """One page with the buttons to turn it. With no number, everything. `reserved` is room kept for more."""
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
    for piece in _pieces(elements):
        page = pages[-1]
        if page and used + _size(piece) > room:
            # A subheading goes over with what follows it, or is said again there.
            if page[-1] is heading:
                page.pop()
            pages.append([heading] if heading and not isinstance(piece, Subheading) else [])
            used = sum(map(_size, pages[-1]))
        heading = piece if isinstance(piece, Subheading) else heading
        pages[-1].append(piece)
        used += _size(piece)
    return pages


def _pieces(elements: Iterable[Listed]) -> Iterator[Listed]:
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


def _size(piece: Listed) -> int:
    text: Prose = piece.items[0] if isinstance(piece, Bullets) else piece.text
    return _ELEMENT_OVERHEAD + sum(_SPAN_OVERHEAD + len(json.dumps(span.text)) + len(span.url or "") for span in text)
