"""Times a real `commitcard serve` from the outside, from a signed command to its acknowledgement and its card."""

import asyncio
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import median, quantiles
from subprocess import STDOUT, check_output
from typing import NamedTuple

from benchmarks.speed import company
from benchmarks.speed.history import PEOPLE, PROLIFIC
from benchmarks.speed.running import environment, serving, store_in
from benchmarks.speed.slack import Exchange, Slack
from bot.access import MEMBERS
from bot.services.people import People
from bot.store.repositories import add_repository, find_repository

COMMANDS_A_SECOND = 50
_MAX_COMMANDS = 1000
_CACHED_ROUNDS = 300


class Load(NamedTuple):
    p99: float
    sent: int
    lost: int


async def cached_card(slack: Slack, data_dir: Path, settings: Mapping[str, str]) -> tuple[float, float]:
    """Median seconds for the busiest person's card, and for the same message from a bare Bolt app."""
    name = await _busiest(data_dir)
    async with serving(slack, data_dir, settings=settings) as bot, await _bare_bolt(slack, data_dir, bot, name) as bare:
        rounds = [[(await slack.card(url, name)).answered for url in (bot, bare)] for _ in range(_CACHED_ROUNDS)]
    ours, baseline = map(median, zip(*rounds, strict=True))
    return ours, baseline


async def uncached_card(slack: Slack, data_dir: Path) -> float:
    """A median. Each card has a new process, since the generated people share messages, which it would remember."""
    seconds = []
    for person in PROLIFIC:
        async with serving(slack, data_dir) as bot:
            await slack.card(bot, PEOPLE[-2].name)  # loads the list of people, as any earlier command would have
            seconds.append((await slack.card(bot, person.name)).answered)
    return median(seconds)


async def first_cards(slack: Slack, folders: Sequence[Path], programs: Mapping[Path, Path]) -> list[float]:
    """Median seconds for the uncached card of someone with 1,000 commits, for each program with its own data folder."""
    own_code = {"PYTHONPATH": "", "COMMITCARD_SEARCH_BY_MEANING": "0"}
    for program, data_dir in programs.items():
        for command in (("sync", *folders), ("ask", "who added paging?")):  # the question builds any search index
            await asyncio.to_thread(
                check_output, [program, *command], env=environment(data_dir) | own_code, stderr=STDOUT
            )
    rounds = []
    for person in company.PROLIFIC * 2:
        rounds.append([])
        for program, data_dir in programs.items():
            async with serving(slack, data_dir, program, "serve", settings=own_code) as bot:
                await slack.card(bot, company.small_team(0)[0].name)
                rounds[-1].append((await slack.card(bot, person.name)).answered)
    return list(map(median, zip(*rounds, strict=True)))


async def acknowledgements(slack: Slack, data_dir: Path, clone: Path) -> tuple[Load, Load]:
    """While the bot reads `clone` for the first time, and then five seconds of the same for an idle bare Bolt app."""
    name = await _busiest(data_dir)
    async with serving(slack, data_dir) as bot, await _bare_bolt(slack, data_dir, bot, name) as bare:
        ours = await _load(slack, bot, name, asyncio.create_task(_have_synced(data_dir, clone)))
        return ours, await _load(slack, bare, name, asyncio.create_task(asyncio.sleep(5)))


async def _bare_bolt(slack: Slack, data_dir: Path, bot: str, name: str):
    message = data_dir / "message.json"
    message.write_bytes((await slack.card(bot, name)).message)
    return serving(slack, data_dir, sys.executable, "-m", "benchmarks.speed.bare_bolt", message)


async def _load(slack: Slack, url: str, name: str, meanwhile: asyncio.Task[None]) -> Load:
    """Commands go out by the clock, whether or not earlier ones were answered."""
    loop, commands = asyncio.get_running_loop(), []
    started = loop.time()
    while not meanwhile.done() and len(commands) < _MAX_COMMANDS:
        commands.append(asyncio.create_task(slack.command(url, name)))
        await asyncio.sleep(started + len(commands) / COMMANDS_A_SECOND - loop.time())
    outcomes = await asyncio.gather(*commands, return_exceptions=True)
    await meanwhile
    answered = [each for each in outcomes if isinstance(each, Exchange) and each.is_card_of(name)]
    p99 = quantiles([each.acknowledged for each in answered], n=100, method="inclusive")[-1]
    return Load(p99, len(commands), len(commands) - len(answered))


async def _have_synced(data_dir: Path, clone: Path) -> None:
    async with store_in(data_dir) as database, asyncio.timeout(120):
        async with database.writing() as connection:
            await add_repository(connection, "bench/again", str(clone), tracked=True)
        while True:
            await asyncio.sleep(0.2)
            async with database.reading() as connection:
                if (await find_repository(connection, "bench/again")).commits:
                    return


async def _busiest(data_dir: Path) -> str:
    async with store_in(data_dir) as database, database.reading() as connection:
        directory = await People(()).directory(connection, MEMBERS)
    return max(directory.people, key=lambda person: sum(alias.commits for alias in person.aliases)).name
