"""Commits as records, for tests of analysis."""

from datetime import UTC, datetime, timedelta
from hashlib import sha1
from itertools import count

from bot.analysis.files import exclusion_by_path, language_of
from bot.analysis.messages import split_message
from bot.records import Commit, FileChange, Kind

START = datetime(2026, 3, 1, tzinfo=UTC)
_numbers = count()


def commit(message="Change it", files=("src/app.py",), kind=Kind.FEATURE, day=0, repository="acme/core"):
    """`files` are paths, or a map of paths to their lines."""
    sizes = files if isinstance(files, dict) else dict.fromkeys(files, 10)
    changes = tuple(FileChange(path, n, 0, exclusion_by_path(path), language_of(path, {})) for path, n in sizes.items())
    sha = sha1(b"%d" % next(_numbers)).hexdigest()
    return Commit(sha, repository, None, 1, (), START + timedelta(days=day), *split_message(message), kind, "", changes)
