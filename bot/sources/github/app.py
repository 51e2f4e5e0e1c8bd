"""Signing in as an installation of a GitHub App."""

import asyncio
from datetime import timedelta

import aiohttp
from gidgethub.apps import get_jwt
from jwt import PyJWTError
from pydantic import AwareDatetime, SecretStr

from bot.sources.github.errors import BadCredentials, NotFound
from bot.sources.github.hosts import Host
from bot.sources.github.limits import SYSTEM_TIMER, MemoryRateLimits, Timer
from bot.sources.github.rest_types import Payload
from bot.sources.github.transport import Transport

# A token handed to git has to outlast the start of a slow clone.
_RENEW_EARLY = timedelta(minutes=5)


class _Installation(Payload):
    id: int


class _InstallationToken(Payload):
    token: SecretStr
    expires_at: AwareDatetime


class _AppJwt:
    """The App's own identity, good only for finding installations and asking for their tokens."""

    def __init__(self, app_id: str, private_key: str) -> None:
        self.key = f"app-{app_id}"
        self._app_id, self._private_key = app_id, private_key

    async def token(self) -> str:
        try:
            return get_jwt(app_id=self._app_id, private_key=self._private_key)
        except (PyJWTError, ValueError, TypeError, AttributeError):
            raise BadCredentials("The GitHub App's private key is unreadable: supply the whole .pem file.") from None

    def discard(self, token: str) -> bool:
        return False


class AppCredentials:
    """Signs in as an installation of a GitHub App. Without an installation id, it uses the only installation."""

    def __init__(
        self,
        session: aiohttp.ClientSession,
        host: Host,
        *,
        app_id: int | str,
        private_key: str,
        installation_id: int | None = None,
        clock: Timer = SYSTEM_TIMER,
    ) -> None:
        self.key = f"app-{app_id}-{installation_id or 'only'}"
        identity = _AppJwt(str(app_id), private_key)
        self._transport = Transport(session, host, identity, MemoryRateLimits(), max_wait_seconds=0, clock=clock)
        self._installation_id, self._clock = installation_id, clock
        self._grant: _InstallationToken | None = None
        self._renewing = asyncio.Lock()

    async def token(self) -> str:
        async with self._renewing:
            if self._grant is None or self._clock.now() >= self._grant.expires_at - _RENEW_EARLY:
                self._grant = await self._new_grant()
            return self._grant.token.get_secret_value()

    def discard(self, token: str) -> bool:
        # Several requests can fail on one token; the later ones must not throw away its successor.
        if self._grant and self._grant.token.get_secret_value() == token:
            self._grant = None
        return True

    async def _new_grant(self) -> _InstallationToken:
        try:
            installation_id = self._installation_id or await self._discover()
            return _InstallationToken.parse(
                await self._transport.post(f"/app/installations/{installation_id}/access_tokens", {})
            )
        except NotFound:
            # Left as it is, this would read as "the repository that you asked for is gone".
            raise BadCredentials("GitHub knows no such installation of the App: check both ids.") from None

    async def _discover(self) -> int:
        installations = [
            installation
            async for page in self._transport.pages("/app/installations", per_page=100)
            for installation in _Installation.parse_each(page.body)
        ]
        if not installations:
            raise BadCredentials("The GitHub App is not installed: install it on your organisation.")
        if len(installations) > 1:
            ids = ", ".join(str(installation.id) for installation in installations)
            raise BadCredentials(f"The GitHub App has several installations: set the installation id to one of {ids}.")
        return installations[0].id
