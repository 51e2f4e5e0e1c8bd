"""Commands about whose record is whose, and the words for them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bot.records import Kind
from handlers.commands.base import BadCommand, Command

MENTION = re.compile(r"<@([UW][A-Z\d]+)>")


@dataclass(frozen=True)
class Link(Command):
    who: str
    user: str = ""


@dataclass(frozen=True)
class Unlink(Command):
    user: str = ""


@dataclass(frozen=True)
class Hide(Command):
    """Here and below, no `who` means the sender."""

    who: str = ""


@dataclass(frozen=True)
class Unhide(Command):
    who: str = ""


@dataclass(frozen=True)
class Erase(Command):
    who: str = ""
    confirmed: bool = False


@dataclass(frozen=True)
class Correct(Command):
    person: int
    period: str = ""
    page: int = 1


@dataclass(frozen=True)
class CorrectCommit(Command):
    sha: str
    kind: Kind | None = None
    ai: bool | None = None


@dataclass(frozen=True)
class Split(Command):
    person: int
    alias: int


@dataclass(frozen=True)
class Merge(Command):
    who: str
    other: str


@dataclass(frozen=True)
class Claim(Command):
    who: str


@dataclass(frozen=True)
class RefuseClaim(Command):
    person: int


@dataclass(frozen=True)
class ShowLog(Command):
    page: int = 1


def parse_link(words: Sequence[str]) -> Link:
    text = " ".join(words)
    if not (who := MENTION.sub("", text).strip()):
        raise BadCommand("Say who you are on GitHub, such as `link octocat`.")
    return Link(who, _mentioned(text))


def parse_unlink(words: Sequence[str]) -> Unlink:
    if words and not MENTION.fullmatch(" ".join(words)):
        raise BadCommand("Type `unlink` for yourself, or `unlink @someone`.")
    return Unlink(_mentioned(" ".join(words)))


def parse_merge(words: Sequence[str]) -> Merge:
    names = re.split(r" (?:and|with|into) |, ?", " ".join(words))
    if len(names) != 2:
        raise BadCommand("Name two people, such as `merge octocat and Mona Lisa`.")
    return Merge(*names)


def parse_claim(words: Sequence[str]) -> Claim:
    if not words:
        raise BadCommand("Give the other name or address that is yours, such as `mine octocat`.")
    return Claim(" ".join(words))


def _mentioned(text: str) -> str:
    return match[1] if (match := MENTION.search(text)) else ""
