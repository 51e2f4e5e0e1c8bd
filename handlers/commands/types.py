"""Every command, as data. A typed line, a button, a question and a terminal subcommand each become one of these."""

from collections.abc import Sequence
from dataclasses import MISSING, dataclass, fields
from enum import StrEnum
from functools import cache
from typing import Annotated, Any, ClassVar
from urllib.parse import parse_qsl, urlencode

from pydantic import BeforeValidator, Field, TypeAdapter

from bot.analysis.periods import Period
from bot.questions.query import ConversationState
from bot.questions.state import decode_state, encode_state
from bot.records import Kind, Verdict
from bot.reports.digest import Digest

# How the fields that pydantic cannot read by itself come back from a button.
OptionalPeriod = Annotated[Period | None, BeforeValidator(lambda code: Period.from_code(code) if code else None)]
State = Annotated[ConversationState, BeforeValidator(decode_state)]
IdOrWords = Annotated[int | str, Field(union_mode="left_to_right")]

_BY_WIRE_NAME: dict[str, type["Command"]] = {}


@dataclass(frozen=True)
class Command:
    """Says what is wanted, never who may have it: that is decided each time it runs.

    A command with a `wire_name` can be a button. Messages that were posted hold that name and the names of its
    fields, so neither can change. Without one, nothing that Slack sends can be decoded as the command.
    """

    wire_name: ClassVar[str]

    def __init_subclass__(cls, wire_name: str = "") -> None:
        if wire_name:
            cls.wire_name = wire_name
            _BY_WIRE_NAME[wire_name] = cls

    def encode(self) -> str:
        """Return the command as a button's value, without the fields that have their default."""
        values = ((field.name, getattr(self, field.name), field.default) for field in fields(self))
        given = {name: _to_text(value) for name, value, default in values if default is MISSING or value != default}
        return f"{self.wire_name}?{urlencode(given)}"

    @staticmethod
    def decode(text: str) -> "Command":
        """Parse a button's value. One that cannot be read gives `Invalid`."""
        name, _, query = text.partition("?")
        try:
            command: Command = _adapter(name).validate_python(dict(parse_qsl(query, keep_blank_values=True)))
        except (KeyError, ValueError):
            return Invalid("That button no longer works; type the command again.")
        return command


def _to_text(value: object) -> str:
    if isinstance(value, Period):
        return value.code
    return encode_state(value) if isinstance(value, ConversationState) else str(value)


@cache
def _adapter(wire_name: str) -> TypeAdapter[Any]:
    return TypeAdapter(_BY_WIRE_NAME[wire_name])


@dataclass(frozen=True)
class Invalid(Command):
    """Input that is no command. Running it gives the reason as an error."""

    reason: str


@dataclass(frozen=True)
class Help(Command, wire_name="help"):
    pass


# Profiles


class View(StrEnum):
    CARD = "card"
    HISTORY = "history"
    WHY = "why"
    REVIEW = "review"
    QUALITY = "quality"


@dataclass(frozen=True)
class FindProfile(Command, wire_name="find"):
    """`WHO [PERIOD]`, as typed."""

    words: str
    view: View = View.CARD


@dataclass(frozen=True)
class ShowProfile(Command, wire_name="show"):
    person: int
    period: OptionalPeriod = None
    view: View = View.CARD
    page: int = 1
    topic: str = ""
    """Under Why: a measure, collaborator or skill."""


@dataclass(frozen=True)
class Share(Command, wire_name="share"):
    person: int
    period: OptionalPeriod = None


@dataclass(frozen=True)
class Export(Command, wire_name="export"):
    person: int
    period: OptionalPeriod = None
    view: View = View.CARD


@dataclass(frozen=True)
class LookUpLogin(Command, wire_name="lookuplogin"):
    login: str
    period: OptionalPeriod = None
    view: View = View.CARD


@dataclass(frozen=True)
class AwaitLookup(Command, wire_name="awaitlookup"):
    login: str
    period: OptionalPeriod = None
    view: View = View.CARD


@dataclass(frozen=True)
class Rewrite(Command):
    """Have the language model write its parts of a card now."""

    person: int
    period: Period | None


@dataclass(frozen=True)
class RewriteDigest(Command):
    digest: Digest


# Questions


@dataclass(frozen=True)
class Ask(Command, wire_name="ask"):
    question: str
    memory: State | None = None
    """The conversation to continue. Without one, the asker's own latest is continued."""


@dataclass(frozen=True)
class AskAbout(Command, wire_name="askabout"):
    """Invite a question that continues a conversation."""

    memory: State


@dataclass(frozen=True)
class RateAnswer(Command, wire_name="rate"):
    """The question travels in the button, so that nothing has to store it."""

    verdict: Verdict
    asker: str
    question: str
    read_as: str = ""
    keep_text: bool = False


@dataclass(frozen=True)
class ShowFeedback(Command, wire_name="feedback"):
    page: int = 1


@dataclass(frozen=True)
class BuildIndex(Command):
    """Build the search index now."""


# Digests and teams


@dataclass(frozen=True)
class PreviewDigest(Command, wire_name="previewdigest"):
    """`[SCOPE] [PERIOD]`, as typed. Page 0 is the digest, and the later ones are its thread."""

    words: str = ""
    page: int = 0
    period: OptionalPeriod = None
    """If this is given, the words are the scope alone."""


@dataclass(frozen=True)
class PrintDigest(Command):
    """Give a digest as it would be posted, or as a document."""

    words: str
    when: str | None
    with_thread: bool
    as_document: bool = False


@dataclass(frozen=True)
class ShareDigest(Command, wire_name="sharedigest"):
    words: str
    period: OptionalPeriod


