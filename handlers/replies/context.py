"""What every reply is made with."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from bot.access import Audience, Viewer
from bot.services.assembly import Services
from bot.services.digests.poster import Poster
from handlers.pages.card import Setting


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
    def setting(self) -> Setting:
        settings = self.services.settings
        return Setting(self.services.clock(), settings.github_url, lacks_token=not settings.has_github_credentials)

    @property
    def command_name(self) -> str:
        return self.services.settings.command
