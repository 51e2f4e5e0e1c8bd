"""The commands about digests and teams, and how they are typed."""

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


@dataclass(frozen=True)
class ListTeams(Command):
    pass


@dataclass(frozen=True)
class ShowTeam(Command):
    team: str


@dataclass(frozen=True)
class AddToTeam(Command):
    team: str
    who: str


@dataclass(frozen=True)
class RemoveFromTeam(Command):
    team: str
    who: str


@dataclass(frozen=True)
class DeleteTeam(Command):
    team: str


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


def parse_team(words: Sequence[str]) -> Command:
    who = " ".join(words[2:])
    match [word.lower().strip("`,:") for word in words]:
        case [] | ["list"]:
            return ListTeams()
        case ["add" | "create", team, *_]:
            return AddToTeam(team, who)
        case ["remove", team, _, *_]:
            return RemoveFromTeam(team, who)
        case ["delete", team]:
            return DeleteTeam(team)
        case [team] if team not in ("add", "create", "remove", "delete", "help"):
            return ShowTeam(team)
    raise BadCommand(
        "Try `team list`, `team NAME`, `team add NAME WHO, WHO`, `team remove NAME WHO` or `team delete NAME`."
    )
