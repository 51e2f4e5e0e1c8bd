from urllib.parse import urlencode

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from bot.sources.github.errors import BadPayload, BadSignature
from bot.sources.github.records import RepositoryChanged
from bot.sources.github.webhooks import EVENTS, read_webhook, verify
from tests.fakes.github.webhooks import signed
from tests.unit.sources.github.builders import add_pulls

pytestmark = pytest.mark.usefixtures("core")


def test_githubs_published_test_vector_passes_and_nothing_near_it_does():
    secret = "It's a Secret to Everybody"
    signature = "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"
    verify(secret, b"Hello, World!", signature)
    with pytest.raises(BadSignature):
        verify(secret, b"Hello, World!\n", signature)


@pytest.mark.parametrize("event", sorted(EVENTS))
async def test_an_event_cues_its_repository(github, event):
    add_pulls(github, 1)
    headers, body = github.webhook(event, "acme/core")
    expected = RepositoryChanged(github.repository("acme/core").id, "acme/core")
    assert read_webhook(github.webhook_secret, headers, body) == expected


@pytest.mark.parametrize("event", ["pull_request", "pull_request_review", "star"])
async def test_what_changes_no_figure_is_no_cue(github, event):
    add_pulls(github, 1, state="OPEN")
    assert read_webhook(github.webhook_secret, *github.webhook(event, "acme/core")) is None


@pytest.mark.parametrize("signature", ["", "sha256=", "sha256=é", "sha256=" + "0" * 64])
async def test_a_wrong_signature_is_refused(github, signature):
    headers, body = github.webhook("push", "acme/core")
    with pytest.raises(BadSignature):
        read_webhook(github.webhook_secret, headers | {"X-Hub-Signature-256": signature}, body)


def test_an_empty_secret_accepts_nothing():
    with pytest.raises(BadSignature):
        read_webhook("", *signed("", "ping", b"{}"))


@pytest.mark.parametrize("body", [b"", b"[]", b"\xff", b'{"repository": null}'])
def test_an_unreadable_payload_is_refused(body):
    with pytest.raises(BadPayload):
        read_webhook("secret", *signed("secret", "push", body))


async def test_a_form_encoded_delivery_is_read(github):
    form = urlencode({"payload": github.webhook("push", "acme/core").body}).encode()
    cue = read_webhook("secret", *signed("secret", "push", form, "application/x-www-form-urlencoded"))
    assert cue.repository_name == "acme/core"


async def test_a_delivery_survives_http(github):
    cues = []

    async def receive(request):
        cues.append(read_webhook(github.webhook_secret, request.headers, await request.read()))
        return web.Response(status=202)

    async with RawTestServer(receive) as server:
        assert await github.deliver(str(server.make_url("/")), github.webhook("push", "acme/core")) == 202
    assert [cue.repository_name for cue in cues] == ["acme/core"]
