"""Webhooks. Their payloads are capped and can be lost, so an event is only ever a cue to fetch."""

import hmac
from collections.abc import Mapping
from urllib.parse import parse_qs

from pydantic import AliasPath, Field

from bot.sources.github.errors import BadPayload, BadSignature
from bot.sources.github.records import RepositoryChanged
from bot.sources.github.rest_types import Payload

EVENTS = frozenset({"push", "pull_request", "pull_request_review", "repository"})
_BRANCH = "refs/heads/"


class _Repository(Payload):
    id: int
    full_name: str
    default_branch: str


class _Event(Payload):
    repository: _Repository
    ref: str | None = None
    merged_at: str | None = Field(None, validation_alias=AliasPath("pull_request", "merged_at"))


def read_webhook(secret: str, headers: Mapping[str, str], body: bytes) -> RepositoryChanged | None:
    """Check a delivery's signature, then read it. None means that it changes nothing we keep."""
    headers = {name.lower(): value for name, value in headers.items()}
    verify(secret, body, headers.get("x-hub-signature-256", ""))
    name = headers.get("x-github-event", "")
    if name not in EVENTS:
        return None
    event = _parse(body, headers.get("content-type", ""))
    if not _matters(name, event):
        return None
    ref, repository = event.ref or "", event.repository
    is_elsewhere = ref.startswith(_BRANCH) and ref != _BRANCH + repository.default_branch
    return RepositoryChanged(repository.id, repository.full_name, ref.removeprefix(_BRANCH) if is_elsewhere else None)


def verify(secret: str, body: bytes, signature: str) -> None:
    expected = "sha256=" + hmac.new(secret.encode(), body, "sha256").hexdigest()
    # Anyone can sign with an empty secret, and `compare_digest` raises on text that is not ASCII.
    if not (secret and signature.isascii() and hmac.compare_digest(expected, signature)):
        raise BadSignature


def _parse(body: bytes, content_type: str) -> _Event:
    try:
        if content_type.startswith("application/x-www-form-urlencoded"):
            return _Event.model_validate_json(parse_qs(body.decode())["payload"][0])
        return _Event.model_validate_json(body)
    except (ValueError, KeyError):
        raise BadPayload from None


def _matters(name: str, event: _Event) -> bool:
    if name == "push":
        return (event.ref or "").startswith((_BRANCH, "refs/tags/"))
    # An open pull request's labels and reviews are read when it is merged.
    return name == "repository" or event.merged_at is not None
