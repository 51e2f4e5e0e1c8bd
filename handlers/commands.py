"""What can be asked of the bot. Typed text and buttons both become one of these."""

from dataclasses import MISSING, dataclass, fields
from enum import StrEnum
from functools import cache
from typing import Any, ClassVar
from urllib.parse import parse_qsl, urlencode

from pydantic import TypeAdapter

from bot.errors import CommitcardError


class BadCommand(CommitcardError):
    pass


@dataclass(frozen=True)
class Command:
    """A command says what is wanted, never who may have it: that is decided each time it runs."""

    _types: ClassVar[dict[str, type["Command"]]] = {}

    def __init_subclass__(cls) -> None:
        # Buttons in old messages hold these names and their fields' names, so neither can change.
        cls._types[cls.__name__.lower()] = cls

    def encode(self) -> str:
        values = ((field.name, getattr(self, field.name), field.default) for field in fields(self))
        given = {name: value for name, value, default in values if default is MISSING or value != default}
        return f"{type(self).__name__.lower()}?{urlencode(given)}"

    @classmethod
    def decode(cls, text: str) -> "Command":
        name, _, query = text.partition("?")
        try:
            command: Command = _adapter(name).validate_python(dict(parse_qsl(query, keep_blank_values=True)))
        except (KeyError, ValueError):
            raise BadCommand("That button no longer works; type the command again.") from None
        return command


@cache
def _adapter(name: str) -> TypeAdapter[Any]:
    return TypeAdapter(Command._types[name])


class View(StrEnum):
    CARD = "card"
    HISTORY = "history"
    WHY = "why"


@dataclass(frozen=True)
class Help(Command):
    pass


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


@dataclass(frozen=True)
class Ask(Command):
    question: str
    memory: str = ""
    """The conversation that a button continues. Without one, the asker's own latest does."""


@dataclass(frozen=True)
class AskAbout(Command):
    """Invites a question."""

    memory: str


@dataclass(frozen=True)
class Status(Command):
    page: int = 1


@dataclass(frozen=True)
class Track(Command):
    source: str


@dataclass(frozen=True)
class ReportSync(Command):
    repository: int


@dataclass(frozen=True)
class ReportWatch(Command):
    watch: int


@dataclass(frozen=True)
class Untrack(Command):
    source: str
