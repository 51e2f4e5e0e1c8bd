"""Parse what follows the slash command. Slack and `commitcard chat` share this grammar."""

import re
from collections.abc import Callable, Sequence

from bot.errors import CommitcardError
from config.vocabulary import words_in
from handlers.commands.typed import GROUP, tidy, visible, without_urls
from handlers.commands.types import (
    AddToTeam,
    Ask,
    ClaimAlias,
    Command,
    DeleteTeam,
    Erase,
    FindProfile,
    Help,
    Hide,
    ImportTeam,
    Invalid,
    Link,
    ListRestrictions,
    ListSubscriptions,
    ListTeams,
    Merge,
    PostNow,
    PreviewDigest,
    RemoveFromTeam,
    Restrict,
    ShowFeedback,
    ShowLog,
    ShowTeam,
    ShowUnlinked,
    Status,
    Subscribe,
    Track,
    Unhide,
    Unlink,
    Unrestrict,
    Unsubscribe,
    Untrack,
    View,
)

MAX_COMMAND_LENGTH = 500
MENTION = re.compile(r"<@([UW][A-Z\d]+)>")
# What `help` shows.
EXAMPLES = (
    ("octocat", "a card over all history; a login, a name or an address will do"),
    ("octocat june 2026", "one month's summary"),
    ("octocat Q2 2026", "the card for a period, such as last 30 days, since march or 2025-07..2025-12"),
    ("review octocat 2026", "the whole record as a document, for a self-review or a manager"),
    ("platform Q2", "what a team shipped; also for owner/name, or a folder such as owner/name:services/payments"),
    ("github:octocat", "that GitHub account, fetched if no tracked repository has it"),
    ("digest preview", "last month's digest; add repositories, a team or a period"),
    (
        "digest subscribe",
        "post it here every month, or add weekly, quarterly or friday 4pm; also post, list, unsubscribe",
    ),
    ("team add platform octocat, hubot", "make a team for a digest to cover (admins); also list, remove and delete"),
    ("team import @platform", "make a team that follows a user group, or a GitHub team given as org/team (admins)"),
    ("me", "your own card; if I do not know you, say link and your login"),
    ("link list", "confirm who is which contributor, or say link LOGIN @someone; also feedback and log (admins)"),
    ("hide", "leave every card, digest and answer; unhide brings you back, and erase is for good"),
    ("ask who knows src/api?", "an answer with its commits; or mention me, message me, or reply under a shared card"),
    ("status", "tracked repositories and how fresh they are"),
    ("track owner/name", "start tracking a repository, an organisation or a pattern such as acme/api-* (admins)"),
    ("restrict owner/name @group", "limit it to a user group or a channel's members; also unrestrict (admins)"),
    ("untrack owner/name", "stop, and forget its commits (admins)"),
)
_QUESTION_WORDS = words_in("who whos what whats which when where why how did does and only compare")


def parse_command(text: str) -> Command:
    """Parse a typed line. One that cannot be read gives `Invalid`."""
    try:
        first, *rest = tidy(check_length(text)).split() or ["help"]
        subcommand = _SUBCOMMANDS.get(first.lower())
        # A question keeps its quotes, which mark a topic.
        if first.lower() == "ask":
            return Ask(" ".join(text.split()[1:]) or "help")
        if not subcommand and _reads_as_a_question(" ".join([first, *rest])):
            return Ask(text)
        return (subcommand and subcommand(rest)) or FindProfile(visible(" ".join([first, *rest])))
    except CommitcardError as problem:
        return Invalid(str(problem))


def check_length(text: str) -> str:
    if len(text) > MAX_COMMAND_LENGTH:
        raise CommitcardError(f"That is longer than the {MAX_COMMAND_LENGTH} characters that I read; shorten it.")
    return text


def _parse_digest(words: Sequence[str]) -> Command:
    verb, rest = (words[0].lower() if words else "preview"), visible(" ".join(words[1:]))
    match verb:
        case "subscribe":
            return Subscribe(rest)
        case "unsubscribe" | "stop":
            return Unsubscribe(rest)
        case "list":
            return ListSubscriptions(everywhere=rest.lower() == "all")
        case "post":
            return PostNow(rest.removeprefix("now"))
        case "help":
            raise CommitcardError(
                "Try `digest preview [SCOPE] [PERIOD]`, `digest post [SCOPE] [PERIOD]`, `digest list`, "
                "`digest unsubscribe` or `digest subscribe [SCOPE] [weekly|quarterly] [WEEKDAY] [HOUR] [ZONE]`."
            )
    return PreviewDigest(rest if verb == "preview" else visible(" ".join(words)))


