"""The ways a test can make Slack misbehave."""

import asyncio
from dataclasses import dataclass


@dataclass
class Fault:
    """Spoils the next `times` calls of a method, or all of them when `times` is None."""

    error: str | None = None
    status: int | None = None
    retry_after: int = 1
    lose_connection: str | None = None  # "before" or "after" Slack acts on the call
    applied: bool = False  # Slack acts on the call and reports the error anyway
    times: int | None = 1

    def __post_init__(self):
        assert self.lose_connection in (None, "before", "after")
        self.applied = self.applied or self.lose_connection == "after"
        self.error = self.error or ("ratelimited" if self.status == 429 else "internal_error")

    def strikes(self):
        if self.times is None:
            return True
        self.times -= 1
        return self.times >= 0

    def clear(self):
        self.times = 0


class Gate:
    """Stalls calls of a method until released, or until its `with` block ends."""

    def __init__(self, patience):
        self._patience = patience
        self._reached = asyncio.Event()
        self._released = asyncio.Event()

    async def reached(self):
        """Waits until a call is stalled here."""
        await asyncio.wait_for(self._reached.wait(), self._patience)

    def release(self):
        self._released.set()

    async def pass_through(self):
        self._reached.set()
        await self._released.wait()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.release()
