"""Processes and servers die, and nothing is lost or posted twice."""

import asyncio
import json
import sys

import pytest

from bot.access import MEMBERS, OPERATOR
from bot.analysis.periods import Period
from bot.analysis.scopes import Scope
from bot.sources.git.clone import BadSource
from bot.sources.git.log import open_reader
from tests.fakes.waiting import eventually
from tests.steps import ask


async def card_of_ada(user):
    return (await ask(user, "ada lindqvist")).plain


async def test_another_machine_finishes_the_sync_of_a_killed_worker(cluster, core, launch, stalling_git):
    doomed = await launch("worker", "a", **stalling_git.environment)
    await core.push(900)
    await core.half_read()
    await launch("worker", "b")
    await doomed.kill()
    assert len(await core.stored()) in (2, 902), "half a sync never counts"
    await core.caught_up()


@pytest.mark.parametrize("slack_took_it", [True, False])
async def test_a_digest_is_posted_once_though_the_bot_is_killed_sending_it(
    postgres, core, services, launch, slack, mira, slack_took_it
):
    channel = slack.add_channel("eng", [mira])
    doomed = await launch("serve", "a")
    if not slack_took_it:
        slack.fail("chat.postMessage", lose_connection="before")
    with slack.hold("chat.postMessage") as gate:
        post = await services.digest_posts.open(OPERATOR, channel.id, Scope(), Period.months(2026, 3))
        await gate.reached()
        await doomed.kill()
    postgres.sql("cards", "UPDATE digest_posts SET due_at = 0")  # the dead process's turn runs out
    await asyncio.gather(launch("serve", "b"), launch("worker", "c"))

    async def is_posted():
        return postgres.sql("cards", f"SELECT state FROM digest_posts WHERE id = {post.id}") == "posted"

    await eventually(is_posted)
    digest, reply = slack.messages(channel)
    assert "March 2026" in digest.text
    assert (reply.thread_ts, reply.plain.count("Ada Lindqvist")) == (digest.ts, 1)


@pytest.mark.parametrize("killed_at", ["users.info", "chat.postMessage"])
async def test_a_question_is_answered_once_though_its_process_is_killed(postgres, core, launch, slack, mira, killed_at):
    channel = slack.add_channel("eng", [mira])
    doomed = await launch("serve", "a")
    with slack.hold(killed_at) as gate:
        asked = await mira.mention(channel, "how many commits did ada lindqvist make?")
        await gate.reached()
        await doomed.kill()
    assert "how many" not in postgres.sql("cards", "TABLE answered_messages")
    postgres.sql("cards", "UPDATE answered_messages SET claimed_at = claimed_at - 60")  # its claim runs out
    await asyncio.gather(launch("serve", "b"), launch("worker", "c"))

    async def is_finished():
        return postgres.sql("cards", "SELECT attempts FROM answered_messages WHERE ticket IS NULL") == "2"

    await eventually(is_finished)
    question, answer = slack.messages(channel)
    assert (answer.thread_ts, "2 commits" in answer.plain) == (question.ts, True)
    assert question == asked.message


@pytest.mark.sqlite
@pytest.mark.skipif(sys.platform != "linux", reason="It limits another process")
async def test_a_full_disk_is_reported_and_a_mention_is_still_answered(core, launch, slack, mira):
    channel = slack.add_channel("eng", [mira])
    bot = await launch("serve")
    bot.fill_disk()
    status, body = await bot.get("/readyz")
    assert (status, json.loads(body)["disk"]) == (503, False)
    asked = await mira.mention(channel, "how many commits did ada lindqvist make?")
    assert "2 commits" in (await asked.reply()).plain
    admin = slack.add_user("olga", admin=True)
    assert "The disk is full" in (await ask(admin, "hide ada lindqvist")).plain
    bot.fill_disk(full=False)
    await asked.retry()
    await core.push()
    await core.caught_up()
    assert len(slack.messages(channel)) == 2


@pytest.mark.parametrize("silent_from_the_start", [True, False])
async def test_a_stop_does_not_wait_for_a_silent_redis(redis, core, launch, mira, silent_from_the_start):
    if silent_from_the_start:
        redis.freeze()
    bot = await launch("serve", REDIS_URL=redis.url)
    redis.freeze()
    assert "2 commits" in await card_of_ada(mira)
    bot.ask_to_stop()
    assert await bot.status() == 0


async def test_cards_and_refreshes_go_on_whatever_happens_to_redis(cluster, redis, core, launch, mira):
    bot = await launch("serve", "a")

    async def flush():
        await redis.run("FLUSHALL")

    async def restart():
        await redis.stop()
        await redis.start()

    for commits, trouble in enumerate((flush, restart, redis.stop), 3):
        await trouble()
        await core.push(by="Ada Lindqvist <ada@acme.test>")
        await core.caught_up()
        assert f"{commits} commits" in await card_of_ada(mira)
    status, body = await bot.get("/readyz")
    assert (status, json.loads(body)["redis"]) == (200, False)
    bot.ask_to_stop()
    assert await bot.status() == 0


