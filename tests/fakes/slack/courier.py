"""Carries payloads to the app, over a socket or by signed HTTP, and insists on an ack in time."""

import asyncio
import hashlib
import hmac
import json
import time
from urllib.parse import urlencode

import aiohttp
from aiohttp import web

MAX_SOCKETS = 10
TICKET_SECONDS = 30


class Courier:
    def __init__(self, slack):
        self.request_url = None
        self.sockets = []
        self._slack = slack
        self._open = set()  # includes the sockets that were told to go and have not yet
        self._acks = {}
        self._tickets = {}
        self.is_down = False

    async def deliver(self, kind, payload, retry=0):
        """Returns the body of the app's ack, which is `{}` for a bare one."""
        if not self.request_url:
            await self._slack.connected()
        send = self._post if self.request_url else self._push
        try:
            async with asyncio.timeout(self._slack.ack_seconds):
                return await send(kind, payload, retry)
        except TimeoutError:
            raise AssertionError(f"No ack within {self._slack.ack_seconds} s for {payload}") from None

    # Socket Mode

    def new_ticket(self):
        ticket = self._slack.new_id("ticket-")
        self._tickets[ticket] = self._slack.now + TICKET_SECONDS
        return ticket

    async def serve_socket(self, request):
        if self.is_down or self._tickets.get(request.query.get("ticket"), 0) < self._slack.now:
            self._slack.calls.append(("refused_socket", {}))
            await self._slack.announce()
            raise web.HTTPServiceUnavailable if self.is_down else web.HTTPUnauthorized
        if len(self.sockets) >= MAX_SOCKETS:
            raise web.HTTPTooManyRequests(text="too_many_websockets")
        socket = web.WebSocketResponse(timeout=1)
        await socket.prepare(request)
        await socket.send_json({"type": "hello", "num_connections": len(self.sockets) + 1})
        self.sockets.append(socket)
        self._open.add(socket)
        await self._slack.announce()
        try:
            async for frame in socket:
                ack = frame.json()
                if (waiting := self._acks.get(ack["envelope_id"])) and not waiting.done():
                    waiting.set_result(ack.get("payload") or {})
        finally:
            self._open.discard(socket)
            if socket in self.sockets:
                self.sockets.remove(socket)
        return socket

    async def drop_sockets(self, warn):
        dropped, self.sockets = self.sockets, []
        for socket in dropped:
            await (socket.send_json({"type": "disconnect", "reason": "refresh_requested"}) if warn else socket.close())

    async def close(self):
        await asyncio.gather(*(socket.close() for socket in self._open))

    async def _push(self, kind, payload, retry):
        envelope_id = self._slack.new_id("envelope-")
        envelope = {"envelope_id": envelope_id, "type": kind, "payload": payload}
        if kind == "events_api":
            envelope |= {"retry_attempt": retry, "retry_reason": "timeout" if retry else ""}
        self._acks[envelope_id] = ack = asyncio.get_running_loop().create_future()
        # Slack may pick any connection. Taking turns exposes replicas that do not share state.
        self.sockets.append(self.sockets.pop(0))
        await self.sockets[-1].send_json(envelope | {"accepts_response_payload": kind != "events_api"})
        return await ack

    # HTTP

    async def _post(self, kind, payload, retry):
        if kind == "events_api":
            body, content_type = json.dumps(payload), "application/json"
        else:
            form = payload if kind == "slash_commands" else {"payload": json.dumps(payload)}
            body, content_type = urlencode(form), "application/x-www-form-urlencoded"
        headers = {"content-type": content_type} | self._signature(body)
        if retry:
            headers |= {"x-slack-retry-num": str(retry), "x-slack-retry-reason": "http_timeout"}
        async with aiohttp.request("POST", self.request_url, data=body, headers=headers) as response:
            text = await response.text()
        assert response.status == 200, f"The app answered {response.status} {text!r} to {payload}"
        if not text:
            return {}
        return json.loads(text) if response.content_type == "application/json" else {"text": text}

    def _signature(self, body):
        stamp = str(int(time.time()))  # the app checks it against the real clock, wherever `slack.now` has gone
        digest = hmac.new(self._slack.signing_secret.encode(), f"v0:{stamp}:{body}".encode(), hashlib.sha256)
        return {"x-slack-request-timestamp": stamp, "x-slack-signature": f"v0={digest.hexdigest()}"}
