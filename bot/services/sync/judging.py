"""Turns commits as they were read into commits as they are stored, and judges stored ones again."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence

from bot.analysis.causes import causes_named
from bot.analysis.erasure import Erased
from bot.analysis.kinds import classify, is_vague
from bot.analysis.landing import Landing
from bot.analysis.messages import co_authors, parse_subject, split_message
from bot.records import RawCommit, Signature, Verdict
from bot.services.sync.limits import LONGEST_BODY, LONGEST_SUBJECT, kept_changes
from bot.store import history
from bot.store.corrections import apply_corrections
from bot.store.database import Database, in_chunks
from bot.store.pull_staging import link_commits
from bot.store.staging import NewCommit

_LONGEST_NAME = 200


def judge(batch: Iterable[RawCommit], landed: Mapping[str, Landing], erased: Erased) -> list[NewCommit]:
    kept = (raw._replace(message=erased.struck_from(raw.message)) for raw in batch if not erased.signed(raw.author))
    return [_judge(raw, landed[raw.sha]) for raw in kept]


async def judge_again(
    database: Database, commit_ids: Sequence[int], pull_requests: Mapping[int, int] | None = None
) -> None:
    """`pull_requests` are numbers to link the commits to first, in the same transaction."""
    for chunk in in_chunks(commit_ids, 500):
        async with database.revising() as connection:
            if pull_requests:
                await link_commits(connection, {commit_id: pull_requests[commit_id] for commit_id in chunk})
            descriptions = await history.load_descriptions(connection, chunk)
            await history.save_verdicts(connection, await asyncio.to_thread(_verdicts, descriptions))
            await apply_corrections(connection)


def _judge(raw: RawCommit, landing: Landing) -> NewCommit:
    subject, body = split_message(raw.message)
    subject, body = subject[:LONGEST_SUBJECT], body[:LONGEST_BODY]
    changes = kept_changes(raw.changes)
    return NewCommit(
        sha=raw.sha,
        author=_clipped(raw.author),
        co_authors=[_clipped(other) for other in co_authors(raw.message, raw.author)],
        authored_at=raw.authored_at,
        landing=landing,
        causes=[cause.key for cause in causes_named(subject, body)],
        subject=subject,
        body=body,
        verdict=classify(f"{subject}\n\n{body}", sorted(change.path for change in changes)),
        changes=changes,
    )


def _verdicts(descriptions: Iterable[history.Description]) -> dict[int, Verdict]:
    return {commit.id: _with_its_pull_request(commit) for commit in descriptions}


def _with_its_pull_request(commit: history.Description) -> Verdict:
    """A tag in the title counts as a label, and the title speaks for a subject that says nothing."""
    title = parse_subject(commit.pull_title or "")
    body = commit.body
    if commit.pull_title and is_vague(parse_subject(commit.subject).statement):
        body = f"{title.statement}\n\n{body or commit.pull_body}"
    return classify(f"{commit.subject}\n\n{body}", commit.paths, [*commit.labels, *title.prefixes, *title.brackets])


def _clipped(signature: Signature) -> Signature:
    return Signature(signature.name[:_LONGEST_NAME], signature.email[:_LONGEST_NAME])
