"""Block Kit's limits, as documented at https://docs.slack.dev/reference/block-kit."""

import json

from .elements import BUTTON, CHART, CONTROLS, FEEDBACK_BUTTONS, INPUTS, RICH_TEXT_PARTS, image, plain_text, text, texts
from .rules import (
    all_of,
    an_object,
    array,
    boolean,
    distinct,
    needs_any,
    number,
    one_of,
    shape,
    string,
    such_that,
    typed,
    walk,
)

MAX_BLOCKS = {"message": 50, "modal": 100, "home": 100}
MAX_OF_A_KIND = {"table": 1, "data_visualization": 2}
MAX_MARKDOWN = 12_000
MAX_VIEW_BYTES = 250_000
ONLY_ON = {
    "alert": {"modal"},
    "carousel": {"message", "home"},
    "container": {"message"},
    "context_actions": {"message"},
    "data_table": {"message", "home"},
    "data_visualization": {"message", "home"},
    "markdown": {"message"},
    "table": {"message", "home"},
}


def check_blocks(blocks, surface="message"):
    """Why Slack would refuse these blocks on a "message", "modal" or "home"; empty when it would not."""
    rule = all_of(
        array(_any_block, MAX_BLOCKS[surface], least=0),
        distinct("block_id", lambda blocks: _values("block_id", blocks)),
        lambda blocks, path: _taken_together(blocks, surface),
    )
    return rule(blocks, "blocks")


def check_view(view):
    """Why Slack would refuse this modal or Home tab; empty when it would not."""
    if problems := VIEW(view, "view") or check_blocks(view["blocks"], view["type"]):
        return problems
    if len(json.dumps(view, ensure_ascii=False).encode()) > MAX_VIEW_BYTES:
        problems.append(f"view: larger than {MAX_VIEW_BYTES} bytes")
    if view["type"] == "modal" and "submit" not in view and "input" in _values("type", view["blocks"]):
        problems.append("view: a modal with inputs needs a submit button")
    return problems


def _taken_together(blocks, surface):
    kinds = _values("type", blocks)
    for kind, surfaces in ONLY_ON.items():
        if kind in kinds and surface not in surfaces:
            yield f"blocks: a {surface} cannot hold a {kind} block"
    for kind, most in MAX_OF_A_KIND.items():
        if kinds.count(kind) > most:
            yield f"blocks: more than {most} of {kind}"
    if sum(len(node["text"]) for node in walk(blocks) if node.get("type") == "markdown") > MAX_MARKDOWN:
        yield f"blocks: more than {MAX_MARKDOWN} characters of markdown"


def _values(key, tree):
    return [node[key] for node in walk(tree) if key in node]


def _any_block(block, path):
    return BLOCK(block, path)


def _block(required=None, **optional):
    return all_of(
        shape(required, block_id=string(255), **optional),
        distinct("action_id", _action_ids),
    )


def _action_ids(block):
    """A container's children and a carousel's cards are blocks of their own, so they may repeat one another's ids."""
    holds_blocks = "child_blocks" in block or "card" in _values("type", block)
    return [] if holds_blocks else _values("action_id", block)


def _rows(most, least=1):
    cell = typed(
        raw_text=shape({"text": string()}),
        raw_number=shape({"value": number, "text": string()}),
        rich_text=RICH_TEXT,
    )
    return array(array(cell, 20), most, least)


PICTURE = typed(image=image())
RICH_TEXT = _block({"elements": RICH_TEXT_PARTS})
COLUMN = shape(align=one_of("left", "center", "right"), is_wrapped=boolean)
CARD = all_of(
    _block(
        title=text(150),
        subtitle=text(150),
        body=text(200),
        subtext=text(200),
        hero_image=PICTURE,
        icon=PICTURE,
        slack_icon=an_object,
        actions=array(typed(button=BUTTON)),
    ),
    needs_any("hero_image", "title", "actions", "body"),
)
BLOCK = typed(
    actions=_block({"elements": array(typed(**CONTROLS), 25)}),
    alert=_block({"text": text()}, level=one_of("default", "info", "warning", "error", "success")),
    card=CARD,
    carousel=_block({"elements": array(typed(card=CARD), 10)}),
    container=all_of(
        _block(
            {"child_blocks": array(_any_block, 10)},
            title=plain_text(150),
            rich_text_title=typed(rich_text=RICH_TEXT),
            subtitle=text(150),
            icon=PICTURE,
            width=one_of("narrow", "standard", "wide", "full"),
            is_collapsible=boolean,
            default_collapsed=boolean,
            has_header_divider=boolean,
        ),
        needs_any("title", "rich_text_title"),
    ),
    context=_block({"elements": array(typed(image=image(), **texts()), 10)}),
    context_actions=_block({"elements": array(typed(feedback_buttons=FEEDBACK_BUTTONS), 5)}),
    data_table=all_of(
        _block(
            {"rows": _rows(201, least=2), "caption": string()},
            page_size=one_of(*range(1, 101)),
            row_header_column_index=number,
        ),
        such_that(lambda table: len({len(row) for row in table["rows"]}) == 1, "rows must be equally long"),
        such_that(lambda table: "rich_text" not in _values("type", table["rows"][0]), "headers cannot be rich text"),
    ),
    data_visualization=_block({"title": string(50), "chart": CHART}),
    divider=_block(),
    header=_block({"text": plain_text(150)}),
    image=image(block_id=string(255), title=plain_text(2000)),
    input=_block(
        {"label": plain_text(2000), "element": typed(**INPUTS)},
        hint=plain_text(2000),
        optional=boolean,
        dispatch_action=boolean,
    ),
    markdown=_block({"text": string()}),
    rich_text=RICH_TEXT,
    section=all_of(
        _block(text=text(), fields=array(text(2000), 10), accessory=typed(image=image(), **CONTROLS), expand=boolean),
        needs_any("text", "fields"),
    ),
    table=_block(
        {"rows": _rows(100)},
        column_settings=array(lambda column, path: [] if column is None else COLUMN(column, path), 20, least=0),
    ),
)

_view_keys = {
    "callback_id": string(255, least=0),
    "private_metadata": string(3000, least=0),
    "external_id": string(255),
}
VIEW = typed(
    home=shape({"blocks": array(an_object, least=0)}, **_view_keys),
    modal=shape(
        {"title": plain_text(24), "blocks": array(an_object, least=0)},
        submit=plain_text(24),
        close=plain_text(24),
        clear_on_close=boolean,
        notify_on_close=boolean,
        **_view_keys,
    ),
)
