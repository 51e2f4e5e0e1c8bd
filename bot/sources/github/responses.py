"""What a response means, decided without any I/O."""

import json
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any, NamedTuple

from bot.sources.github.errors import BadCredentials, Forbidden, NotFound, Overloaded, Rejected, Unavailable


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes


class Throttled(Exception):
    """A refusal that waiting will cure. It never leaves the transport."""

    def __init__(self, headers: Mapping[str, str]) -> None:
        super().__init__()
        self.headers = headers


def raise_for_failure(response: Response) -> None:
    if _is_throttled(response):
        raise Throttled(response.headers)
    match response.status:
        case 200 | 201 | 304:
            return
        case 401:
            raise BadCredentials
        case 403 | 451:
            raise Forbidden
        case 404 | 410:
            raise NotFound
        case 502 | 504:  # How GitHub cuts off work that has run for ten seconds.
            raise Overloaded
        case status if 400 <= status < 500:
            raise Rejected(status, _complaints(response))
        case _:
            raise Unavailable


def _is_throttled(response: Response) -> bool:
    if response.status == HTTPStatus.TOO_MANY_REQUESTS:
        return True
    if response.status == HTTPStatus.FORBIDDEN and (
        response.headers.get("x-ratelimit-remaining") == "0" or "retry-after" in response.headers
    ):
        return True
    # GraphQL reports limits inside a 200. Only complaints count: a commit message may mention rate limits too.
    if response.status == HTTPStatus.FORBIDDEN or (response.status == HTTPStatus.OK and _may_complain(response)):
        complaints = _complaints(response)
        return any(sign in complaints for sign in ("rate limit", "rate_limit", "abuse detection"))
    return False


def _may_complain(response: Response) -> bool:
    """Spares large, healthy answers a second parsing."""
    return b'"errors"' in response.body or b'"documentation_url"' in response.body


def _complaints(response: Response) -> str:
    """The types and messages of a response's errors, in lower case."""
    try:
        body: Any = json.loads(response.body)
    except ValueError:
        return ""
    if not isinstance(body, dict):
        return ""
    errors = body.get("errors")
    sources = [body, *errors] if isinstance(errors, list) else [body]
    return " ".join(
        str(source.get(key, "")) for source in sources if isinstance(source, dict) for key in ("type", "message")
    ).lower()
