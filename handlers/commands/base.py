"""What every command shares: how it is written into a button, and read back."""

from dataclasses import MISSING, dataclass, fields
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


@dataclass(frozen=True)
class Help(Command):
    pass
