"""The queue and the recurring refresh, embedded and on real Redis."""

import asyncio
import threading

import pytest

from bot.access import MEMBERS
from bot.errors import CommitcardError
from bot.jobs.queue import Job, Queue, open_queue
from bot.jobs.scheduler import Scheduler
from bot.priorities import Priorities, Priority
from bot.store.repositories import add_repository
from tests.fakes.waiting import eventually
from tests.templates import built_once


@pytest.fixture(params=["embedded", "redis"])
def redis_url(request):
    return request.getfixturevalue("redis").url if request.param == "redis" else None


@pytest.fixture
@built_once
async def core(history, sync):
    repository = history()
    repository.commit("Begin")
    await sync(repository)
    return repository


async def no_courier(ticket):
    raise AssertionError("No reply was promised")


async def until_fetched_at(services, moment):
    """Waits by the time and not by the commits, which a repeat of an earlier refresh may be the one to find."""

    async def look():
        services.work_is_due.set()
        return [each for each in await services.tracking.repositories(MEMBERS) if each.fetched_at == moment]

    return (await eventually(look))[0]


async def test_a_job_that_is_under_way_is_not_queued_again(redis_url):
    started, finish = asyncio.Queue(), asyncio.Event()

    async def work(number):
        started.put_nowait(number)
        await finish.wait()

    async with asyncio.timeout(20), open_queue("test", redis_url, {Job.REFRESH: work}, concurrency=4) as queue:
        await queue.add(Job.REFRESH, 1)
        assert await started.get() == 1
        await queue.add(Job.REFRESH, 1)
        await queue.add(Job.REFRESH, 2)
        assert await started.get() == 2


@pytest.mark.parametrize("failure", [CommitcardError, KeyError])
async def test_a_job_that_fails_does_not_stop_the_next(redis_url, failure):
    done = asyncio.Queue()

    async def work(number):
        done.put_nowait(number)
        raise failure

    async with asyncio.timeout(20), open_queue("test", redis_url, {Job.REFRESH: work}, concurrency=1) as queue:
        await queue.add(Job.REFRESH, 1)
        await queue.add(Job.REFRESH, 2)
        assert {await done.get(), await done.get()} == {1, 2}


async def test_a_repository_is_due_once_an_interval_even_if_it_fails(core, services, clock, tmp_path):
    clock.advance(minutes=14)
    assert (await services.tracking.due()).repositories == []
    clock.advance(minutes=1)
    assert (await services.tracking.due()).repositories == [1]
    core.path.rename(tmp_path / "away")
    with pytest.raises(CommitcardError):
        await services.commit_sync.sync(1)
    assert (await services.tracking.due()).repositories == []


async def test_the_refresh_recurs(redis_url, core, install, clock):
    services = await install(redis_url=redis_url)
    async with Scheduler(services, no_courier, resume=None, poster=None).running():
        for commits in (2, 3):
            core.commit("Add a part")
            clock.advance(minutes=15)
            assert (await until_fetched_at(services, clock())).commits == commits


async def test_a_tick_queues_only_a_few_of_many_due_repositories(services, monkeypatch):
    async with services._database.writing() as connection:
        for number in range(200):
            await add_repository(connection, f"acme/part-{number}", f"/nowhere/{number}", tracked=True)
    queued, ticked = set(), asyncio.Event()

    async def add(_, job, *arguments):
        queued.update(arguments if job is Job.REFRESH else ())

    async def search_is_due():
        ticked.set()

    monkeypatch.setattr(Queue, "add", add)
    monkeypatch.setattr(services.search, "is_due", search_is_due)
    async with asyncio.timeout(20), Scheduler(services, no_courier, resume=None, poster=None).running():
        await ticked.wait()
    assert 0 < len(queued) < 20


@pytest.mark.parametrize("trouble", ["flushed", "restarted"])
async def test_refreshes_go_on_after_redis_loses_everything(redis, core, install, clock, trouble):
    services = await install(redis_url=redis.url)
    async with Scheduler(services, no_courier, resume=None, poster=None).running():
        core.commit("Add search")
        clock.advance(minutes=15)
        await until_fetched_at(services, clock())
        if trouble == "flushed":
            await redis.run("FLUSHALL")
        else:
            await redis.stop()
            await redis.start()
        head = core.commit("Add tabs")
        clock.advance(minutes=15)
        assert (await until_fetched_at(services, clock())).head == head


async def test_a_promise_is_kept_once_blocks_no_other_and_is_given_up_after_a_day(services, clock):
    carried = []

    async def courier(ticket, overdue):
        carried.append((ticket, overdue))
        assert ticket != "broken"
        return None if ticket == "ready" else ticket

    await services.pending_replies.add("broken")
    await services.pending_replies.add("ready")
    await services.pending_replies.add("stuck")
    for hours in (0, 1, 24):
        clock.advance(hours=hours)
        await services.pending_replies.deliver(courier)
    assert carried == [("broken", False), ("ready", False), ("stuck", False), ("stuck", False), ("stuck", True)]
    assert not await services.pending_replies.any()


async def test_the_embedded_queues_leave_threads_for_cards(serving):
    async with serving():
        together = threading.Barrier(16, timeout=20)
        arrivals = await asyncio.gather(*(asyncio.to_thread(together.wait) for _ in range(together.parties)))
    assert sorted(arrivals) == list(range(16))


async def test_background_work_gives_way_to_what_is_more_urgent():
    priorities, order = Priorities(), []

    async def work(priority):
        with priorities.running(priority):
            await priorities.give_way(priority)
            order.append(priority)

    with priorities.running(Priority.REQUEST):
        waiting = asyncio.gather(work(Priority.UPKEEP), work(Priority.REFRESH))
        await asyncio.sleep(0)
        await work(Priority.REQUEST)
    await waiting
    assert order == [Priority.REQUEST, Priority.REFRESH, Priority.UPKEEP]
