"""Measures the bot in a generated company: the cost of a push, memory over many, a crowd, and the widest questions."""

import asyncio
import resource
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

from aiohttp import request
from prometheus_client.parser import text_string_to_metric_families
from redis.asyncio import Redis

from benchmarks.speed import company
from benchmarks.speed.history import WORDS
from benchmarks.speed.running import serving
from benchmarks.speed.slack import Exchange, Slack
from bot.access import OPERATOR
from bot.questions.query import ConversationState
from bot.records import Signature
from bot.services.container import Services, open_services
from bot.services.sync.importer import no_progress
from bot.store.database import open_database
from bot.store.repositories import due_repositories, request_refresh
from config.manifest import EVENTS_PATH
from config.settings import Settings
from handlers.cli.run import tune_collector
from handlers.commands.context import Context
from handlers.commands.dispatch import dispatch
from handlers.commands.parser import parse_command
from handlers.commands.types import Ask
from handlers.pages.elements import Purpose

PUSHES, CARDS, CROWD = 200, 50, 100
_PUSHES_A_ROUND = 10
_ROUNDS = 9
_LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)
_CROWD_SECONDS = 2
OF_A_YEAR = ("what shipped in 2025?", "who contributed in 2025?", "what was fixed in 2025?", "who knows attention?")
OF_ALL_HISTORY = (
    "how many commits were there?",
    "what did everyone work on?",
    "which repositories are most active?",
    "who is new in 2025?",
    "when was the busiest month?",
    "which areas changed most?",
    "which files have only one author?",
    "who knows python?",
)
_ABOUT_SOMEONE = ("what did {} fix?", "who does {} work with?", "how many commits did {} make in 2025?")
_push_numbers = count(1)


class Store(NamedTuple):
    data_dir: Path
    database_url: str | None = None
    redis_url: str | None = None

    @property
    def environment(self) -> dict[str, str]:
        given = {"DATABASE_URL": self.database_url, "REDIS_URL": self.redis_url, "COMMITCARD_SEARCH_BY_MEANING": "0"}
        return {name: value for name, value in given.items() if value}

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[Services]:
        tune_collector()
        async with open_services(Settings(**self._asdict(), offline=True, search_by_meaning=False)) as services:
            yield services


class Level(NamedTuple):
    """In megabytes."""

    memory: float
    redis: float


class Crowd(NamedTuple):
    p99: float
    failed: int
    seconds: float
    memory: float


async def fill(store: Store, folders: Sequence[Path]) -> Store:
    async with store.opened() as services:
        for number, folder in enumerate(folders):
            await services.tracking.sync_source(OPERATOR, str(folder), no_progress, name=company.name_of(number))
        await services.search.index_words()
    return store


async def copied(store: Store, database_url: str, redis_url: str) -> Store:
    async with store.opened() as services:
        await services.health.copy_to(database_url)
    return Store(store.data_dir, database_url, redis_url)


async def push_then_read(store: Store, folders: Sequence[Path]) -> float:
    """Median CPU seconds, git's included, for a stranger's commit, then a card and a question about someone else."""
    name, seconds = company.small_team(1)[0].name, []
    async with store.opened() as services:

        async def refresh_and_read() -> None:
            await services.repository_sync.refresh(1)
            await _run(services, name)
            await _run(services, f"what did {name} fix?")

        await refresh_and_read()
        for _ in range(_ROUNDS):
            _push_by_a_stranger(folders[0])
            seconds.append(await _cpu(refresh_and_read))
    return median(seconds)


async def cpu_of(store: Store, commands: Sequence[str]) -> list[float]:
    """CPU seconds for each command, once, in a process that has answered another."""
    async with store.opened() as services:
        await _run(services, f"what did {company.small_team(1)[0].name} fix?")
        return [await _cpu(lambda text=text: _run(services, text)) for text in commands]


