"""The HTTP server: health checks, metrics and GitHub's webhooks."""

from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager, contextmanager

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from bot import metrics
from bot.access import EVERYTHING
from bot.errors import CommitcardError
from bot.services.container import Services
from bot.services.tracking import BadPayload, BadSignature
from handlers.slack.app import Socket

WEBHOOK_PATH = "/github/webhook"

_MAX_PAYLOAD_BYTES = 25 * 2**20  # GitHub sends nothing larger


class CannotListen(CommitcardError):
    pass


@asynccontextmanager
async def listening(host: str, port: int, routes: Iterable[web.RouteDef]) -> AsyncIterator[str]:
    """Yield the address that it listens on."""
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


class HealthRoutes:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._working = False
        self.socket: Socket | None = None
        """Set in Socket Mode."""

    @property
    def routes(self) -> list[web.RouteDef]:
        return [web.get("/healthz", self._alive), web.get("/readyz", self._ready), web.get("/metrics", self._metrics)]

    @contextmanager
    def ready(self) -> Iterator[None]:
        """Report ready for the length of the block."""
        self._working = True
        try:
            yield
        finally:
            self._working = False

    async def _alive(self, _: web.Request) -> web.Response:
        """Check no dependency, since a restart would not fix one, but fail once the socket has been down for long."""
        is_alive = not (self.socket and self.socket.is_stuck)
        return web.json_response({"alive": is_alive}, status=200 if is_alive else 503)

    async def _ready(self, _: web.Request) -> web.Response:
        up = await self._dependencies()
        # Without Redis everything still works, only slower.
        ready = self._working and all(answers for name, answers in up.items() if name != "redis")
        return web.json_response({"ready": ready} | up, status=200 if ready else 503)

    async def _metrics(self, _: web.Request) -> web.Response:
        up = await self._dependencies()
        for name, answers in up.items():
            metrics.up.labels(name).set(answers)
        if up["database"]:
            await self._measure_freshness()
        return web.Response(body=generate_latest(metrics.registry), headers={"Content-Type": CONTENT_TYPE_LATEST})

    async def _dependencies(self) -> dict[str, bool]:
        slack = {"slack": await self.socket.is_connected()} if self.socket else {}
        return await self._services.health.dependencies() | slack

    async def _measure_freshness(self) -> None:
        tracked, now = await self._services.tracking.repositories(EVERYTHING), self._services.clock()
        states = ["failing" if each.error else "synced" if each.fetched_at else "waiting" for each in tracked]
        for state in ("failing", "synced", "waiting"):
            metrics.repositories.labels(state).set(states.count(state))
        oldest = min((each.fetched_at for each in tracked if each.fetched_at), default=now)
        metrics.oldest_fetch_seconds.set((now - oldest).total_seconds())


def webhook_route(services: Services, secret: str) -> web.RouteDef:
    async def receive(request: web.Request) -> web.Response:
        if (request.content_length or 0) > _MAX_PAYLOAD_BYTES:
            raise web.HTTPRequestEntityTooLarge(_MAX_PAYLOAD_BYTES, request.content_length or 0)
        body = await request.clone(client_max_size=_MAX_PAYLOAD_BYTES).read()
        try:
            matters = await services.tracking.on_webhook(secret, request.headers, body)
        except BadSignature as problem:
            raise web.HTTPUnauthorized(text=str(problem)) from None
        except BadPayload as problem:
            raise web.HTTPBadRequest(text=str(problem)) from None
        if matters:
            services.work_is_due.set()
        return web.Response(status=202 if matters else 204)

    return web.post(WEBHOOK_PATH, receive)
