"""The least of Slack that a bot in HTTP mode needs, on loopback. It checks nothing, and so adds little time."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count
from typing import NamedTuple
from urllib.parse import urlencode

from aiohttp import ClientSession, ClientTimeout, web
from slack_sdk.signature import SignatureVerifier

SIGNING_SECRET = "benchmark"
_PATIENCE_SECONDS = 120
_ANSWERS = {
    "auth.test": {"team_id": "T1", "team": "Bench", "bot_id": "B1", "user_id": "U0"},
    "users.lookupByEmail": {"ok": False, "error": "users_not_found"},
}


class Exchange(NamedTuple):
    """Times are in seconds from the sending of the command."""

    acknowledged: float
    answered: float
    message: bytes

    def is_card_of(self, name: str) -> bool:
        """An error comes sooner than a card, and must not pass for one."""
        blocks = json.loads(self.message)["blocks"]
        return any(block["type"] == "header" and name in block["text"]["text"] for block in blocks)


class Slack:
    def __init__(self, session: ClientSession) -> None:
        self.url = ""
        self._session = session
        self._numbers = count()
        self._replies: dict[int, asyncio.Future[tuple[float, bytes]]] = {}

    async def command(self, bot_url: str, text: str, user: str = "U1") -> Exchange:
        number, now = next(self._numbers), str(int(time.time()))
        reply = self._replies[number] = asyncio.Future()
        sender = {"team_id": "T1", "user_id": user, "channel_id": "C1", "response_url": f"{self.url}/replies/{number}"}
        body = urlencode({"command": "/profile", "text": text, **sender})
        headers = {
            "Content-Type": "application/x-www-form-urlencoded",
            "X-Slack-Request-Timestamp": now,
            "X-Slack-Signature": SignatureVerifier(SIGNING_SECRET).generate_signature(timestamp=now, body=body),
        }
        sent = time.perf_counter()
        async with self._session.post(bot_url, data=body, headers=headers, raise_for_status=True):
            acknowledged = time.perf_counter()
        answered, message = await asyncio.wait_for(reply, _PATIENCE_SECONDS)
        return Exchange(acknowledged - sent, answered - sent, message)

    async def card(self, bot_url: str, name: str) -> Exchange:
        exchange = await self.command(bot_url, name)
        if not exchange.is_card_of(name):
            raise ValueError(f"The reply for {name} was no card: {exchange.message[:300]}")
        return exchange

    async def on_api_call(self, request: web.Request) -> web.Response:
        if (method := request.match_info["method"]) == "users.info":
            return web.json_response({"ok": True, "user": {"id": request.query["user"], "team_id": "T1"}})
        return web.json_response({"ok": True, **_ANSWERS[method]})

    async def on_reply(self, request: web.Request) -> web.Response:
        message = await request.read()
        reply = self._replies.pop(int(request.match_info["number"]), None)
        if reply and not reply.done():
            reply.set_result((time.perf_counter(), message))
        return web.Response(text="ok")


@asynccontextmanager
async def open_slack() -> AsyncIterator[Slack]:
    async with ClientSession(timeout=ClientTimeout(total=_PATIENCE_SECONDS)) as session:
        slack, app = Slack(session), web.Application()
        app.add_routes(
            [web.route("*", "/api/{method}", slack.on_api_call), web.post("/replies/{number}", slack.on_reply)]
        )
        runner = web.AppRunner(app, access_log=None)
        await runner.setup()
        try:
            await web.TCPSite(runner, "127.0.0.1", 0).start()
            slack.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
            yield slack
        finally:
            await runner.cleanup()
