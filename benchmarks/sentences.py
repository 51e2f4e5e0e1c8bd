"""Score the checks on a model's sentences: how many faithful ones they keep, and how many false ones they drop.

Usage: python -m benchmarks.sentences

The exact checks need no model. Set COMMITCARD_MODEL to score that model as the judge too. Each mistake is printed.
"""

import asyncio
import tomllib
from collections import Counter
from datetime import UTC, datetime
from hashlib import sha1
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from bot.analysis.importance import rank_changes
from bot.analysis.kinds import stated_kind
from bot.records import Commit, FileChange, Kind
from bot.services.container import open_services
from bot.services.llm.writer import LlmWriter
from bot.writing.citations import Cited, CitedSentence, Rejected, check_sentence
from bot.writing.excerpts import evidence_for
from config.loading import load_settings


class Case(NamedTuple):
    text: str
    fault: str | None
    """None for a faithful sentence."""
    checked: Cited | Rejected


def load_cases() -> list[Case]:
    """Read the set, and put each sentence through the exact checks."""
    written = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    commits = {key: _commit(key, **change) for key, change in written["changes"].items()}
    cases = []
    # In this order a server can reuse what it has read of the same changes.
    for sentence in sorted(written["sentences"], key=lambda each: each["cites"]):
        given = evidence_for(rank_changes(commits[key] for key in sentence["cites"]))
        checked: Cited | Rejected
        try:
            checked = check_sentence(CitedSentence(cites=list(given), text=sentence["text"]), given)
        except Rejected as rejection:
            checked = rejection
        cases.append(Case(sentence["text"], sentence.get("fault"), checked))
    return cases


def _commit(key: str, subject: str, body: str, files: list[str]) -> Commit:
    sha, landed = sha1(key.encode()).hexdigest(), datetime(2026, 3, 1, tzinfo=UTC)
    kind = stated_kind(subject) or Kind.CHORE
    changes = tuple(FileChange(path, 20, 5) for path in files)
    return Commit(sha, "acme/core", None, 1, (), landed, subject, body, kind, "", changes)


async def score(writer: LlmWriter | None) -> None:
    totals, dropped = Counter[str](), Counter[tuple[str, str]]()
    for text, fault, checked in load_cases():
        label = "false" if fault else "faithful"
        totals[label] += 1
        if isinstance(checked, Rejected):
            by = "the exact checks"
        else:
            by = "" if writer is None or await writer.is_supported(checked) else "the judge"
        dropped[label, by] += 1
        if by and not fault:
            print(f"Dropped by {by}: {text}", flush=True)
        elif writer and fault and not by:
            print(f"Kept, though {fault}: {text}", flush=True)
    for label, total in totals.items():
        judged = f", and the judge {dropped[label, 'the judge']} more" if writer else ""
        print(f"Of {total} {label} sentences, the exact checks dropped {dropped[label, 'the exact checks']}{judged}.")


async def main() -> None:
    with TemporaryDirectory() as folder:
        scratch = {"data_dir": Path(folder), "database_url": None, "redis_url": None}
        async with open_services(load_settings().model_copy(update=scratch)) as services:
            await score(services.llm_writer)


if __name__ == "__main__":
    asyncio.run(main())
