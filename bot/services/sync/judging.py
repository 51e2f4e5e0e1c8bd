"""Turns commits as they were read into commits as they are stored, and judges stored ones again."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from bot.analysis.kinds import classify
from bot.analysis.messages import co_authors, split_message
from bot.records import RawCommit, Signature, Verdict
from bot.store import history
from bot.store.database import Database, in_chunks
from bot.store.staging import NewCommit

LONGEST_SUBJECT = 1_000
LONGEST_BODY = 20_000
_LONGEST_NAME = 200


def judge(batch: Iterable[RawCommit], landed: Mapping[str, datetime]) -> list[NewCommit]:
    return [_judge(raw, landed[raw.sha]) for raw in batch]


async def judge_again(database: Database, commit_ids: Sequence[int]) -> None:
    for chunk in in_chunks(commit_ids, 1000):
        async with database.reading() as connection:
            descriptions = await history.load_descriptions(connection, chunk)
        verdicts = await asyncio.to_thread(_verdicts, descriptions)
        async with database.revising() as connection:
            await history.save_verdicts(connection, verdicts)


def _judge(raw: RawCommit, landed_at: datetime) -> NewCommit:
    subject, body = split_message(raw.message)
    subject, body = subject[:LONGEST_SUBJECT], body[:LONGEST_BODY]
    return NewCommit(
        sha=raw.sha,
        author=_clipped(raw.author),
        co_authors=[_clipped(other) for other in co_authors(raw.message, raw.author)],
        authored_at=raw.authored_at,
        landed_at=landed_at,
        subject=subject,
        body=body,
        verdict=classify(f"{subject}\n\n{body}", sorted(change.path for change in raw.changes)),
        changes=raw.changes,
    )


def _verdicts(descriptions: Iterable[history.Description]) -> dict[int, Verdict]:
    return {commit.id: classify(commit.message, commit.paths) for commit in descriptions}


def _clipped(signature: Signature) -> Signature:
    return Signature(signature.name[:_LONGEST_NAME], signature.email[:_LONGEST_NAME])
