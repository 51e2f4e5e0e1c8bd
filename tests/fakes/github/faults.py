"""The ways in which GitHub goes wrong, each behind a switch.

The methods that replace a response all take `times` (None for ever), `after` (requests to let through first) and
`on` (part of a path, or of a GraphQL operation's name).
"""

import json
from collections.abc import Callable
from dataclasses import dataclass

from aiohttp import web

from tests.fakes.github.access import budget_headers

PRIMARY = "API rate limit exceeded."
SECONDARY = "You have exceeded a secondary rate limit. Please wait a few minutes before you try again."


def limited(resource, message, headers, status=None, error_type="RATE_LIMITED"):
    if resource == "graphql" and status in (None, 200):
        return web.json_response({"errors": [{"type": error_type, "message": message}]}, headers=headers)
    return web.json_response({"message": message}, status=status or 403, headers=headers)


@dataclass
class Switch:
    respond: Callable | None = None
    times: int | None = 1
    after: int = 0
    on: str = ""

    def fires(self):
        if self.after:
            self.after -= 1
            return False
        if self.times == 0:
            return False
        self.times = self.times and self.times - 1
        return True


class Faults:
    def __init__(self, clock):
        self._clock = clock
        self.clear()

    def clear(self):
        self._switches, self._holes = [], {}
        # GraphQL gives up on pages or batches larger than this: with that status, or for 200 with partial data.
        self.overload_above, self.overload_status = None, 502
        self.search_times_out_above = None
        self.costly_calendar_above = None  # a timedelta
        self.link_origin = None
        self.git_down = False  # or one repository's name

    def primary_limit(self, seconds=3600, *, status=None, **when):
        def respond(call, request):
            headers = budget_headers(call.resource, 5000, 5000, self._clock.now().timestamp() + seconds)
            return limited(call.resource, PRIMARY, headers, status)

        self._switches.append(Switch(respond, **when))

    def secondary_limit(self, retry_after=None, *, status=None, error_type="RATE_LIMITED", **when):
        def respond(call, request):
            headers = budget_headers(call.resource, 5000, 1, self._clock.now().timestamp() + 3600)
            headers |= {} if retry_after is None else {"retry-after": str(retry_after)}
            return limited(call.resource, SECONDARY, headers, status, error_type)

        self._switches.append(Switch(respond, **when))

    def server_error(self, status=500, **when):
        self.reply(status, "<html>Unicorn!</html>", content_type="text/html", **when)

    def internal_error(self, **when):
        message = "Something went wrong while executing your query. Please include `A1:B2` when reporting this issue."
        self.reply(200, json.dumps({"data": None, "errors": [{"message": message}]}), **when)

    def forbid(self, **when):
        self.reply(403, '{"message": "Resource not accessible by personal access token"}', **when)

    def redirect(self, location, **when):
        self.reply(301, '{"message": "Moved Permanently"}', headers={"location": location}, **when)

    def reply(self, status, text, *, content_type="application/json", headers=None, **when):
        def respond(call, request):
            return web.Response(status=status, text=text, content_type=content_type, headers=headers)

        self._switches.append(Switch(respond, **when))

    def drop_connection(self, **when):
        def respond(call, request):
            request.transport.abort()
            return web.Response()

        self._switches.append(Switch(respond, **when))

    def hole(self, subject, field, *, error_type="SERVICE_UNAVAILABLE", times=None):
        """Fails one GraphQL field of a user, repository, pull request, review or commit (given by its hash)."""
        self._holes[subject, field] = error_type, Switch(times=times)

    def response_for(self, call, request):
        for switch in self._switches:
            if (switch.on in call.path or switch.on in call.operation) and switch.fires():
                return switch.respond(call, request)
        return None

    def hole_in(self, subject, field):
        error_type, switch = self._holes.get((subject, field), (None, None))
        return error_type if switch and switch.fires() else None
