"""Make background work give way: a person who is waiting comes first, then a refresh, then upkeep."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum

# So that a bot which is never idle still gets its background work done.
_LONGEST_WAIT_SECONDS = 5


class Priority(IntEnum):
    UPKEEP = 0
    REFRESH = 1
    REQUEST = 2


class Priorities:
    def __init__(self) -> None:
        self._running: Counter[Priority] = Counter()
        self._one_ended = asyncio.Event()

    @contextmanager
    def running(self, priority: Priority) -> Iterator[None]:
        self._running[priority] += 1
        try:
            yield
        finally:
            self._running[priority] -= 1
            self._one_ended.set()

    async def give_way(self, priority: Priority) -> None:
        """Wait until nothing more urgent is running in this process. Call it before each step of background work."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_LONGEST_WAIT_SECONDS):
                while any(count for other, count in self._running.items() if other > priority):
                    self._one_ended.clear()
                    await self._one_ended.wait()
