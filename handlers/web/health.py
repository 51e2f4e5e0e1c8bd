"""/healthz, /readyz and /metrics."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from bot import metrics
from bot.access import MEMBERS
from bot.services.assembly import Services


class Probes:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._working = False
        self.hears_slack: Callable[[], Awaitable[bool]] | None = None
        """Set in Socket Mode."""

    @property
    def routes(self) -> list[web.RouteDef]:
        return [web.get("/healthz", self._alive), web.get("/readyz", self._ready), web.get("/metrics", self._metrics)]

    @contextmanager
    def ready(self) -> Iterator[None]:
        """From when the process has started until it begins to stop."""
        self._working = True
        try:
            yield
        finally:
            self._working = False

    async def _alive(self, _: web.Request) -> web.Response:
        """Asks nothing of others, since a restart would not mend them."""
        return web.json_response({"alive": True})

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
        slack = {"slack": await self.hears_slack()} if self.hears_slack else {}
        return await self._services.health.dependencies() | slack

    async def _measure_freshness(self) -> None:
        tracked, now = await self._services.tracking.repositories(MEMBERS), self._services.clock()
        states = ["failing" if each.error else "synced" if each.fetched_at else "waiting" for each in tracked]
        for state in ("failing", "synced", "waiting"):
            metrics.repositories.labels(state).set(states.count(state))
        oldest = min((each.fetched_at for each in tracked if each.fetched_at), default=now)
        metrics.oldest_fetch_seconds.set((now - oldest).total_seconds())
