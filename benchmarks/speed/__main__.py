"""Prints each speed target beside its baseline. Usage: python -m benchmarks.speed CLONE [--only PART]"""

import argparse
import asyncio
import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed import answering, company, history, scale, stores, syncing
from benchmarks.speed.running import COMMITCARD
from benchmarks.speed.slack import Slack, open_slack
from tests.fakes.postgres import PostgresServer
from tests.fakes.redis import RedisServer

_ROUNDS = 5


def report(work: str, seconds: float, baseline: str, baseline_seconds: float, remark: str = "") -> None:
    times = f"{seconds * 1000:9,.1f} ms  {baseline:<22}{baseline_seconds * 1000:9,.1f} ms"
    print(f"{work:<40}{times}  {seconds / baseline_seconds:5.2f}x  {remark}".rstrip(), flush=True)


async def on_the_clone(clone: Path, scratch: Path) -> None:
    data_dir = scratch / "real"
    cold = syncing.cold_sync(clone, data_dir, _ROUNDS)
    report("Cold sync of the clone", cold.seconds, "git log", cold.git_log)
    counted, warm = await syncing.refresh(clone, scratch / "refreshed", _ROUNDS, cards=5)
    report("Refresh with ten new commits", counted, "the cold sync", cold.seconds)
    report("  and five cards rewarmed", warm, "the cold sync", cold.seconds)
    async with open_slack() as slack:
        ours, bare = await answering.cached_card(slack, data_dir, {})
        report("Command to cached card", ours, "bare Bolt", bare)
        busy, idle = await answering.acknowledgements(slack, data_dir, clone)
        report(
            "Acknowledgement in a cold sync, p99",
            busy.p99,
            "bare Bolt, idle",
            idle.p99,
            f"{busy.lost} of {busy.sent} lost",
        )


async def on_a_generated_history(clone: Path, scratch: Path) -> None:
    data_dir = scratch / "generated"
    cold = syncing.cold_sync(history.generate(scratch / "generated.git", clone), data_dir, rounds=1)
    report("Cold sync of 50,000 generated commits", cold.seconds, "git log", cold.git_log, f"{cold.megabytes:.0f} MB")
    async with open_slack() as slack:
        small = await answering.uncached_card(slack, data_dir)
        await stores.multiply(data_dir, 10)
        report(
            "Uncached card among 500,000 commits", await answering.uncached_card(slack, data_dir), "among 50,000", small
        )


async def in_a_company(clone: Path, scratch: Path, release: Path | None) -> None:
    folders = company.generate(scratch / "company", clone)
    sizes = (len(folders), company.SMALL, 1)
    embedded = [await scale.fill(scale.Store(scratch / f"of-{size}"), folders[:size]) for size in sizes]
    with PostgresServer() as postgres:
        async with RedisServer(scratch) as redis, open_slack() as slack:
            shared = [
                await scale.copied(store, postgres.empty_database(f"of_{size}"), f"{redis.url[:-1]}{number}")
                for number, (store, size) in enumerate(zip(embedded, sizes, strict=True))
            ]
            if release:
                programs = {COMMITCARD: scratch / "ours", release: scratch / "release"}
                ours, theirs = await answering.first_cards(slack, folders[:9], programs)
                report("Uncached card of 1,000 commits", ours, "the release", theirs)
            for title, (whole, few, one) in {"SQLite": embedded, "PostgreSQL and Redis": shared}.items():
                print(title)
                await _at_scale(slack, folders, whole, few, one)


async def _at_scale(
    slack: Slack, folders: Sequence[Path], whole: scale.Store, few: scale.Store, one: scale.Store
) -> None:
    report("Digest of a small repository", await scale.small_digest(whole), "alone", await scale.small_digest(one))
    pushed = [await scale.push_then_read(store, folders) for store in (whole, few)]
    report("CPU of a push, a card and a question", pushed[0], "with 4 repositories", pushed[1])
    widest = ("digest december 2025", *scale.OF_A_YEAR, *scale.OF_ALL_HISTORY)
    for text, seconds in zip(widest, await scale.cpu_of(whole, widest), strict=True):
        report(f"CPU: {text}", seconds, "the target", 1)
    crowd = await scale.crowd(slack, whole)
    remark = f"{crowd.failed} failed; the last reply took {crowd.seconds:.0f} s; {crowd.memory:.0f} MB"
    report(f"Acknowledgement p99, {scale.CROWD} at once", crowd.p99, "the target", 0.1, remark)
    memory, redis = zip(*(await scale.memory_levels(slack, whole, folders))[1::2], strict=True)
    print(f"MB over {scale.PUSHES} pushes:", *map(round, memory), "and in Redis:", *(f"{each:.1f}" for each in redis))
    ours, bare = await answering.cached_card(slack, whole.data_dir, whole.environment)
    report("Command to cached card", ours, "bare Bolt", bare)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measures each speed target beside its baseline.")
    parser.add_argument("clone", type=lambda text: Path(text).resolve(), help="a full clone of a real repository")
    parser.add_argument("--only", choices=("real", "generated", "company"))
    parser.add_argument("--release", type=lambda text: Path(text).absolute(), help="another commitcard to compare with")
    given = parser.parse_args()
    parts = {
        "real": on_the_clone,
        "generated": on_a_generated_history,
        "company": partial(in_a_company, release=given.release),
    }
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    with TemporaryDirectory(prefix="commitcard-bench-") as scratch:
        for name in [given.only] if given.only else parts:
            asyncio.run(parts[name](given.clone, Path(scratch)))


if __name__ == "__main__":
    main()
