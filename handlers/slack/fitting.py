"""Fits a page into a Slack message."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from bot.writing.prose import prose
from handlers.pages.elements import Bullets, Controls, Element, Note, Option, Page, Paragraph, abridged
from handlers.slack.blocks import Block, draw

# Slack does not document its limit; messages a little over 11,000 have been refused.
MESSAGE_SIZE = 10_000
HOME_SIZE = 100_000

_MOST_BLOCKS = 50
_CUT_SHORT = Note(prose("This was cut short to fit in Slack. Export or Why these numbers has the rest."))


def to_blocks(page: Page, *, charts: bool = True, size: int = MESSAGE_SIZE) -> list[Block]:
    """Always fits. A page that equals the last one of its title, as a card mostly does, is not drawn again."""
    latest = _latest_drawing(page.title, charts, size)
    if latest.page != page:
        latest.page, latest.blocks = page, _fitted(page, charts=charts, size=size)
    return list(latest.blocks)


@dataclass(slots=True)
class _Drawing:
    page: Page | None = None
    blocks: Sequence[Block] = ()


@lru_cache(64)
def _latest_drawing(title: str, charts: bool, size: int) -> _Drawing:
    return _Drawing()


def _fitted(page: Page, *, charts: bool, size: int) -> list[Block]:
    """Lists are abridged, then pictures go (without `charts` there are none), then the longest texts."""
    elements = list(page.elements)
    blocks = draw(elements, charts=charts)
    for at in reversed(range(len(elements))):
        if (briefer := abridged(elements[at])) is not elements[at] and len(json.dumps(blocks)) > size:
            elements[at] = briefer
            blocks = draw(elements, charts=charts)
    while len(json.dumps(blocks)) > size or len(blocks) > _MOST_BLOCKS:
        if not charts and not _shrink(elements):
            break
        charts = False
        blocks = draw(elements, charts=False)
    return blocks


def _shrink(elements: list[Element]) -> bool:
    """Drops or halves the largest paragraph or list. False when there is none left."""
    texts = [at for at, element in enumerate(elements) if isinstance(element, Paragraph | Bullets | Option)]
    if not texts:
        return False
    at = max(texts, key=lambda index: len(json.dumps(draw([elements[index]], charts=False))))
    largest = elements.pop(at)
    if isinstance(largest, Bullets) and len(largest.items) > 1:
        elements.insert(at, Bullets(largest.items[: len(largest.items) // 2]))
    if isinstance(largest, Paragraph) and (
        ends := [n for n, span in enumerate(largest.text[:-1]) if ". " in span.text]
    ):
        *kept, last = largest.text[: ends[-1] + 1]
        elements.insert(at, replace(largest, text=(*kept, last._replace(text=last.text.rpartition(". ")[0] + "."))))
    if _CUT_SHORT not in elements:
        elements.insert(len(elements) - isinstance(elements[-1], Controls), _CUT_SHORT)
    return True
