"""Prepare commits for storing: classify them, and cut them to the size limits."""

import asyncio
import hashlib
from collections.abc import Iterable, Mapping, Sequence

from bot.analysis.erasure import Erased
from bot.analysis.identity.bots import person_behind_agent
from bot.analysis.kinds import classify, is_vague
from bot.analysis.landing import Landing
from bot.analysis.messages import co_authors, parse_subject, split_message
from bot.analysis.reverts import causes_named
from bot.records import Classification, FileChange, RawCommit, Signature
from bot.store import ingest
from bot.store.database import Database, in_chunks
from bot.store.ingest import NewCommit
from bot.store.privacy import apply_corrections
from bot.store.pull_requests import link_commits
from config.settings import Settings

_MAX_NAME_LENGTH = 200

MAX_SUBJECT_LENGTH = 1_000
MAX_BODY_LENGTH = 20_000
MAX_FILES = 50_000
# PostgreSQL indexes up to 2,700 bytes, and a character can take four.
MAX_PATH_LENGTH = 600

_KEPT_OF_EACH_END = 280


def prepare_commits(
    batch: Iterable[RawCommit], landed: Mapping[str, Landing], erased: Erased, settings: Settings
) -> list[NewCommit]:
    """Prepare the commits that are not an erased person's, by their own hand or through a coding agent."""
    prepared = []
    for raw in batch:
        others = co_authors(raw.message, raw.author)
        person = person_behind_agent(raw.author, others, settings.ai_tools, settings.bots) if others else None
        if not erased.matches(person or raw.author):
            kept = [other for other in others if not erased.matches(other)]
            prepared.append(_prepare(raw, erased.redact(raw.message), landed[raw.sha], kept, person))
    return prepared


async def reclassify(
    database: Database, repository_id: int, commit_ids: Sequence[int], pull_requests: Mapping[int, int] | None = None
) -> None:
    """Classify some of a repository's stored commits again.

    `pull_requests` are numbers to link the commits to first, in the same transaction.
    """
    for chunk in in_chunks(commit_ids, 500):
        async with database.changing(repository_id) as connection:
            if pull_requests:
                await link_commits(connection, {commit_id: pull_requests[commit_id] for commit_id in chunk})
            descriptions = await ingest.load_classifier_inputs(connection, chunk)
            await ingest.save_classifications(connection, await asyncio.to_thread(_classifications, descriptions))
            await apply_corrections(connection)


def _prepare(
    raw: RawCommit, message: str, landing: Landing, others: Sequence[Signature], credited: Signature | None
) -> NewCommit:
    subject, body = split_message(message)
    subject, body = subject[:MAX_SUBJECT_LENGTH], body[:MAX_BODY_LENGTH]
    changes = _within_limits(raw.changes)
    return NewCommit(
        sha=raw.sha,
        author=_clipped(raw.author),
        co_authors=[_clipped(other) for other in others],
        authored_at=raw.authored_at,
        landing=landing,
        causes=[cause.key for cause in causes_named(subject, body)],
        subject=subject,
        body=body,
        classification=classify(f"{subject}\n\n{body}", sorted(change.path for change in changes)),
        changes=changes,
        credited=credited and _clipped(credited),
    )


def _classifications(descriptions: Iterable[ingest.ClassifierInput]) -> dict[int, Classification]:
    return {commit.id: _with_its_pull_request(commit) for commit in descriptions}


def _with_its_pull_request(commit: ingest.ClassifierInput) -> Classification:
    """Classify a commit with its pull request.

    A tag in the title counts as a label, and the title speaks for a subject that says nothing.
    """
    title = parse_subject(commit.pull_title or "")
    body = commit.body
    if commit.pull_title and is_vague(parse_subject(commit.subject).statement):
        body = f"{title.statement}\n\n{body or commit.pull_body}"
    return classify(f"{commit.subject}\n\n{body}", commit.paths, [*commit.labels, *title.prefixes, *title.brackets])


def _clipped(signature: Signature) -> Signature:
    return Signature(signature.name[:_MAX_NAME_LENGTH], signature.email[:_MAX_NAME_LENGTH])


def is_oversized(commit: RawCommit) -> bool:
    if len(commit.changes) > MAX_FILES:
        return True
    if len(commit.message) <= MAX_SUBJECT_LENGTH:
        return False
    subject, body = split_message(commit.message)
    return len(subject) > MAX_SUBJECT_LENGTH or len(body) > MAX_BODY_LENGTH


def _within_limits(changes: list[FileChange]) -> list[FileChange]:
    return [each if len(each.path) <= MAX_PATH_LENGTH else _with_short_path(each) for each in changes[:MAX_FILES]]


def truncation_notice(count: int) -> str:
    return (
        f"{count:,} {'commit was' if count == 1 else 'commits were'} cut to the limits: {MAX_SUBJECT_LENGTH:,} "
        f"characters of subject, {MAX_BODY_LENGTH:,} of body and {MAX_FILES:,} files."
    )


def _with_short_path(change: FileChange) -> FileChange:
    """Shorten a path. Its top folder and its extension stay, and a hash keeps it apart from its neighbours."""
    path, mark = change.path, hashlib.sha256(change.path.encode()).hexdigest()[:16]
    return change._replace(path=f"{path[:_KEPT_OF_EACH_END]}…{mark}…{path[-_KEPT_OF_EACH_END:]}")
