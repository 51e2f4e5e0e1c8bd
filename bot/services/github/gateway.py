"""Makes the GitHub client from the settings, when it is first needed."""

from contextlib import AsyncExitStack
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from bot.clock import Clock, Sleep
from bot.errors import CommitcardError
from bot.store.database import Database
from bot.store.pauses import StoredPauses
from config.settings import Settings

if TYPE_CHECKING:
    from bot.sources.github.client import GitHub

# Long enough for search, whose budget lasts a minute. Any longer limit is reported with its reset time.
_PATIENCE_SECONDS = 65


class Gateway:
    def __init__(
        self, settings: Settings, database: Database, clock: Clock, sleep: Sleep, closing: AsyncExitStack
    ) -> None:
        self._settings = settings
        self._database = database
        self._clock = clock
        self._sleep = sleep
        self._closing = closing

    async def token(self) -> str | None:
        return await self.client.credentials.token() if self._settings.has_github_credentials else None

    @cached_property
    def client(self) -> "GitHub":
        import aiohttp

        from bot.sources.github import app, client, credentials, hosts, limits

        settings = self._settings
        if not settings.reads_github:
            raise CommitcardError("That needs GitHub, and COMMITCARD_OFFLINE is set; unset it and try again.")
        host = hosts.Host.of(settings.github_api_url, settings.github_url)
        session = aiohttp.ClientSession(trust_env=True)
        self._closing.push_async_callback(session.close)
        clock = limits.Timekeeper(self._clock, self._sleep)
        identity: credentials.Credentials = credentials.Anonymous()
        if settings.github_app_id:
            installation, key = settings.github_app_installation_id, _private_key(settings)
            identity = app.App(
                session, host, app_id=settings.github_app_id, private_key=key, installation_id=installation, clock=clock
            )
        elif settings.github_token:
            identity = credentials.Token(settings.github_token.get_secret_value())
        return client.GitHub(
            session, host, identity, StoredPauses(self._database), patience=_PATIENCE_SECONDS, clock=clock
        )


def _private_key(settings: Settings) -> str:
    """The key itself, or the path of its file."""
    given = settings.github_app_private_key.get_secret_value() if settings.github_app_private_key else ""
    if "PRIVATE KEY" in given:
        return given.replace("\\n", "\n")
    try:
        return Path(given).expanduser().read_text()
    except (OSError, ValueError):
        raise CommitcardError("GITHUB_APP_PRIVATE_KEY must hold the App's key, or the path of its .pem file.") from None
