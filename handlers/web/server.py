"""The HTTP listener."""

from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager

from aiohttp import web

from bot.errors import CommitcardError


class CannotListen(CommitcardError):
    pass


@asynccontextmanager
async def listening(host: str, port: int, routes: Iterable[web.RouteDef]) -> AsyncIterator[str]:
    """Yields the address that it listens on."""
    application = web.Application()
    application.add_routes(routes)
    runner = web.AppRunner(application, access_log=None, shutdown_timeout=2)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as failure:
            problem = f"I cannot listen on {host}:{port} ({failure.strerror})"
            raise CannotListen(f"{problem}; set COMMITCARD_HOST or COMMITCARD_PORT.") from None
        yield f"http://{host}:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()
