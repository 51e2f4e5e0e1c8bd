"""Webhook deliveries, signed as GitHub signs them."""

import hashlib
import hmac
import json
import uuid
from typing import NamedTuple

from tests.fakes.github import rest_views as views

DEFAULT_ACTIONS = {"pull_request": "closed", "pull_request_review": "submitted", "repository": "edited"}


class Delivery(NamedTuple):
    headers: dict[str, str]
    body: bytes


def signed(secret, event, body, content_type="application/json"):
    headers = {
        "Content-Type": content_type,
        "X-GitHub-Event": event,
        "X-GitHub-Delivery": str(uuid.uuid4()),
        "X-Hub-Signature-256": "sha256=" + hmac.new(secret.encode(), body, hashlib.sha256).hexdigest(),
    }
    return Delivery(headers, body)


def delivery(secret, event, repository, *, branch=None, pull=None, action=None):
    payload = {"repository": views.listed_repository(repository)}
    if event == "push":
        payload |= {"ref": f"refs/heads/{branch or repository.branch}", "after": repository.head}
    else:
        payload["action"] = action or DEFAULT_ACTIONS.get(event)
    if event.startswith("pull_request"):
        payload["pull_request"] = views.pull(pull or repository.pulls[-1])
    return signed(secret, event, json.dumps(payload).encode())
