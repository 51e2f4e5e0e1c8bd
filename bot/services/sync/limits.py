"""How much of one commit is kept."""

import hashlib

from bot.analysis.messages import split_message
from bot.records import Change, RawCommit

LONGEST_SUBJECT = 1_000
LONGEST_BODY = 20_000
MOST_FILES = 50_000
# PostgreSQL indexes up to 2,700 bytes, and a character can take four.
LONGEST_PATH = 600

_KEPT_OF_EACH_END = 280


def is_oversized(commit: RawCommit) -> bool:
    if len(commit.changes) > MOST_FILES:
        return True
    if len(commit.message) <= LONGEST_SUBJECT:
        return False
    subject, body = split_message(commit.message)
    return len(subject) > LONGEST_SUBJECT or len(body) > LONGEST_BODY


def kept_changes(changes: list[Change]) -> list[Change]:
    return [each if len(each.path) <= LONGEST_PATH else _shortened(each) for each in changes[:MOST_FILES]]


def cut_notice(count: int) -> str:
    return (
        f"{count:,} {'commit was' if count == 1 else 'commits were'} cut to the limits: {LONGEST_SUBJECT:,} characters "
        f"of subject, {LONGEST_BODY:,} of body and {MOST_FILES:,} files."
    )


def _shortened(change: Change) -> Change:
    """Its top folder and its extension stay, and a hash keeps it apart from its neighbours."""
    path, mark = change.path, hashlib.sha256(change.path.encode()).hexdigest()[:16]
    return change._replace(path=f"{path[:_KEPT_OF_EACH_END]}…{mark}…{path[-_KEPT_OF_EACH_END:]}")
