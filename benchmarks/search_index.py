"""Measure the time and the space that the search index takes, beside those of the sync that it follows.

Usage: python -m benchmarks.search_index CLONE...
"""

import asyncio
import sqlite3
import sys
import time
from collections.abc import Awaitable, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.access import OPERATOR
from bot.services.container import open_services
from bot.services.sync.importer import no_progress
from config.settings import Settings


def megabytes(folder: Path) -> float:
    with closing(sqlite3.connect(folder / "commitcard.db")) as database:
        [(size,)] = database.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
    return float(size) / 1e6


async def report(name: str, work: Awaitable[object], folder: Path) -> None:
    started, before = time.perf_counter(), megabytes(folder)
    await work
    print(f"{name:8}{time.perf_counter() - started:7.1f} s{megabytes(folder) - before:7.1f} MB")


async def main(clones: Sequence[str], folder: Path) -> None:
    async with open_services(Settings(data_dir=folder, offline=True)) as services:

        async def sync() -> None:
            for number, clone in enumerate(clones):
                await services.tracking.sync_source(OPERATOR, clone, no_progress, name=f"bench/clone{number}")

        await report("sync", sync(), folder)
        await report("words", services.search.index_words(), folder)
        if services.search.by_meaning:
            await report("meaning", services.search.build(), folder)


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        asyncio.run(main(sys.argv[1:], Path(temporary)))
