"""What every reply is made with."""

from dataclasses import dataclass

from bot.access import Audience, Viewer
from bot.services.assembly import Services
from handlers.pages.card import Setting


@dataclass(frozen=True, slots=True)
class Context:
    services: Services
    viewer: Viewer

    @property
    def audience(self) -> Audience:
        return self.viewer.audience

    @property
    def setting(self) -> Setting:
        return Setting(self.services.clock(), self.services.settings.github_url)

    @property
    def command_name(self) -> str:
        return self.services.settings.command
