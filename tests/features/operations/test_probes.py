"""What an operator sees of a running process, and how it stops."""

import asyncio
import json
import logging
import re
import socket
from pathlib import Path
from urllib.parse import urlsplit

import aiohttp
import pytest
from prometheus_client.parser import text_string_to_metric_families

from bot.access import OPERATOR
from config.settings import Settings
from handlers.logs import LogFormat
from handlers.serve import running_bot
from handlers.slack import app
from tests.conftest import COMMITCARD
from tests.fakes.waiting import eventually
from tests.steps import ask


async def test_health_readiness_and_metrics(core, launch, mira):
    bot = await launch("serve")
    await ask(mira, "ada lindqvist")
    await core.push()
    assert await bot.get("/healthz") == (200, '{"alive": true}')
    assert json.loads((await bot.get("/readyz"))[1]) == {"ready": True, "database": True, "disk": True, "slack": True}

    async def once_refreshed():
        text = (await bot.get("/metrics"))[1]
        return 'name="refresh"' in text and text

    text = await eventually(once_refreshed)
    families = text_string_to_metric_families(text)
    values = {(sample.name, *sample.labels.values()): sample.value for each in families for sample in each.samples}
    assert values["commitcard_reply_seconds_count",] == 1
    assert values["commitcard_job_seconds_count", "refresh", "done"] >= 1
    assert values["commitcard_repositories", "synced"] == values["commitcard_up", "database"] == 1
    assert "acme" not in text


async def test_a_stop_finishes_the_reply_under_way_and_leaves_a_sync_to_resume(core, launch, slack, mira, stalling_git):
    bot = await launch("serve", **stalling_git.environment)
    await core.push(900)
    await core.half_read()
    with slack.hold("users.info") as gate:
        turn = await mira.command("/profile ada lindqvist")
        await gate.reached()
        bot.ask_to_stop()

        async def has_hung_up():
            return not slack.courier.sockets

        await eventually(has_hung_up)
    assert "2 commits" in (await turn.reply()).plain
    assert await bot.status() == 0
    assert {event["level"] for event in bot.events} == {"info"}
    await launch("worker")
    await core.caught_up()


async def test_the_default_port_is_done_without_if_it_is_taken(install, slack_settings, monkeypatch, caplog):
    for name, value in slack_settings.items():
        monkeypatch.setenv(name, value)
    services = await install()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        # As if it were the default: the field is not marked as set.
        services.settings.__dict__["port"] = taken.getsockname()[1]
        async with running_bot(services, answering=False) as address:
            assert address is None
    assert "no health checks" in caplog.text


async def test_a_socket_that_stays_down_fails_the_health_check(install, slack, slack_settings, monkeypatch):
    for name, value in slack_settings.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(app, "_STUCK_AFTER_SECONDS", 0.5)
    monkeypatch.setattr(app, "_WATCH_SECONDS", 0.05)
    async with running_bot(await install(port=0)) as address, aiohttp.ClientSession(address) as session:

        async def status_is(status):
            return (await session.get("/healthz")).status == status

        await eventually(lambda: status_is(200))
        slack.courier.is_down = True
        await slack.drop_sockets(warn=False)
        await eventually(lambda: status_is(503))


async def test_a_webhook_that_is_too_large_is_refused_unread(install, slack_settings, monkeypatch):
    for name, value in slack_settings.items():
        monkeypatch.setenv(name, value)
    async with running_bot(await install(port=0, github_webhook_secret="shared")) as address:
        reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(address).port)
        writer.write(b"POST /github/webhook HTTP/1.1\r\nHost: bot\r\nContent-Length: %d\r\n\r\n" % (25 * 2**20 + 1))
        assert b" 413 " in await reader.readline()
        writer.close()


async def test_a_mirror_goes_when_another_machine_untracks_it(postgres, core, install, tmp_path):
    await core.services.mirrors.sweep()
    await (await install(data_dir=tmp_path / "elsewhere")).tracking.untrack(OPERATOR, "acme/core")
    assert (tmp_path / "data/mirrors/1.git").exists()
    await core.services.mirrors.sweep()
    assert not (tmp_path / "data/mirrors/1.git").exists()


@pytest.mark.parametrize("as_json", [True, False])
@pytest.mark.parametrize(
    "leak",
    [
        "signed with configured-SECRET",
        "password 'p@ss-SECRET' refused",
        "token=xoxb-12-34-SECRET",
        "xapp-1-A0-SECRET",
        "ghs_abcdefghSECRET",
        "github_pat_11AB_SECRET",
        "Authorization: Basic eC1hY2Nlc3MtSECRET==",
        "POST https://hooks.slack.com/commands/T1/2/SECRET failed",
        "response_url=https%3A%2F%2Fhooks.slack.com%2Factions%2FT1%2FSECRET&x=1",
        "{'response_url': 'http://slack.test/respond/SECRET'}",
        "wss://wss-primary.slack.com/link/?ticket=SECRET&app_id=1",
        "redis://:SECRET@cache.test/0",
        "-----BEGIN RSA PRIVATE KEY-----\nSECRET\n-----END RSA PRIVATE KEY-----",
    ],
)
def test_no_secret_reaches_the_log(leak, as_json):
    settings = Settings(slack_signing_secret="configured-SECRET", database_url="postgres://a:p%40ss-SECRET@db.test/c")
    failure = (ValueError, ValueError(leak), None)
    record = logging.LogRecord("aiohttp", logging.ERROR, "", 0, "It failed: %s", (leak,), failure)
    line = LogFormat(settings, as_json=as_json).format(record)
    assert "SECRET" not in line
    assert "It failed" in line and "ValueError" in line


async def test_the_images_health_check(launch, monkeypatch):
    dockerfile = (Path(__file__).parents[3] / "Dockerfile").read_text()
    _, *arguments = json.loads(re.search(r"^HEALTHCHECK .* CMD (.*)", dockerfile, re.MULTILINE)[1])

    async def check():
        return await (await asyncio.create_subprocess_exec(*COMMITCARD, *arguments)).wait()

    worker = await launch("worker")
    # Only now, since the test's own fork server may start with the worker, and would import it.
    await asyncio.to_thread(Path("config.py").write_text, "raise SystemExit(3)")
    monkeypatch.setenv("COMMITCARD_PORT", (await worker.logged("Listening at")).rpartition(":")[2])
    assert await check() == 0
    await worker.kill()
    assert await check() == 1
