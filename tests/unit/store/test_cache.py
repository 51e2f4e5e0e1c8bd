"""Cards are built once, and never outlive their data or reach another audience."""

import asyncio

import pytest

from bot.access import MEMBERS, PUBLIC
from bot.services import profiles
from bot.store.cache import Cache
from tests.fakes.history import BORIS
from tests.templates import built_once


@pytest.fixture
def builds(monkeypatch):
    """Every profile that was built, rather than taken from a cache."""
    built, build = [], profiles.build_profile

    def recording(*arguments, **options):
        built.append(build(*arguments, **options))
        return built[-1]

    monkeypatch.setattr(profiles, "build_profile", recording)
    return built


@pytest.fixture
@built_once
async def core(history, sync):
    repository = history()
    repository.commit("feat: add `search` (#3)", {"search.py": "found = 1\n", "uv.lock": "x\n"})
    await sync(repository, public=True)
    return repository


async def ada(services, audience=MEMBERS):
    person, _ = await services.profiles.find("Ada Lindqvist", audience)
    return (await services.profiles.card(person.id, None, audience)).profile


async def test_the_least_recently_used_value_makes_room():
    cache, built = Cache(2), []
    for key in "abacab":
        await cache.get(key, 1, lambda key=key: asyncio.to_thread(built.append, key))
    assert built == list("abcb")


async def test_a_cache_holds_one_version_of_a_key_within_its_bytes():
    cache = Cache(10, len)
    for key, version, value in [("a", 1, "one"), ("b", 1, "two"), ("b", 2, "three"), ("c", 1, "too long to be held")]:
        await cache.get(key, version, lambda value=value: asyncio.sleep(0, value))
    assert [entry and entry.value for entry in map(cache.peek, "abc")] == ["one", "three", None]
    await cache.get("d", 1, lambda: asyncio.sleep(0, "four"))
    assert [entry and entry.value for entry in map(cache.peek, "abd")] == [None, "three", "four"]


async def test_a_failed_build_is_not_remembered():
    cache = Cache(2)
    with pytest.raises(ValueError, match="seven"):
        await cache.get("key", 1, lambda: asyncio.to_thread(int, "seven"))
    assert await cache.get("key", 1, lambda: asyncio.to_thread(int, "7")) == 7


async def test_many_askers_at_once_cause_one_build(core, services, builds):
    cards = await asyncio.gather(*(ada(services) for _ in range(8)))
    assert cards == builds * 8


async def test_only_a_sync_that_changes_something_outdates_a_card(core, services, sync, builds):
    await ada(services)
    await sync(core)
    await ada(services)
    core.commit("Add tabs")
    await sync(core)
    await ada(services)
    assert [profile.tally.commits for profile in builds] == [1, 2]


async def test_a_strangers_push_elsewhere_outdates_a_card_only_by_the_hour(
    core, history, services, sync, clock, builds
):
    web = history("web")
    web.commit("Begin", by=BORIS)
    await sync(web, "acme/web")
    await ada(services)
    web.commit("Add tabs", by="Chen Wei <chen@acme.test>")
    await sync(web, "acme/web")
    assert (await ada(services)).network.same_organization == 1
    clock.advance(hours=1)
    assert (await ada(services)).network.same_organization == 2
    assert len(builds) == 2


async def test_redis_holds_one_version_of_a_card(redis, core, install, sync):
    services = await install(redis_url=redis.url)
    for commits in (2, 3):
        core.commit("Add tabs")
        await sync(core)
        assert (await ada(services)).tally.commits == commits
    assert len(await redis.run("KEYS", "*")) == 1


async def test_a_sync_by_another_process_outdates_a_card(core, install, sync):
    other = await install()
    await ada(other)
    core.commit("Add tabs")
    await sync(core)
    assert (await ada(other)).tally.commits == 2


async def test_a_card_never_crosses_audiences(redis, core, history, sync, install):
    secret = history("secret")
    secret.commit("Add the merger plan")
    await sync(secret, "acme/secret")
    first, second = await install(redis_url=redis.url), await install(redis_url=redis.url)
    assert (await ada(first)).tally.commits == 2
    assert [(await ada(each, PUBLIC)).repository_names for each in (first, second)] == [["acme/core"]] * 2


async def test_making_a_repository_private_takes_effect_at_once(core, services, sync):
    person = (await ada(services, PUBLIC)).person
    await sync(core, public=False)
    with pytest.raises(profiles.PersonGone):
        await services.profiles.card(person.id, None, PUBLIC)


async def test_cards_that_were_asked_for_are_rewarmed(core, services, sync, builds):
    await ada(services)
    core.commit("Add tabs")
    await sync(core)
    await services.profiles.rewarm(services.priorities)
    assert len(builds) == 2
    assert await ada(services) is builds[1]


async def test_processes_share_cards_through_redis_unless_their_settings_differ(redis, core, install, builds):
    built = await ada(await install(redis_url=redis.url))
    assert await ada(await install(redis_url=redis.url)) == built
    assert len(builds) == 1
    await ada(await install(redis_url=redis.url, timezone="Asia/Tokyo"))
    assert len(builds) == 2
    assert all([await redis.run("TTL", key) > 0 for key in await redis.run("KEYS", "*")])


@pytest.mark.parametrize("trouble", ["flushed", "down", "garbled"])
async def test_a_card_still_comes_when_redis_is_no_help(redis, core, install, trouble):
    built = await ada(await install(redis_url=redis.url))
    if trouble == "garbled":
        for key in await redis.run("KEYS", "*"):
            await redis.run("SET", key, '{"from": "another version"}')
    else:
        await (redis.stop() if trouble == "down" else redis.run("FLUSHALL"))
    assert await ada(await install(redis_url=redis.url)) == built
