"""Caches for derived values and for repeated reads."""

import asyncio
import logging
import pickle
from collections.abc import Awaitable, Callable, Hashable, Mapping, Sequence
from datetime import timedelta
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Concatenate, Generic, NamedTuple, ParamSpec, TypeVar, cast
from weakref import WeakValueDictionary

from cachetools import LRUCache
from pydantic import TypeAdapter, ValidationError
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.records import Repository
from bot.store.backend import Backend
from bot.store.revisions import current_revision

if TYPE_CHECKING:
    from redis.asyncio import Redis
T = TypeVar("T")
V = TypeVar("V")
logger = logging.getLogger(__name__)

_SHARED_LIFETIME = timedelta(days=1)

P = ParamSpec("P")

_MAX_ANSWERS = 256


class Entry(NamedTuple, Generic[V, T]):
    version: V
    value: T
    size: int = 1


class Cache(Generic[V, T]):
    """The most recently used values in this process. A key holds one version, so a new one replaces the old."""

    def __init__(self, capacity: int, size_of: Callable[[T], int] | None = None) -> None:
        """`capacity` is a number of values, or else of the units of `size_of`."""
        self._size_of = size_of
        self._entries: LRUCache[Hashable, Entry[V, T]] = LRUCache(capacity, attrgetter("size"))
        self._building: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    def peek(self, key: Hashable) -> Entry[V, T] | None:
        """Return what is held for a key, of whatever version."""
        return self._entries.get(key)

    async def get(self, key: Hashable, version: V, build: Callable[[], Awaitable[T]]) -> T:
        """Return a cached value, or build it. Callers who miss the same key at once cause one build."""
        async with self._building.setdefault(key, asyncio.Lock()):
            if (entry := self.peek(key)) and entry.version == version:
                return entry.value
            value = await build()
            size = await asyncio.to_thread(self._size_of, value) if self._size_of else 1
            self._entries.pop(key, None)
            if size <= self._entries.maxsize:
                self._entries[key] = Entry(version, value, size)
            return value

    def clear(self) -> None:
        self._entries.clear()


def pickled_size(value: object) -> int:
    """Measure a value in bytes. In memory it takes a few times as many."""
    return len(pickle.dumps(value))


class SharedCache(Generic[T]):
    """Values that all processes share through Redis, one version for each key."""

    def __init__(self, kind: type[T], redis: "Redis") -> None:
        self._prefix = f"commitcard:{kind.__name__.lower()}:"
        self._codec = TypeAdapter(kind)
        self._redis = redis

    async def get(self, key: str, version: str, build: Callable[[], Awaitable[T]]) -> T:
        key, heading = self._prefix + key, f"{version}\n".encode()
        if (stored := await _unless_down(self._redis.get(key))) and stored.startswith(heading):
            try:
                return self._codec.validate_json(stored.removeprefix(heading))
            except ValidationError:
                logger.info("Rebuilding a value that another version cached")
        value = await build()
        encoded = await asyncio.to_thread(self._codec.dump_json, value)
        await _unless_down(self._redis.set(key, heading + encoded, ex=_SHARED_LIFETIME))
        return value

    async def clear(self) -> None:
        """Delete every value, for when what is outdated must also be gone."""

        async def delete_all() -> None:
            async for key in self._redis.scan_iter(f"{self._prefix}*"):
                await self._redis.delete(key)

        await _unless_down(delete_all())


class RepositoryCache(Generic[T]):
    """A value for each repository, loaded again only for those that have changed."""

    def __init__(self, load: Callable[[AsyncConnection, Sequence[int]], Awaitable[Mapping[int, T]]]) -> None:
        self._load = load
        self._token = ""
        self._entries: dict[int, Entry[int, T]] = {}
        self._loading = asyncio.Lock()

    async def get(self, connection: AsyncConnection, repositories: Sequence[Repository]) -> dict[Repository, T]:
        token = (await current_revision(connection)).token
        async with self._loading:
            if token != self._token:
                self._token, self._entries = token, {}
            held = self._entries
            if due := {r.id: r.serial for r in repositories if r.id not in held or held[r.id].version < r.serial}:
                loaded = await self._load(connection, list(due))
                held |= {key: Entry(serial, loaded[key]) for key, serial in due.items()}
            return {each: held[each.id].value for each in repositories}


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
    """The results of short reads, for as long as the database says that nobody has written."""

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
        return await self.until_written(self._read, read, arguments, tuple(options.items()))

    async def until_written(self, compute: Callable[..., Awaitable[T]], *arguments: Hashable) -> T:
        """Do the same for a function that opens its own connections."""
        # Asked before reading, so that a write in between outdates the answer.
        version = await self._backend.write_version()
        if version is None or version != self._version:
            self._version, self._answers = version, LRUCache(_MAX_ANSWERS)
        answers, key = self._answers, (compute, *arguments)
        if key in answers:
            return cast(T, answers[key])
        answer = answers[key] = await compute(*arguments)
        return answer

    async def _read(
        self, read: Callable[..., Awaitable[T]], arguments: Sequence[object], options: Sequence[tuple[str, object]]
    ) -> T:
        async with self._backend.reading() as connection:
            return await read(connection, *arguments, **dict(options))
