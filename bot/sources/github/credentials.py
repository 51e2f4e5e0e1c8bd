"""Who we are to GitHub. `app.App` is the third kind."""

import hashlib
import re
from typing import Protocol

from bot.sources.github.errors import BadCredentials


class Credentials(Protocol):
    @property
    def key(self) -> str:
        """The name of this credential's rate limit. It is safe to store."""

    async def token(self) -> str | None:
        """Return the token that is good now, for the API and for git."""

    def discard(self, token: str) -> bool:
        """Drop a token that GitHub rejected, and say whether another can be had."""


class Anonymous:
    key = "anonymous"

    async def token(self) -> None:
        return None

    def discard(self, token: str) -> bool:
        return False


class TokenCredentials:
    def __init__(self, token: str) -> None:
        self._token = token.strip()
        if not re.fullmatch(r"[!-~]+", self._token):
            raise BadCredentials("The GitHub token is empty or has stray characters in it: copy it again.")
        self.key = "token-" + hashlib.sha256(self._token.encode()).hexdigest()[:16]

    async def token(self) -> str:
        return self._token

    def discard(self, token: str) -> bool:
        return False
