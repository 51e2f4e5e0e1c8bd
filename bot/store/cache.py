"""Caches for derived values and for repeated reads."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Hashable
from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, TypeVar, cast

from cachetools import LRUCache
from pydantic import TypeAdapter, ValidationError
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.backend import Backend

if TYPE_CHECKING:
    from redis.asyncio import Redis
T = TypeVar("T")
logger = logging.getLogger(__name__)

_SHARED_LIFETIME = timedelta(days=1)

P = ParamSpec("P")

_MAX_ANSWERS = 256


class Cache(Generic[T]):
    """The most recently used values in this process, in front of Redis where there is one."""

    def __init__(self, kind: type[T], capacity: int, redis: "Redis | None" = None) -> None:
        self._kind = kind
        self._prefix = f"commitcard:{kind.__name__.lower()}:"
        self._redis = redis
        self._values: LRUCache[str, T] = LRUCache(capacity)
        self._building: dict[str, asyncio.Lock] = {}

    async def get(self, key: str, build: Callable[[], Awaitable[T]]) -> T:
        """Return a cached value, or build it. Callers who miss the same key at once cause one build."""
        try:
            async with self._building.setdefault(key, asyncio.Lock()):
                if key not in self._values:
                    self._values[key] = await self._shared(key, build)
                return self._values[key]
        finally:
            self._building.pop(key, None)

    async def clear(self) -> None:
        """Delete every value, for when what is outdated must also be gone."""
        self._values.clear()
        if redis := self._redis:

            async def delete_all() -> None:
                async for key in redis.scan_iter(f"{self._prefix}*"):
                    await redis.delete(key)

            await _unless_down(delete_all())

    async def _shared(self, key: str, build: Callable[[], Awaitable[T]]) -> T:
        if self._redis is None:
            return await build()
        key = self._prefix + key
        if stored := await _unless_down(self._redis.get(key)):
            try:
                return self._codec.validate_json(stored)
            except ValidationError:
                logger.info("Rebuilding a value that another version cached")
        value = await build()
        encoded = await asyncio.to_thread(self._codec.dump_json, value)
        await _unless_down(self._redis.set(key, encoded, ex=_SHARED_LIFETIME))
        return value

    @cached_property
    def _codec(self) -> TypeAdapter[T]:
        return TypeAdapter(self._kind)


def connect_redis(url: str) -> "Redis":
    """Make a client that gives up quickly: building the value is better than waiting for it."""
    from redis.asyncio import Redis
    from redis.asyncio.retry import Retry
    from redis.backoff import NoBackoff

    client: Redis = Redis.from_url(url, socket_timeout=0.5, socket_connect_timeout=0.5, retry=Retry(NoBackoff(), 1))
    return client


async def _unless_down(request: Awaitable[Any]) -> Any:
    from redis import RedisError

    try:
        return await request
    except (RedisError, OSError) as failure:
        logger.warning("Redis did not answer, so the cache was passed over: %s", failure)
        return None


class ReadCache:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._version: Hashable = None
        self._answers: LRUCache[Hashable, Any] = LRUCache(_MAX_ANSWERS)

    async def __call__(
        self, read: Callable[Concatenate[AsyncConnection, P], Awaitable[T]], *arguments: P.args, **options: P.kwargs
    ) -> T:
        """Run a read, or return its cached result.

        `read` may depend on nothing but the database and its arguments, and its result is shared.
        """
        # Asked before reading, so that a write in between outdates the answer.
        version = await self._backend.write_version()
        if version is None or version != self._version:
            self._version, self._answers = version, LRUCache(_MAX_ANSWERS)
        answers, key = self._answers, (read, *arguments, *options.items())
        if key in answers:
            return cast(T, answers[key])
        async with self._backend.reading() as connection:
            answer = answers[key] = await read(connection, *arguments, **options)
        return answer