async def test_the_bot_starts_and_works_while_redis_is_down(redis, core, launch, mira):
    await redis.stop()
    bot = await launch("serve", REDIS_URL=redis.url)
    await core.push()
    await core.caught_up()
    assert "2 commits" in await card_of_ada(mira)
    assert "check REDIS_URL" in bot.log


async def test_postgres_restarts_in_the_middle_of_a_sync(cluster, postgres, core, launch, stalling_git, mira):
    bot = await launch("serve", "a", **stalling_git.environment)
    await core.push(900)
    await core.half_read()
    postgres.stop()
    try:
        assert "The database is not answering" in await card_of_ada(mira)
        assert [(await bot.get(path))[0] for path in ("/healthz", "/readyz", "/metrics")] == [200, 503, 200]
    finally:
        postgres.start()
    stalling_git.release()
    await core.caught_up()
    assert "2 commits" in await card_of_ada(mira)
    assert (await bot.get("/readyz"))[0] == 200


async def test_a_dropped_socket_is_opened_again_and_a_reply_under_way_still_comes(core, launch, slack, mira):
    await launch("serve")
    with slack.hold("users.info") as gate:
        under_way = await mira.command("/profile ada lindqvist")
        await gate.reached()
        await slack.drop_sockets(warn=False)
    assert "2 commits" in (await under_way.reply()).plain
    await slack.connected()
    assert "2 commits" in await card_of_ada(mira)
    assert len(slack.calls_to("response_url")) == 2


async def test_a_worker_mends_a_corrupt_mirror(core, launch, tmp_path):
    await launch("worker")
    for file in [path for path in (tmp_path / "data/mirrors/1.git/objects").rglob("*") if path.is_file()]:
        file.unlink()
        file.write_text("not what git wrote")
    await core.push(3)
    await core.caught_up()


@pytest.mark.sqlite
async def test_terminal_syncs_beside_the_bot_on_one_file(core, launch, stalling_git, commitcard, history, mira):
    bot = await launch("serve", **stalling_git.environment)
    await core.push(900)
    await core.half_read()
    same = asyncio.create_task(asyncio.to_thread(commitcard, "sync", core.history.url))
    other = history("web")
    core.shas.insert(0, other.commit("feat: add the page"))
    await asyncio.to_thread(commitcard, "sync", other.path)
    assert "3 commits" in await card_of_ada(mira)
    stalling_git.release()
    assert "902 commits" in (await same).stderr
    await core.caught_up()
    assert {event["level"] for event in bot.events} == {"info"}


@pytest.mark.parametrize("with_redis", [True, False])
async def test_several_processes_start_at_once_and_keep_a_promise_once(
    postgres, redis, github, launch, slack, history, with_redis
):
    repository = history()
    repository.commit("feat: add paging")
    github.add_repository("acme/core", repository.path)
    shared = {"REDIS_URL": redis.url} if with_redis else {}
    roles = {"a": "serve", "b": "serve", "c": "worker"}
    processes = await asyncio.gather(*(launch(role, machine, **shared) for machine, role in roles.items()))
    admin = slack.add_user("olga", admin=True)
    await admin.command("/profile track acme/core")

    async def is_kept():
        return slack.calls_to("response_url")[1:] and postgres.sql("cards", "TABLE waiting_replies") == ""

    await eventually(is_kept)
    assert ["1 commit" in await card_of_ada(admin) for _ in "ab"] == [True, True]
    for process in processes:
        process.ask_to_stop()
    assert [await process.status() for process in processes] == [0, 0, 0]
    assert sum("is up to date" in reply["text"] for reply in slack.calls_to("response_url")) == 1


async def test_a_machine_fetches_history_that_it_needs_and_another_synced(postgres, core, install, tmp_path):
    elsewhere = await install(data_dir=tmp_path / "elsewhere")
    [repository] = await elsewhere.tracking.repositories(MEMBERS)
    async with open_reader(await elsewhere.mirrors.objects_of(repository), repository.head) as reader:
        assert list(await reader.graph()) == core.shas


async def test_a_path_that_this_machine_lacks_leaves_its_figures(postgres, history, sync, services, tmp_path, exported):
    repository = history()
    sha = repository.commit("feat: add paging")
    await sync(repository)
    repository.path.rename(tmp_path / "on another machine")
    repository.path.mkdir()  # an empty mount point
    with pytest.raises(BadSource, match="not a git repository"):
        await services.repository_sync.refresh(1)
    assert [row.sha for row in await exported()] == [sha]
    assert (await services.tracking.repositories(MEMBERS))[0].error
