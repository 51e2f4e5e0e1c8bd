"""The commands about teams, and how they are typed."""

from collections.abc import Sequence
from dataclasses import dataclass

from handlers.commands.base import BadCommand, Command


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
