"""Reads what follows the slash command. Slack and `commitcard chat` share it."""

from collections.abc import Callable, Sequence

from handlers.commands.base import BadCommand, Command, Help
from handlers.commands.cards import Find
from handlers.commands.digests import parse_digest
from handlers.commands.privacy import Erase, Hide, ShowLog, Unhide, parse_claim, parse_link, parse_merge, parse_unlink
from handlers.commands.questions import Ask, reads_as_a_question
from handlers.commands.teams import parse_team
from handlers.commands.tracking import Status, Track, Untrack

LONGEST_COMMAND = 500


def within_limit(text: str) -> str:
    if len(text) > LONGEST_COMMAND:
        raise BadCommand(f"That is longer than the {LONGEST_COMMAND} characters that I read; shorten it.")
    return text


def parse_command(text: str) -> Command:
    first, *rest = within_limit(text).split() or ["help"]
    subcommand = _SUBCOMMANDS.get(first.lower())
    if not subcommand and reads_as_a_question(text):
        return Ask(text)
    return (subcommand and subcommand(rest)) or Find(" ".join([first, *rest]))


def _one_source(verb: str, words: Sequence[str]) -> str:
    if len(words) != 1:
        raise BadCommand(f"Name one repository to {verb}, such as `{verb} owner/name`.")
    return words[0].strip("`")


# One that returns None leaves the words to be read as a name.
_SUBCOMMANDS: dict[str, Callable[[Sequence[str]], Command | None]] = {
    "help": lambda _: Help(),
    "--help": lambda _: Help(),
    "digest": parse_digest,
    "team": parse_team,
    "link": parse_link,
    "unlink": parse_unlink,
    "hide": lambda rest: Hide(" ".join(rest)),
    "unhide": lambda rest: Unhide(" ".join(rest)),
    "erase": lambda rest: Erase(" ".join(rest)),
    "merge": parse_merge,
    "mine": parse_claim,
    "log": lambda rest: None if rest else ShowLog(),
    "ask": lambda rest: Ask(" ".join(rest) or "help"),
    "status": lambda rest: None if rest else Status(),
    "track": lambda rest: Track(_one_source("track", rest)),
    "untrack": lambda rest: Untrack(_one_source("untrack", rest)),
}