async def small_digest(store: Store) -> float:
    """Median seconds for a year's digest of one small repository, each in a process that has served a card."""
    seconds = []
    for _ in range(_ROUNDS):
        async with store.opened() as services:
            await _run(services, company.small_team(0)[0].name)
            started = time.perf_counter()
            await _run(services, f"digest {company.name_of(0)} 2025")
            seconds.append(time.perf_counter() - started)
    return median(seconds)


async def memory_levels(slack: Slack, store: Store, folders: Sequence[Path]) -> list[Level]:
    """Measure memory after each round of pushes to the first nine repositories, which all the cards in use are of."""
    small = [person for number in range(company.SMALL) for person in company.small_team(number)]
    wanted = [f"{person.name} {year}" for person in company.PROLIFIC for year in ("", 2025)]
    wanted, found = [*wanted, *(person.name for person in small)][:CARDS], []
    async with (
        serving(slack, store.data_dir, settings=store.environment) as bot,
        open_database(store.database_url, store.data_dir) as database,
    ):
        await slack.command(bot, "who knows attention?")
        for first in range(0, PUSHES, _PUSHES_A_ROUND):
            for number in range(first, first + _PUSHES_A_ROUND):
                _push_by_a_stranger(folders[number % 9])
                async with database.writing() as connection:
                    await request_refresh(connection, number % 9 + 1)
            while await database.cached_read(due_repositories, _LONG_AGO):  # noqa: ASYNC110
                await asyncio.sleep(0.2)
            for words in wanted:
                if not (await slack.command(bot, words)).is_card_of(" ".join(words.split()[:2])):
                    raise ValueError(f"The reply for {words} was no card")
            found.append(Level(await _memory(bot), await _redis_memory(store)))
    return found


async def crowd(slack: Slack, store: Store) -> Crowd:
    """Sends different commands within two seconds: four questions about everyone, and then cards and questions."""
    names = [person.name for person in company.SIGNATURES[: CROWD - len(OF_A_YEAR)]]
    about = (name if at % 2 == 0 else _ABOUT_SOMEONE[at % 3].format(name) for at, name in enumerate(names))
    async with serving(slack, store.data_dir, settings=store.environment) as bot:
        await slack.command(bot, "who added paging?")

        async def send(number: int, text: str) -> Exchange:
            await asyncio.sleep(_CROWD_SECONDS * number / CROWD)
            return await slack.command(bot, text, user=f"U{number + 2}")

        commands = [*OF_ALL_HISTORY[: len(OF_A_YEAR)], *about]
        replies = await asyncio.gather(*map(send, count(), commands))
        memory = await _memory(bot)
    expected = [*["landed"] * len(OF_A_YEAR), *names]
    failed = sum(word.encode() not in each.message for word, each in zip(expected, replies, strict=True))
    p99 = quantiles([each.acknowledged for each in replies], n=100, method="inclusive")[-1]
    return Crowd(p99, failed, max(each.answered for each in replies), memory)


def _push_by_a_stranger(folder: Path) -> None:
    number = next(_push_numbers)
    company.push(folder, Signature(f"Passer {WORDS[number].title()}", f"passer{number}@example.org"), number)


async def _run(services: Services, text: str) -> None:
    # Each question opens a conversation, or it would be narrowed by the one before.
    command = Ask(text, ConversationState()) if text.endswith("?") else parse_command(text)
    page = await dispatch(command, Context(services, OPERATOR, interactive=True))
    if page.purpose is Purpose.ERROR:
        raise ValueError(f"{text}: {page.title}")


async def _cpu(work: Callable[[], Awaitable[None]]) -> float:
    def spent() -> float:
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = spent()
    await work()
    return spent() - before


async def _memory(bot: str) -> float:
    async with request("GET", f"{bot.removesuffix(EVENTS_PATH)}/metrics") as response:
        families = {each.name: each for each in text_string_to_metric_families(await response.text())}
    return families["process_resident_memory_bytes"].samples[0].value / 2**20


async def _redis_memory(store: Store) -> float:
    if store.redis_url is None:
        return 0
    async with Redis.from_url(store.redis_url) as redis:
        return (await redis.info("memory"))["used_memory"] / 2**20