def _parse_team(words: Sequence[str]) -> Command:
    who = " ".join(words[2:])
    match [word.lower().strip(",:") for word in words]:
        case [] | ["list"]:
            return ListTeams()
        case ["import", _] | ["import", _, "as", _]:
            return ImportTeam(_team_source(words[1]), "".join(words[3:]).lower())
        case ["add" | "create", team, _] if (group := GROUP.fullmatch(who)) and group[1].startswith("S"):
            return ImportTeam(group[1], team)
        case ["add" | "create", team, *_]:
            return AddToTeam(team, who)
        case ["remove", team, _, *_]:
            return RemoveFromTeam(team, who)
        case ["delete", team]:
            return DeleteTeam(team)
        case [team, *period] if team not in ("add", "create", "import", "remove", "delete", "list", "help"):
            name = visible(words[0]).lower().strip("@,:")
            return FindProfile(" ".join([f"team:{name}", *words[1:]])) if period else ShowTeam(name)
    raise CommitcardError(
        "Try `team list`, `team NAME`, `team add NAME WHO, WHO`, `team import @group`, `team import org/team`, "
        "`team remove NAME WHO` or `team delete NAME`."
    )


def _team_source(word: str) -> str:
    if (group := GROUP.fullmatch(word)) and group[1].startswith("S"):
        return group[1]
    if team := re.fullmatch(r"(?:\S+/orgs/|@)?([\w-]+)/(?:teams/)?([\w-]+)/?", word):
        return f"{team[1]}/{team[2]}".lower()
    raise CommitcardError("Pick a user group from Slack's list, or give a GitHub team as organisation/team.")


def _parse_track(words: Sequence[str]) -> Track:
    match words:
        case [source, "branch" | "--branch", branch]:
            return Track(source, branch)
    return Track(_one_source("track", words))


def _parse_restrict(words: Sequence[str]) -> Command:
    match words:
        case []:
            return ListRestrictions()
        case [source, *_, last] if len(words) <= 3 and (group := GROUP.fullmatch(last)):
            return Restrict(without_urls(source), group[1])
    raise CommitcardError(
        "Try `restrict owner/name @group` or `restrict acme/payroll-* #channel`, picked from Slack's list."
    )


def _parse_link(words: Sequence[str]) -> Command:
    if (text := " ".join(words)).lower() in ("list", "all"):
        return ShowUnlinked()
    if not (who := MENTION.sub("", text).strip()):
        raise CommitcardError("Give a GitHub login or a name in git: `link octocat`, or `link octocat @someone`.")
    return Link(who, _mentioned(text))


def _parse_unlink(words: Sequence[str]) -> Unlink:
    if words and not MENTION.fullmatch(" ".join(words)):
        raise CommitcardError("Type `unlink` for yourself, or `unlink @someone`.")
    return Unlink(_mentioned(" ".join(words)))


def _parse_merge(words: Sequence[str]) -> Merge:
    names = re.split(r" (?:and|with|into) |, ?", " ".join(words))
    if len(names) != 2:
        raise CommitcardError("Name two people, such as `merge octocat and Mona Lisa`.")
    return Merge(*names)


def _parse_claim(words: Sequence[str]) -> ClaimAlias:
    if not words:
        raise CommitcardError("Give the other name or address that is yours, such as `mine octocat`.")
    return ClaimAlias(" ".join(words))


def _mentioned(text: str) -> str:
    return match[1] if (match := MENTION.search(text)) else ""


def _one_source(verb: str, words: Sequence[str]) -> str:
    if len(words) != 1:
        raise CommitcardError(f"Name one repository to {verb}, such as `{verb} owner/name`.")
    return words[0]


def _reads_as_a_question(text: str) -> bool:
    """Tell a question from a name, where either may be typed."""
    first, *rest = text.lower().replace("'", "").replace("’", "").split() or [""]
    return text.rstrip().endswith("?") or (first in _QUESTION_WORDS and bool(rest))


# One that returns None leaves the words to be read as a name.
_SUBCOMMANDS: dict[str, Callable[[Sequence[str]], Command | None]] = {
    "help": lambda _: Help(),
    "--help": lambda _: Help(),
    "review": lambda rest: FindProfile(visible(" ".join(rest)) or "me", View.REVIEW),
    "digest": _parse_digest,
    "team": _parse_team,
    "link": _parse_link,
    "unlink": _parse_unlink,
    "hide": lambda rest: Hide(" ".join(rest)),
    "unhide": lambda rest: Unhide(" ".join(rest)),
    "erase": lambda rest: Erase(" ".join(rest)),
    "merge": _parse_merge,
    "mine": _parse_claim,
    "feedback": lambda rest: None if rest else ShowFeedback(),
    "log": lambda rest: None if rest else ShowLog(),
    "status": lambda rest: None if rest else Status(),
    "restrict": _parse_restrict,
    "unrestrict": lambda rest: Unrestrict(without_urls(_one_source("unrestrict", rest))),
    "track": _parse_track,
    "untrack": lambda rest: Untrack(_one_source("untrack", rest)),
}
