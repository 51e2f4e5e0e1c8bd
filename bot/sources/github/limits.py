"""Rate limits: one budget for each credential and resource, shared by every worker.

https://docs.github.com/en/rest/using-the-rest-api/rate-limits-for-the-rest-api
"""

import asyncio
import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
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

# What work that nobody waits for leaves of a budget: a fifth, and of a small one enough for a lookup.
_RESERVED_SHARE = 0.2
_MIN_RESERVED = 30
_is_sparing = ContextVar("is_sparing", default=False)


@contextmanager
def sparing() -> Iterator[None]:
    """Keep the requests made in this block off the part of each budget that is reserved for people who wait."""
    token = _is_sparing.set(True)
    try:
        yield
    finally:
        _is_sparing.reset(token)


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
        """Pause a resource whose last request is spent, so that nobody has to be refused to find out.

        Sparing work is paused sooner. Returns the end of a pause that holds for everyone.
        """
        numbers = [headers.get(f"x-ratelimit-{name}", "") for name in RateLimit._fields]
        remaining, limit, reset = (int(text) if text.isdecimal() else None for text in numbers)
        if remaining is None or reset is None or (until := datetime.fromtimestamp(reset, UTC)) <= self._clock.now():
            return None
        if remaining <= _reserve(limit or 0):
            await self._pauses.pause(self._key(_spare(resource) if remaining else resource), until)
        return None if remaining else until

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
        scopes = [resource, _EVERY_RESOURCE, *([_spare(resource)] if _is_sparing.get() else [])]
        ends = [await self._pauses.paused_until(self._key(scope)) for scope in scopes]
        return max((end for end in ends if end and end > self._clock.now()), default=None)

    def _key(self, scope: str) -> str:
        return f"{self._credential}:{scope}"


def _reserve(limit: int) -> float:
    return max(_RESERVED_SHARE * limit, min(_MIN_RESERVED, limit / 2))


def _spare(resource: Resource) -> str:
    return f"{resource}:spare"
