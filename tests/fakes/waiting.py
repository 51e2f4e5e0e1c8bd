"""Waiting for something that gives no signal."""

import asyncio

_PATIENCE_SECONDS = 30


async def eventually(look):
    """Asks `await look()` until it gives something, and returns that."""
    async with asyncio.timeout(_PATIENCE_SECONDS):
        while not (found := await look()):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    return found
