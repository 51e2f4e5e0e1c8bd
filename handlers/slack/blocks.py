"""Render a page as Block Kit that fits in one message.

Untrusted text goes into rich text or plain text, where Slack reads no markup. The little that must be mrkdwn is
escaped and marked verbatim.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from bot.writing.prose import Prose, Span, prose, shortened
from handlers.pages.elements import (
    Bullets,
    Button,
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
    abridged,
)
from handlers.sanitize import printable, safe_url, without_addresses

Block = dict[str, Any]

ACTION_PREFIX = "run-"
# Slack has no escape for its styling marks, so look-alikes stand in.
_MRKDWN = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "*": "∗", "~": "∼", "`": "ˋ"})

# Slack does not document its limit; messages a little over 11,000 have been refused.
MESSAGE_SIZE = 10_000
HOME_SIZE = 100_000

_MAX_BLOCKS = 50
_CUT_SHORT = Note(prose("This was cut short to fit in Slack. Export or Why these numbers has the rest."))


def fallback_text(page: Page) -> str:
    return escaped(shortened(page.title, 500))


def escaped(text: str) -> str:
    return _shown(text).translate(_MRKDWN)


def _render(elements: Sequence[Element], *, charts: bool) -> list[Block]:
    blocks: list[Block] = []
    for element in elements:
        blocks += _blocks(element, charts=charts)
    return blocks


def _blocks(element: Element, *, charts: bool) -> Iterator[Block]:
    match element:
        case Heading(text):
            yield {"type": "header", "text": _plain_text(text, 150)}
        case Subheading(text):
            yield _rich_text(_section(tuple(span._replace(strong=True) for span in text)))
        case Paragraph(text):
            yield _rich_text(_section(text))
        case Bullets(items) if items:
            yield _rich_text({"type": "rich_text_list", "style": "bullet", "elements": list(map(_section, items))})
        case Note(text, image_url) if text:
            image = [{"type": "image", "image_url": image_url, "alt_text": "avatar"}] if image_url and charts else []
            yield {"type": "context", "elements": [*image, _mrkdwn(text)]}
        case Figures():
            yield {"type": "section", "text": _mrkdwn(element.text)}
        case Chart(compact=False) if charts:
            yield _chart(element)
        case Chart(title, categories):
            yield _rich_text(
                _section(prose(f"{title}: {categories[0]} ", Span(element.sparkline, code=True), f" {categories[-1]}"))
            )
        case Option(text, button):
            yield {"type": "section", "text": _mrkdwn(text), "accessory": _button(button, 0)}
        case Rating(good, bad) if charts:
            thumbs = {
                "positive_button": _choice(Button("Helpful", good)),
                "negative_button": _choice(Button("Wrong", bad)),
            }
            yield {
                "type": "context_actions",
                "elements": [{"type": "feedback_buttons", "action_id": f"{ACTION_PREFIX}rate", **thumbs}],
            }
        case Rating(good, bad):
            yield from _blocks(Controls([Button("Helpful", good), Button("Wrong", bad)]), charts=charts)
        case Controls(buttons, menu) if buttons or menu:
            controls = [_button(button, index) for index, button in enumerate(buttons)]
            yield {
                "type": "actions",
                "elements": [_select(menu.placeholder, menu.options), *controls] if menu else controls,
            }


def _shown(text: str) -> str:
    return without_addresses(printable(text))


def _is_link(span: Span) -> bool:
    return (span.url or "").startswith(("https://", "http://"))


def _plain_text(text: str, most: int) -> Block:
    return {"type": "plain_text", "text": shortened(_shown(text), most) or "…", "emoji": False}


def _mrkdwn(text: Prose) -> Block:
    def markup(span: Span) -> str:
        shown = escaped(shortened(span.text, 400))
        shown = f"<{safe_url(span.url or '')}|{shown}>" if _is_link(span) else shown
        return f"`{shown}`" if span.code else f"*{shown}*" if span.strong else shown

    return {"type": "mrkdwn", "text": "".join(map(markup, text)), "verbatim": True}


def _rich_text(part: Block) -> Block:
    return {"type": "rich_text", "elements": [part]}


def _section(text: Prose) -> Block:
    return {"type": "rich_text_section", "elements": [_inline(span) for span in text if _shown(span.text)]}


def _inline(span: Span) -> Block:
    if span.mention:
        noun = {"U": "user", "W": "user", "S": "usergroup"}.get(span.text[0], "channel")
        return {"type": noun, f"{noun}_id": span.text}
    inline: Block = {"type": "link", "url": safe_url(span.url or "")} if _is_link(span) else {"type": "text"}
    style = {"style": {"code" if span.code else "bold": True}} if span.code or span.strong else {}
    return inline | {"text": _shown(span.text)} | style


def _chart(chart: Chart) -> Block:
    ticks = list(chart.ticks or chart.categories)
    series = [
        {
            "name": each.name,
            "data": [{"label": label, "value": value} for label, value in zip(ticks, each.values, strict=True)],
        }
        for each in chart.series
    ]
    drawing = {"type": "bar", "series": series, "axis_config": {"categories": ticks}}
    title = f"{chart.title}, {chart.categories[0]} – {chart.categories[-1]}" if chart.ticks else chart.title
    return {"type": "data_visualization", "title": title, "chart": drawing}


def _button(button: Button, index: int) -> Block:
    return {"type": "button", "action_id": f"{ACTION_PREFIX}{index}", **_choice(button)}


def _select(placeholder: str, options: Sequence[Button]) -> Block:
    return {
        "type": "static_select",
        "action_id": f"{ACTION_PREFIX}menu",
        "placeholder": _plain_text(placeholder, 150),
        "options": list(map(_choice, options)),
    }


def _choice(button: Button) -> Block:
    return {"text": _plain_text(button.label, 75), "value": button.value}


def fit_message(page: Page, *, charts: bool = True, size: int = MESSAGE_SIZE) -> list[Block]:
    """Render a page within `size`. Lists are abridged first, then pictures go, then the longest texts."""
    if (key := ("slack", charts, size)) not in page.renderings:
        page.renderings[key] = _fitted(list(page.elements), charts=charts, size=size)
    return list(page.renderings[key])


def _fitted(elements: list[Element], *, charts: bool, size: int) -> list[Block]:
    rendered = [list(_blocks(element, charts=charts)) for element in elements]
    for at in reversed(range(len(elements))):
        if (briefer := abridged(elements[at])) is not elements[at] and len(json.dumps([*chain(*rendered)])) > size:
            elements[at], rendered[at] = briefer, list(_blocks(briefer, charts=charts))
    blocks = [*chain(*rendered)]
    while len(json.dumps(blocks)) > size or len(blocks) > _MAX_BLOCKS:
        if not charts and not (_trim_a_list(elements) or _shrink(elements)):
            break
        charts = False
        blocks = _render(elements, charts=False)
    return blocks


def _trim_a_list(elements: list[Element]) -> bool:
    """Drop the last item of a list that has more than its `fewest`. False when there is none."""
    for at, element in enumerate(elements):
        if isinstance(element, Bullets) and element.fewest and len(element.items) > element.fewest:
            elements[at] = replace(element, items=element.items[:-1])
            return True
    return False


def _shrink(elements: list[Element]) -> bool:
    """Drop or shorten the largest paragraph or list. False when there is none left."""
    texts = [at for at, element in enumerate(elements) if isinstance(element, Paragraph | Bullets | Option)]
    if not texts:
        return False
    at = max(texts, key=lambda index: len(json.dumps(_render([elements[index]], charts=False))))
    largest = elements.pop(at)
    if isinstance(largest, Bullets) and len(largest.items) > 1:
        # By a sixth, so that a short list loses one line and not half of them.
        elements.insert(at, Bullets(largest.items[: len(largest.items) * 5 // 6]))
    if isinstance(largest, Paragraph) and (
        ends := [n for n, span in enumerate(largest.text[:-1]) if ". " in span.text]
    ):
        *kept, last = largest.text[: ends[-1] + 1]
        elements.insert(at, replace(largest, text=(*kept, last._replace(text=last.text.rpartition(". ")[0] + "."))))
    if _CUT_SHORT not in elements:
        elements.insert(len(elements) - isinstance(elements[-1], Controls), _CUT_SHORT)
    return True
