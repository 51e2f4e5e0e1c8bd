"""What a command runs with: the services, the viewer, and what the surface that it came from can do."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from bot.access import Audience, Viewer
from bot.errors import CommitcardError
from bot.services.container import Services
from bot.services.digests.delivery import Poster
from bot.services.links import Roster
from bot.services.sync.importer import Progress
from handlers.commands.types import Command
from handlers.pages.card import GitHubAccess
from handlers.pages.elements import Page


class Chat(Protocol):
    """What a command can do in Slack besides replying."""

    async def identify(self, user_id: str) -> Viewer:
        """Find out who a mentioned user is."""

    async def display_name(self, user_ids: Sequence[str], addresses: Sequence[str]) -> str | None:
        """Find what Slack calls the first active user with one of these ids, or else with one of these addresses."""

    async def readers(self) -> Audience:
        """Find out who would read a post where the command was given."""

    async def share(self, page: Page) -> str | None:
        """Post a page where the command was given, and return its `ts` if that is known."""

    async def send_file(self, name: str, page: Page) -> None:
        """Send the viewer a page as a Markdown file."""


class Terminal(Protocol):
    """Where a command reports on work that it does itself, since a terminal has no worker."""

    def say(self, message: str) -> None: ...

    def progress(self, subject: str) -> AbstractContextManager[Progress]: ...


class Thread(NamedTuple):
    """A conversation that the next question can follow on from without a button."""

    keys: tuple[str, ...] = ()
    """What its state is stored under."""
    readers: Audience | None = None
    """None where only the asker reads it."""


@dataclass(frozen=True, slots=True)
class Context:
    services: Services
    viewer: Viewer
    channel: str | None = None
    poster: Poster | None = None
    chat: Chat | None = None
    terminal: Terminal | None = None
    thread: Thread | None = None
    interactive: bool = True
    """False where no button can be pressed, so a long page comes whole."""
    roster: Roster | None = None
    me: int | None = None
    """The person whom "I" means in a question, in place of the viewer's link."""

    @property
    def audience(self) -> Audience:
        return self.viewer.audience

    @property
    def github(self) -> GitHubAccess:
        settings = self.services.settings
        return GitHubAccess(settings.github_url, lacks_token=not settings.has_github_credentials)

    @property
    def command_name(self) -> str:
        return self.services.settings.command

    def require_channel(self) -> tuple[str, Poster]:
        if self.channel is None or self.poster is None:
            raise CommitcardError("That works only in a Slack channel; `digest preview` works anywhere.")
        return self.channel, self.poster

    def require_roster(self) -> Roster:
        if self.roster is None:
            raise CommitcardError("That works only in Slack.")
        return self.roster

    def page_number(self, number: int) -> int | None:
        """Return the page to show, or None for all of them."""
        return number if self.interactive else None

    async def run_if_no_worker(self, subject: str, job: Callable[[Progress], Awaitable[object]]) -> None:
        """Run a job that the reply needs, in a terminal. A job stores its failure, which the reply then reports."""
        if self.terminal:
            with suppress(CommitcardError), self.terminal.progress(subject) as progress:
                await job(progress)


Routes = Mapping[type[Command], Callable[[Any, Context], Awaitable[Page]]]
