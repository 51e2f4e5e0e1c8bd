"""Rate limits: one budget for each credential and resource, shared by every worker.

https://docs.github.com/en/rest/using-the-rest-api/rate-limits-for-the-rest-api
"""

import asyncio
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple, Protocol

from bot.clock import Sleep, system_clock
from bot.sources.github.errors import RateLimited

logger = logging.getLogger(__name__)

Resource = Literal["core", "search", "graphql"]

# A secondary limit is on the credential as a whole.
_EVERY_RESOURCE = "all"
_FIRST_BACKOFF_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Timer:
    now: Callable[[], datetime]
    sleep: Sleep


SYSTEM_TIMER = Timer(system_clock, asyncio.sleep)


class RateLimit(NamedTuple):
    remaining: int
    limit: int
    reset: int
    """In seconds since the epoch."""


class RateLimitStore(Protocol):
    """Where workers tell each other to hold off. Times carry a zone; keys hold no secret."""

    async def paused_until(self, key: str) -> datetime | None:
        """Return the end of the latest pause, which may have passed."""

    async def pause(self, key: str, until: datetime) -> None:
        """Start or extend a pause. It is never shortened."""


class MemoryRateLimits:
    def __init__(self) -> None:
        self.ends: dict[str, datetime] = {}

    async def paused_until(self, key: str) -> datetime | None:
        return self.ends.get(key)

    async def pause(self, key: str, until: datetime) -> None:
        self.ends[key] = max(until, self.ends.get(key, until))


class RateLimiter:
    def __init__(self, credential: str, pauses: RateLimitStore, clock: Timer) -> None:
        self._credential, self._pauses, self._clock = credential, pauses, clock

    async def wait(self, resource: Resource, max_wait_seconds: float) -> float:
        """Sleep until the resource is open, and return how many of the seconds allowed are left."""
        while (until := await self._paused_until(resource)) is not None:
            seconds = (until - self._clock.now()).total_seconds()
            if seconds > max_wait_seconds:
                raise RateLimited(until)
            logger.info("Waiting %.0f s for GitHub's %s rate limit", seconds, resource)
            await self._clock.sleep(seconds)
            max_wait_seconds -= seconds
        return max_wait_seconds

    async def note(self, resource: Resource, headers: Mapping[str, str]) -> datetime | None:
        """Pause a resource whose last request is spent, so that nobody has to be refused to find out."""
        reset = headers.get("x-ratelimit-reset", "")
        if headers.get("x-ratelimit-remaining") != "0" or not reset.isdecimal():
            return None
        until = datetime.fromtimestamp(int(reset), UTC)
        if until <= self._clock.now():
            return None
        await self._pauses.pause(self._key(resource), until)
        return until

    async def back_off(self, resource: Resource, headers: Mapping[str, str], earlier_refusals: int) -> datetime:
        """Pause after a refusal: for as long as GitHub says, else until the reset, else ever longer."""
        retry_after = headers.get("retry-after", "")
        if retry_after.isdecimal():
            seconds = int(retry_after)
        elif reset := await self.note(resource, headers):
            return reset
        else:
            seconds = _FIRST_BACKOFF_SECONDS * 2**earlier_refusals
        until = self._clock.now() + timedelta(seconds=seconds)
        await self._pauses.pause(self._key(_EVERY_RESOURCE), until)
        return until

    async def _paused_until(self, resource: Resource) -> datetime | None:
        ends = [await self._pauses.paused_until(self._key(scope)) for scope in (resource, _EVERY_RESOURCE)]
        return max((end for end in ends if end and end > self._clock.now()), default=None)

    def _key(self, scope: str) -> str:
        return f"{self._credential}:{scope}"