@dataclass(frozen=True)
class ExportDigest(Command, wire_name="exportdigest"):
    words: str
    period: OptionalPeriod


@dataclass(frozen=True)
class ShowGroup(Command, wire_name="group"):
    """The card of a team, a repository or a folder."""

    scope: str
    period: OptionalPeriod
    view: View = View.CARD
    page: int = 1


@dataclass(frozen=True)
class ShareGroup(Command, wire_name="sharegroup"):
    scope: str
    period: OptionalPeriod


@dataclass(frozen=True)
class ExportGroup(Command, wire_name="exportgroup"):
    scope: str
    period: OptionalPeriod
    view: View = View.CARD


@dataclass(frozen=True)
class PostNow(Command, wire_name="postnow"):
    """Post a digest with its thread in this channel. The words are `[SCOPE] [PERIOD]`."""

    words: str = ""


@dataclass(frozen=True)
class AwaitPost(Command, wire_name="awaitpost"):
    post: int


SHARING = (Share, ShareDigest, ShareGroup, PostNow)
"""The commands that need a channel to post in."""


@dataclass(frozen=True)
class PostDigest(Command):
    words: str
    when: str | None
    channel_name: str


@dataclass(frozen=True)
class Subscribe(Command, wire_name="subscribe"):
    words: str = ""


@dataclass(frozen=True)
class ListSubscriptions(Command, wire_name="listsubscriptions"):
    everywhere: bool = False
    page: int = 1


@dataclass(frozen=True)
class Unsubscribe(Command, wire_name="unsubscribe"):
    """Stop a digest, chosen by what was typed or by a button's subscription."""

    words: str = ""
    subscription: int = 0


@dataclass(frozen=True)
class ListTeams(Command, wire_name="listteams"):
    pass


@dataclass(frozen=True)
class ShowTeam(Command, wire_name="showteam"):
    team: str


@dataclass(frozen=True)
class AddToTeam(Command, wire_name="addtoteam"):
    team: str
    who: str


@dataclass(frozen=True)
class RemoveFromTeam(Command, wire_name="removefromteam"):
    team: str
    who: str


@dataclass(frozen=True)
class ImportTeam(Command):
    source: str
    """A user group's id, or `organisation/team` on GitHub."""
    team: str = ""
    """Without one, the team takes its source's name."""


@dataclass(frozen=True)
class DeleteTeam(Command, wire_name="deleteteam"):
    team: str


# Repositories


@dataclass(frozen=True)
class Status(Command, wire_name="status"):
    page: int = 1


@dataclass(frozen=True)
class Track(Command, wire_name="track"):
    source: str
    branch: str | None = None


@dataclass(frozen=True)
class Untrack(Command, wire_name="untrack"):
    source: str


@dataclass(frozen=True)
class Restrict(Command):
    source: str
    group: str
    """The id of a user group or a channel."""


@dataclass(frozen=True)
class Unrestrict(Command):
    source: str


@dataclass(frozen=True)
class ListRestrictions(Command, wire_name="restrictions"):
    page: int = 1


@dataclass(frozen=True)
class ReportSync(Command, wire_name="reportsync"):
    repository: int


@dataclass(frozen=True)
class ReportPattern(Command, wire_name="reportwatch"):
    watch: int
    """The tracked pattern's id."""


@dataclass(frozen=True)
class Sync(Command):
    """Track and sync sources now, or refresh everything. A source may be any path or host."""

    sources: Sequence[str]
    name: str | None = None
    public: bool | None = None
    branch: str | None = None


# Records. An empty `who` or `user` means the sender.


@dataclass(frozen=True)
class Link(Command, wire_name="link"):
    who: str
    user: str = ""


@dataclass(frozen=True)
class Unlink(Command, wire_name="unlink"):
    user: str = ""


@dataclass(frozen=True)
class ShowUnlinked(Command, wire_name="unlinked"):
    page: int = 1


@dataclass(frozen=True)
class ConfirmLink(Command, wire_name="confirmlink"):
    user: str
    person: int
    page: int = 0
    """The page of the unlinked to show next, or 0 for the Home tab."""


@dataclass(frozen=True)
class Hide(Command, wire_name="hide"):
    who: str = ""


@dataclass(frozen=True)
class Unhide(Command, wire_name="unhide"):
    who: str = ""


@dataclass(frozen=True)
class Erase(Command, wire_name="erase"):
    who: str = ""
    confirmed: bool = False


@dataclass(frozen=True)
class ShowAliases(Command):
    who: str


@dataclass(frozen=True)
class ShowCorrections(Command, wire_name="correct"):
    person: int
    period: OptionalPeriod = None
    page: int = 1


@dataclass(frozen=True)
class CorrectCommit(Command, wire_name="correctcommit"):
    sha: str
    kind: Kind | None = None
    ai: bool | None = None


@dataclass(frozen=True)
class Split(Command, wire_name="split"):
    person: IdOrWords
    alias: IdOrWords


@dataclass(frozen=True)
class Merge(Command, wire_name="merge"):
    who: str
    other: str


@dataclass(frozen=True)
class ClaimAlias(Command, wire_name="claim"):
    who: str


@dataclass(frozen=True)
class RefuseClaim(Command, wire_name="refuseclaim"):
    person: int


@dataclass(frozen=True)
class ShowLog(Command, wire_name="showlog"):
    page: int = 1


# The Home tab


@dataclass(frozen=True)
class Home(Command, wire_name="home"):
    pass


class HomeForm(StrEnum):
    """A form on the Home tab. Its value is the subcommand that it stands for."""

    LINK = "link"
    TRACK = "track"
    DIGEST = "digest"


@dataclass(frozen=True)
class OpenForm(Command, wire_name="prompt"):
    """Open a form, for where nothing can be typed."""

    question: HomeForm
