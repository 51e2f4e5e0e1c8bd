"""The workspace behind an HTTP server on a free loopback port."""

import json
import time
from collections import defaultdict
from contextlib import suppress

from aiohttp import web

from . import web_api
from .actor import EVENT_SCOPES, User
from .courier import Courier
from .faults import Fault, Gate
from .workspace import SlackError, Workspace

JSON_ARGUMENTS = {"blocks", "files", "message", "metadata", "prompts", "view"}
GONE = {"expired_url", "used_url", "message_not_found"}


class FakeSlack(Workspace):
    """`scopes` and `events` are what the app's manifest asks for; by default it hears every event its scopes allow."""

    ack_seconds = 3

    def __init__(self, scopes=(), events=tuple(EVENT_SCOPES), clock=time.time):
        super().__init__(scopes, clock)
        self.events = set(events)
        self.courier = Courier(self)
        self._faults = defaultdict(list)
        self._gates = []

    async def __aenter__(self):
        app = web.Application(client_max_size=64 * 2**20)
        app.router.add_route("*", "/api/{method}", self._serve_api)
        app.router.add_post("/respond/{turn}", self._serve_response_url)
        app.router.add_post("/upload/{file}", self._serve_upload)
        app.router.add_get("/socket", self.courier.serve_socket)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        host, port = self._runner.addresses[0]
        self.url = f"http://{host}:{port}"
        self.api_url = f"{self.url}/api/"
        self.socket_url = f"ws://{host}:{port}/socket"
        return self

    async def __aexit__(self, *exception):
        for _, gate in self._gates:
            gate.release()
        await self.courier.close()
        await self._runner.cleanup()

    def add_user(self, name, **traits):
        user = User(self, self.new_id("U"), name, **traits)
        self.users[user.id] = user
        return user

    def calls_to(self, method):
        return [args for name, args in self.calls if name == method]

    def deliver_to(self, url):
        """Switches from Socket Mode to signed requests."""
        self.courier.request_url = url

    async def connected(self, count=1):
        await self.until(lambda: len(self.courier.sockets) >= count, f"{count} Socket Mode connection(s)")

    async def drop_sockets(self, warn=True):
        """Tells the app to reconnect, as Slack does every few hours; without `warn`, just hangs up."""
        await self.courier.drop_sockets(warn)

    def fail(self, method, **how):
        """Queues a Fault for a Web API method, "response_url" or "upload_url"."""
        fault = Fault(**how)
        self._faults[_known(method)].append(fault)
        return fault

    def hold(self, method):
        gate = Gate(self.patience)
        self._gates.append((_known(method), gate))
        return gate

    async def _serve_api(self, request):
        method, args = request.match_info["method"], await _arguments(request)
        token = args.pop("token", None) or request.headers.get("authorization", "").removeprefix("Bearer ")
        headers = {"x-oauth-scopes": ",".join(sorted(self.scopes))}

        def act():
            return web.json_response(web_api.call(self, method, args, token), headers=headers)

        def complain(error):
            body = {"ok": False, "error": error.error} | error.details
            return web.json_response(body, status=429 if error.error == "ratelimited" else 200, headers=headers)

        return await self._serve(request, method, args, act, complain)

    async def _serve_response_url(self, request):
        turn, payload = self.turns[request.match_info["turn"]], await request.json()

        def act():
            turn.respond(payload)
            return web.Response(text="ok")

        return await self._serve(request, "response_url", payload, act, _complain_by_status)

    async def _serve_upload(self, request):
        file, content = self.uploads[request.match_info["file"]], await request.read()

        def act():
            file.bytes = content
            return web.Response(text=f"OK - {len(content)}")

        return await self._serve(request, "upload_url", {"file_id": file.id}, act, _complain_by_status)

    async def _serve(self, request, method, args, act, complain):
        """Takes a call past the gates and faults set for its method."""
        self.calls.append((method, args))
        await self.announce()
        for held, gate in self._gates:
            if held == method:
                await gate.pass_through()
        fault = next((fault for fault in self._faults[method] if fault.strikes()), None)
        try:
            if fault is None:
                return act()
            if fault.applied:
                act()
            return _spoil(request, complain(SlackError(fault.error)), fault)
        except SlackError as error:
            return complain(error)
        finally:
            await self.announce()


def _known(method):
    assert method in {*web_api.METHODS, "response_url", "upload_url"}, f"The fake has no method {method}"
    return method


def _spoil(request, response, fault):
    if fault.status:
        response.set_status(fault.status)
    if fault.status == 429:
        response.headers["Retry-After"] = str(fault.retry_after)
    if fault.lose_connection and request.transport:
        request.transport.abort()
    return response


def _complain_by_status(error):
    status = 404 if error.error in GONE else 500 if error.error == "internal_error" else 400
    return web.Response(status=status, text=error.error)


async def _arguments(request):
    has_json = request.content_type == "application/json" and request.body_exists
    args = {**request.query, **(await request.json() if has_json else await request.post())}
    for key in JSON_ARGUMENTS & args.keys():
        with suppress(TypeError, ValueError):  # already decoded, or malformed and left for the method to refuse
            args[key] = json.loads(args[key])
    return args
