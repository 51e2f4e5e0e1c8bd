"""The server, and the checks that every API request goes through."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import aiohttp
from aiohttp import web

from bot.sources.github.app import AppCredentials
from bot.sources.github.client import GitHub
from bot.sources.github.credentials import Anonymous, TokenCredentials
from bot.sources.github.hosts import Host
from bot.sources.github.limits import MemoryRateLimits
from tests.fakes.github import git_http, graph, webhooks
from tests.fakes.github.access import APP_ID, Access, Meter, Refusal, app_private_key
from tests.fakes.github.faults import PRIMARY, Faults, limited
from tests.fakes.github.rest import Rest
from tests.fakes.github.world import World


@dataclass
class Call:
    """A request as it arrived. `arguments` are its query string, or its GraphQL variables."""

    method: str
    path: str
    token: str | None = field(repr=False)
    arguments: dict
    operation: str = ""
    status: int | None = None

    @property
    def resource(self):
        return "graphql" if self.path == "/graphql" else "search" if self.path.startswith("/search/") else "core"


class FakeGitHub(World):
    """Laid out like an Enterprise Server. Its `token` sees everything; an App sees what it is installed on."""

    token = "ghp_fakeTokenThatMustNeverLeak"
    webhook_secret = "fake webhook secret"
    app_id = APP_ID

    def __init__(self):
        super().__init__()
        self.faults, self.meter = Faults(self.clock), Meter(self.clock)
        self.access = Access(self.clock, self.token)
        self.requests, self.git_requests = [], []
        self._bugs = []

    async def __aenter__(self):
        app = web.Application()
        app.router.add_post("/api/graphql", self._serve_api)
        app.router.add_route("*", "/api/v3/{rest:.*}", self._serve_api)
        app.router.add_get("/{owner}/{name}/info/refs", self._serve_git)
        app.router.add_post("/{owner}/{name}/git-upload-pack", self._serve_git)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self.api_url = f"{self.url}/api/v3"
        self.host = Host.of(self.api_url, self.url)
        self.session = aiohttp.ClientSession()
        return self

    async def __aexit__(self, *_):
        await self.session.close()
        await self._runner.cleanup()
        if self._bugs:  # Otherwise the client would take them for an outage, and a test might pass.
            raise self._bugs[0]

    def client(self, credentials=None, *, anonymous=False, pauses=None, max_wait_seconds=120):
        """The real client, pointed here and sharing this clock, so its waits take no time."""
        credentials = credentials or (Anonymous() if anonymous else TokenCredentials(self.token))
        return GitHub(
            self.session,
            self.host,
            credentials,
            pauses or MemoryRateLimits(),
            max_wait_seconds=max_wait_seconds,
            clock=self.clock,
        )

    @property
    def app_private_key(self):
        return app_private_key()

    def install_app(self, owner):
        """Returns the installation's id."""
        installation_id = next(self._ids)
        self.access.installations[installation_id] = self._person(owner)
        return installation_id

    def app_credentials(self, **options):
        options = {"app_id": self.app_id, "private_key": self.app_private_key} | options
        return AppCredentials(self.session, self.host, clock=self.clock, **options)

    def revoke(self, token):
        del self.access.tokens[token]

    def webhook(self, event, repository, *, secret=None, **details):
        """A signed `(headers, body)`. The details are `branch`, `pull` and `action`."""
        subject = self._existing(repository) if isinstance(repository, str) else repository
        return webhooks.delivery(secret or self.webhook_secret, event, subject, **details)

    async def deliver(self, url, delivery):
        """Posts a webhook and returns the status. Posting the same one again is a redelivery."""
        assert urlsplit(url).hostname in ("127.0.0.1", "localhost"), "tests stay on loopback"
        async with self.session.post(url, headers=delivery.headers, data=delivery.body) as response:
            return response.status

    async def _serve_git(self, request):
        self.git_requests.append(Call(request.method, request.path, request.headers.get("authorization"), {}))
        return await git_http.serve(self, request)

    async def _serve_api(self, request):
        path = request.path.removeprefix("/api").removeprefix("/v3")
        token = request.headers["authorization"].partition(" ")[2] if "authorization" in request.headers else None
        call, document = Call(request.method, path, token, dict(request.query)), None
        if call.resource == "graphql":
            body = await request.json()
            document, call.arguments = body["query"], body.get("variables", {})
            call.operation = "".join(re.findall(r"^query (\w+)", document, re.MULTILINE))
        self.requests.append(call)
        try:
            response = self._answer(request, call, document)
        except Refusal as refusal:
            response = web.json_response(refusal.body, status=refusal.status, headers=refusal.headers)
        except Exception as bug:
            self._bugs.append(bug)
            raise
        call.status = response.status
        return response

    def _answer(self, request, call, document):
        if not request.headers.get("user-agent"):
            raise Refusal(403, "Request forbidden by administrative rules. Please send a User-Agent header.")
        if request.headers.get("x-github-api-version", "2022-11-28") != "2022-11-28":
            raise Refusal(400, "Unsupported API version")
        caller = self.access.caller(call.token)
        if document and caller.kind in ("anonymous", "app"):
            raise Refusal(401, "This endpoint requires you to be authenticated.")
        if (fault := self.faults.response_for(call, request)) is not None:
            return fault
        allowed, budget = self.meter.spend(caller, call.resource)
        if not allowed:
            return limited(call.resource, PRIMARY, budget)
        if document:
            return self._graphql(caller, call, document, budget)
        return self._rest(caller, call, request.headers.get("if-none-match"), budget)

    def _graphql(self, caller, call, document, budget):
        most = self.faults.overload_above
        overloaded = most is not None and graph.weight(call.arguments) > most
        if overloaded and self.faults.overload_status != 200:
            raise Refusal(self.faults.overload_status, "We couldn't respond to your request in time.", headers=budget)
        return web.json_response(
            graph.answer(self, caller, document, call.arguments, overloaded=overloaded), headers=budget
        )

    def _rest(self, caller, call, known_etag, budget):
        rest = Rest(self, caller, call)
        try:
            text = json.dumps(rest.answer())
        except Refusal as refusal:
            refusal.headers |= budget
            raise
        etag = f'W/"{hashlib.sha256(text.encode()).hexdigest()}"'
        if etag == known_etag:
            if caller.kind != "anonymous":  # Only then is revalidation free.
                _, budget = self.meter.spend(caller, call.resource, cost=-1)
            return web.Response(status=304, headers=budget | {"etag": etag})
        status = 201 if call.method == "POST" else 200
        return web.json_response(text=text, status=status, headers=budget | rest.headers | {"etag": etag})
