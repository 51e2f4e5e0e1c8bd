"""The commands about digests, and how they are typed."""

from collections.abc import Sequence
from dataclasses import dataclass

from handlers.commands.base import BadCommand, Command


@dataclass(frozen=True)
class PreviewDigest(Command):
    """`[SCOPE] [PERIOD]`, as typed. Page 0 is the digest, and the later ones are its thread."""

    words: str = ""
    page: int = 0


@dataclass(frozen=True)
class Subscribe(Command):
    words: str = ""


@dataclass(frozen=True)
class ListSubscriptions(Command):
    pass


@dataclass(frozen=True)
class Unsubscribe(Command):
    """By what was typed, or by a button's subscription."""

    words: str = ""
    subscription: int = 0


def parse_digest(words: Sequence[str]) -> Command:
    verb, rest = (words[0].lower() if words else "preview"), " ".join(words[1:])
    match verb:
        case "subscribe":
            return Subscribe(rest)
        case "unsubscribe":
            return Unsubscribe(rest)
        case "list":
            return ListSubscriptions()
        case "help":
            raise BadCommand(
                "Try `digest preview [SCOPE] [PERIOD]`, `digest subscribe [SCOPE] [weekly] [ZONE]`, `digest list` or "
                "`digest unsubscribe`."
            )
    return PreviewDigest(rest if verb == "preview" else " ".join(words))
