"""Commands that carry a question."""

from dataclasses import dataclass

from config.vocabulary import words_in
from handlers.commands.base import Command

_OPENINGS = words_in("""
    who whos what whats which when where why how did does and only compare
""")


@dataclass(frozen=True)
class Ask(Command):
    question: str
    memory: str = ""
    """The conversation that a button continues. Without one, the asker's own latest does."""


@dataclass(frozen=True)
class AskAbout(Command):
    """Invites a question."""

    memory: str


def reads_as_a_question(text: str) -> bool:
    """Tells a question from a name, where either may be typed."""
    first, *rest = text.lower().replace("'", "").replace("’", "").split() or [""]
    return text.rstrip().endswith("?") or (first in _OPENINGS and bool(rest))
