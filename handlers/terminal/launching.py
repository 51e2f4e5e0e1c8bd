"""Starts a subcommand's work, which is where the heavy imports begin."""

import gc
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bot.services.assembly import Services


def launch(action: Callable[["Services"], Awaitable[None]]) -> None:
    from handlers.terminal.running import run

    tune_collector()
    run(action)


def tune_collector() -> None:
    """What the imports made lives for good, and a sync makes many small records but few cycles."""
    gc.freeze()
    gc.set_threshold(100_000)
    gc.enable()


def one_line(words: list[str]) -> str:
    from handlers.commands.grammar import within_limit

    return within_limit(" ".join(words))
