"""Draw a page as Markdown."""

import re
from itertools import groupby
from operator import attrgetter

from bot.writing.prose import Prose, Span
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
    Rating,
    Subheading,
)
from handlers.sanitize import printable, safe_url, without_addresses

_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|^[#+-]|(?<=^\d)[.)]")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def to_markdown(page: Page) -> str:
    return "\n\n".join(filter(None, map(_element, page.elements))) + "\n"


def _element(element: Element) -> str:
    match element:
        case Heading(text):
            return f"# {_escaped(text)}"
        case Subheading(text):
            return f"## {_prose(text)}"
        case Paragraph(text) | Note(text) | Option(text):
            return _prose(text)
        case Bullets(items):
            return "\n".join(f"- {_prose(item)}" for item in items)
        case Figures():
            return _prose(element.text)
        case Chart():
            return f"{element.title}: {element.categories[0]} `{element.sparkline}` {element.categories[-1]}"
        case Controls() | Rating():
            return ""


def _prose(text: Prose) -> str:
    runs = ((is_strong, "".join(map(_span, run))) for is_strong, run in groupby(text, attrgetter("strong")))
    # Markdown allows no space just inside the marks.
    return "".join(re.sub(r"\S(?:.*\S)?", r"**\g<0>**", run) if is_strong else run for is_strong, run in runs)


def _span(span: Span) -> str:
    if span.code:
        return f"`{without_addresses(printable(span.text)).replace('`', '')}`"
    words = span.text.rstrip()
    text = _escaped(words).removeprefix("\\") if span.url and re.fullmatch(r"#\d+", words) else _escaped(words)
    if span.url:
        text = f"[{text}]({safe_url(span.url)})"
    return text + span.text[len(words) :]


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", without_addresses(printable(text))).translate(_ENTITIES)
