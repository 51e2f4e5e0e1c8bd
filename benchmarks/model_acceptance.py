"""The share of the configured model's answers that the checks accept. Accepted ones are printed, to be read.

Usage: python -m benchmarks.model_acceptance "WHO [PERIOD]"...

It works on a copy of the data folder's SQLite database, without the answers stored there.
"""

import asyncio
import sqlite3
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import SecretStr

from bot.access import MEMBERS
from bot.reports.llm import TaskType
from bot.services.container import open_services
from bot.sources.llm.errors import LlmError
from bot.store.llm import Outcome
from config.loading import load_settings
from config.settings import Settings


def without_answers(settings: Settings, copy: Path) -> Settings:
    with closing(sqlite3.connect(settings.data_dir / "commitcard.db")) as source, closing(sqlite3.connect(copy)) as to:
        source.backup(to)
        to.executescript("DELETE FROM model_sources; DELETE FROM model_answers;")
    return settings.model_copy(update={"database_url": SecretStr(f"sqlite:///{copy}")})


async def measure(settings: Settings, cards: list[str]) -> Counter[tuple[str, str]]:
    results: Counter[tuple[str, str]] = Counter()
    async with open_services(settings) as services:
        if services.llm_worker is None:
            sys.exit("Set COMMITCARD_MODEL.")
        for words in cards:
            person, period = await services.profiles.find(words, MEMBERS)
            try:
                async for piece, outcome, detail in services.llm_worker.rewrite(person.id, period, MEMBERS):
                    print(f"{words}, {piece.task} of {len(piece.commits)}: {outcome} {detail}", flush=True)
                    what = "ratings" if piece.task is TaskType.RATING else "summaries"
                    results[what, detail if outcome is Outcome.REJECTED else outcome] += 1
            except LlmError as problem:
                print(f"{words}: {problem}", flush=True)
                results["cards", "unfinished"] += 1
    return results


def main() -> None:
    if not sys.argv[1:]:
        sys.exit(__doc__)
    with TemporaryDirectory() as folder:
        results = asyncio.run(measure(without_answers(load_settings(), Path(folder, "copy.db")), sys.argv[1:]))
    for (what, result), count in sorted(results.items()):
        total = sum(count for (other, _), count in results.items() if other == what)
        print(f"{count} of {total} {what}: {result}")


if __name__ == "__main__":
    main()
