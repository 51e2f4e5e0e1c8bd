"""Scores a file of questions against the tracked repositories, and times the answers.

Usage: python -m benchmarks.questions [FILE [ROUNDS]]
"""

import asyncio
import os
import statistics
import sys
import time
from pathlib import Path

from benchmarks.question_sets import Case, conversations_in
from bot.access import MEMBERS
from bot.questions.query import ConversationState
from bot.services.container import Services, open_services
from bot.services.questions.runner import Asker
from config.loading import load_settings
from handlers.cli.json_output import answer_json
from handlers.pages.answer import answer_page
from handlers.slack.blocks import fit_message

HASH_LENGTH = 7


async def run(services: Services, conversations: list[list[Case]]) -> list[tuple[Case, float, str]]:
    """Each question with its milliseconds, from text to Block Kit, and what was wrong with its answer."""
    results = []
    for conversation in conversations:
        memory = ConversationState()
        for case in conversation:
            started = time.perf_counter()
            exchange = await services.questions.ask(case.question, memory, Asker(MEMBERS))
            fit_message(answer_page(exchange))
            elapsed = (time.perf_counter() - started) * 1000
            answer, memory = exchange
            faults = "; ".join(case.faults(answer_json(answer), [sha[:HASH_LENGTH] for sha in answer.shas]))
            results.append((case, elapsed, faults and f"{faults} ({answer.read_as or answer.lead[0].text[:40]})"))
    return results


async def main(path: Path, rounds: int) -> None:
    conversations = conversations_in(path)
    passes, start_up = [], []
    for _ in range(rounds):
        # New services each round, so that no answer finds a card that the round before left in the cache.
        async with open_services(load_settings()) as services:
            start_up.append((await run(services, [[Case("hello")]]))[0][1])
            passes.append(await run(services, conversations))
    wrong = [f"{case.question} → {faults}" for case, _, faults in passes[0] if faults]
    times = sorted((elapsed, case.question) for results in passes for case, elapsed, _ in results)
    cuts = statistics.quantiles([elapsed for elapsed, _ in times], n=20, method="inclusive")
    print(*wrong, f"{len(passes[0]) - len(wrong)} of {len(passes[0])} right", sep="\n")
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}, {rounds} rounds")
    print(f"median {cuts[9]:.0f} ms, p95 {cuts[18]:.0f} ms, slowest {times[-1][0]:.0f} ms ({times[-1][1]})")
    print(f"reading names and words, once after each sync: {statistics.median(start_up):.0f} ms")


if __name__ == "__main__":
    file = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).with_suffix(".txt")
    asyncio.run(main(file, int(sys.argv[2]) if len(sys.argv) > 2 else 5))
