"""Prints a page in the form that was asked for."""

import json
from typing import Any

from handlers.markdown import to_markdown
from handlers.pages.elements import Page
from handlers.slack.fitting import to_blocks
from handlers.terminal.forms import Form


def print_json(value: Any) -> None:
    """ASCII only, so that no control character or line separator from a commit reaches the terminal."""
    print(json.dumps(value))


def print_page(page: Page, form: Form) -> None:
    if form is Form.BLOCKS:
        print_json(to_blocks(page))
    elif form is Form.MARKDOWN:
        print(to_markdown(page), end="")
    else:
        from handlers.terminal.drawing import draw, make_console

        draw(page, make_console())
