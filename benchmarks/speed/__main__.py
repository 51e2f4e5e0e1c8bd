"""Prints each speed target beside its baseline. Usage: python -m benchmarks.speed CLONE [--only real|generated]"""

import argparse
import asyncio
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed import answering, history, stores, syncing
from benchmarks.speed.slack import open_slack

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
        ours, bare = await answering.cached_card(slack, data_dir)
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


def main() -> None:
    parts = {"real": on_the_clone, "generated": on_a_generated_history}
    parser = argparse.ArgumentParser(description="Measures each speed target beside its baseline.")
    parser.add_argument("clone", type=lambda text: Path(text).resolve(), help="a full clone of a real repository")
    parser.add_argument("--only", choices=parts)
    given = parser.parse_args()
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    with TemporaryDirectory(prefix="commitcard-bench-") as scratch:
        for name in [given.only] if given.only else parts:
            asyncio.run(parts[name](given.clone, Path(scratch)))


if __name__ == "__main__":
    main()
