"""Commands of the Home tab."""

from dataclasses import dataclass
from enum import StrEnum

from handlers.commands.base import Command


@dataclass(frozen=True)
class Home(Command):
    pass


class Question(StrEnum):
    LINK = "link"
    TRACK = "track"
    DIGEST = "digest"


@dataclass(frozen=True)
class Prompt(Command):
    """Opens a form, where nothing can be typed."""

    question: Question
