"""What every reply is made with."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from bot.access import Audience, Viewer
from bot.services.assembly import Services
from bot.services.digests.poster import Poster
from handlers.pages.card import GitHubAccess


@dataclass(frozen=True, slots=True)
class Context:
    services: Services
    viewer: Viewer
    channel: str | None = None
    """Where the command was given, in Slack."""
    poster: Poster | None = None
    identify: Callable[[str], Awaitable[Viewer]] | None = None
    """Says who a mentioned user is."""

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
