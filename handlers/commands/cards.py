"""Commands about one person's card."""

from dataclasses import dataclass
from enum import StrEnum

from handlers.commands.base import Command


class View(StrEnum):
    CARD = "card"
    HISTORY = "history"
    WHY = "why"


@dataclass(frozen=True)
class Find(Command):
    """`WHO [PERIOD]`, as typed."""

    words: str


@dataclass(frozen=True)
class Show(Command):
    person: int
    period: str = ""
    view: View = View.CARD
    page: int = 1
    topic: str = ""
    """Under Why: a measure, collaborator or skill."""


@dataclass(frozen=True)
class Share(Command):
    person: int
    period: str = ""


@dataclass(frozen=True)
class Export(Command):
    person: int
    period: str = ""


@dataclass(frozen=True)
class LookUpLogin(Command):
    login: str
    period: str = ""


@dataclass(frozen=True)
class AwaitLookUp(Command):
    login: str
    period: str = ""
