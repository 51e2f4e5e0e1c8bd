from datetime import timedelta

import pytest

from bot.sources.github.credentials import TokenCredentials
from bot.sources.github.errors import Forbidden, RateLimited, RequestRejected, Unavailable
from bot.sources.github.limits import MemoryRateLimits
from bot.sources.github.transport import EtagCache
from tests.unit.sources.github.builders import add_pulls, numbers, page_sizes, pages_of

pytestmark = pytest.mark.usefixtures("core")


@pytest.mark.parametrize("status", [None, 403, 429])
async def test_a_primary_limit_is_waited_out(github, either, status):
    github.faults.primary_limit(90, status=status)
    assert (await either.repository("acme/core")).name == "acme/core"
    assert (github.clock.sleeps, len(github.requests)) == ([90], 2)


@pytest.mark.parametrize(("retry_after", "wait"), [(7, 7), (None, 60)])
@pytest.mark.parametrize("status", [None, 403, 429])
async def test_a_secondary_limit_is_waited_out(github, either, status, retry_after, wait):
    github.faults.secondary_limit(retry_after, status=status)
    assert (await either.repository("acme/core")).name == "acme/core"
    assert (github.clock.sleeps, len(github.requests)) == ([wait], 2)


@pytest.mark.parametrize("error_type", ["RATE_LIMITED", "RATE_LIMIT"])
async def test_a_limit_inside_a_200_is_known_by_its_type(github, client, error_type):
    github.faults.reply(200, f'{{"data": null, "errors": [{{"type": "{error_type}", "message": "Slow down"}}]}}')
    await client.repository("acme/core")
    assert github.clock.sleeps == [60]


async def test_writing_about_limits_is_not_a_limit(github, either):
    add_pulls(github, 1, body="API rate limit exceeded", labels=["errors", "documentation_url"])
    assert (numbers(await pages_of(either)), github.clock.sleeps) == ([1], [])


async def test_a_long_limit_ends_with_its_reset_time(github, either):
    github.faults.primary_limit(3000)
    with pytest.raises(RateLimited) as raised:
        await either.repository("acme/core")
    assert raised.value.reset_at == github.clock.now() + timedelta(seconds=3000)
    assert f"{raised.value.reset_at:%H:%M:%S} UTC" in str(raised.value)
    assert github.clock.sleeps == []


@pytest.mark.parametrize(("max_wait_seconds", "sleeps"), [(150, [60]), (10**6, [60, 120, 240, 480])])
async def test_waits_grow_until_patience_or_tries_run_out(github, max_wait_seconds, sleeps):
    github.faults.secondary_limit(times=None)
    with pytest.raises(RateLimited):
        await github.client(max_wait_seconds=max_wait_seconds).account("ada")
    assert github.clock.sleeps == sleeps


async def test_a_reset_that_has_passed_by_our_clock_still_causes_a_wait(github, client):
    github.faults.primary_limit(-5)
    await client.account("ada")
    assert github.clock.sleeps == [60]


async def test_a_spent_budget_stops_every_worker_on_that_resource_only(github):
    pauses = MemoryRateLimits()
    first, second = github.client(pauses=pauses), github.client(pauses=pauses)
    github.meter.limits["core"] = 1
    await first.account("ada")
    with pytest.raises(RateLimited):
        await second.account("boris")
    assert len(github.requests) == 1
    assert await second.repository("acme/core")
    assert await github.client(anonymous=True, pauses=pauses).account("boris")
    assert github.token not in repr(pauses.ends)


async def test_a_secondary_limit_stops_every_resource(github):
    pauses = MemoryRateLimits()
    github.faults.secondary_limit(600)
    with pytest.raises(RateLimited):
        await github.client(pauses=pauses).account("ada")
    with pytest.raises(RateLimited):
        await github.client(TokenCredentials(github.token), pauses=pauses).repository("acme/core")
    assert len(github.requests) == 1


async def test_a_server_may_have_no_limits(github, either):
    github.meter.limits.clear()
    assert (await either.repository("acme/core")).name == "acme/core"


async def test_a_refused_permission_is_not_a_limit(github, either):
    github.faults.forbid()
    with pytest.raises(Forbidden):
        await either.repository("acme/core")
    assert (github.clock.sleeps, len(github.requests)) == ([], 1)


@pytest.mark.parametrize("status", [500, 502, 503, 520])
async def test_server_errors_are_retried_three_times(github, either, status):
    github.faults.server_error(status, times=3)
    assert await either.repository("acme/core")
    github.faults.server_error(status, times=4)
    with pytest.raises(Unavailable):
        await either.repository("acme/core")
    assert (len(github.requests), len(github.clock.sleeps)) == (8, 6)


async def test_dropped_connections_are_retried(github, either):
    github.faults.drop_connection(times=2)
    assert await either.repository("acme/core")
    assert len(github.requests) == 3


async def test_an_outage_ends_in_an_error_and_not_in_an_empty_list(github, client):
    github.faults.server_error(502, times=None)
    with pytest.raises(Unavailable):
        await client.repositories_of("acme")
    assert page_sizes(github, "Repositories") == [100, 50, 25, 12, 6, 3, 1, 1, 1, 1]


@pytest.mark.parametrize(
    ("text", "content_type"),
    [
        ("<html>Sign in</html>", "text/html"),
        ('{"cut": ', "application/json"),
        ("{}", "application/json"),
        ("", "text/plain"),
    ],
)
async def test_nonsense_is_an_outage(github, either, text, content_type):
    github.faults.reply(200, text, content_type=content_type, times=None)
    with pytest.raises(Unavailable):
        await either.repositories_of("acme")


async def test_a_rejected_request_is_not_repeated(github, client):
    github.faults.reply(400, '{"message": "Unsupported API version"}')
    with pytest.raises(RequestRejected, match="400"):
        await client.account("ada")
    assert len(github.requests) == 1


async def test_an_unchanged_answer_is_revalidated_for_free(github, client):
    github.meter.limits["core"] = 2
    first = await client.account("ada")
    assert await client.account("ada") == await client.account("ada") == first
    github.user("ada").company = "Initech"
    assert (await client.account("ada")).company == "Initech"
    assert [call.status for call in github.requests] == [200, 304, 304, 200]


async def test_a_revalidated_page_keeps_its_link(github, anonymous, core):
    for number in range(100):
        github.add_repository(f"acme/r{number}", core.path)
    core.commit("Start")
    assert await anonymous.repositories_of("acme") == await anonymous.repositories_of("acme")
    assert [call.status for call in github.requests] == [200, 200, 304, 304]


def test_the_etag_cache_forgets_the_least_recently_used():
    cache, entry = EtagCache(capacity=300), ("etag", None, "x" * 100, None)
    cache["a"] = cache["b"] = entry
    assert cache["a"] == entry
    cache["c"] = entry
    cache["too large"] = ("etag", None, "x" * 400, None)
    assert list(cache) == ["a", "c"]
