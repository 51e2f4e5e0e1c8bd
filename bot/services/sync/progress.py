"""What a sync tells whoever is watching."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from bot.errors import CommitcardError
from bot.records import Repository


class Step(NamedTuple):
    activity: str
    done: int = 0
    total: int | None = None


Progress = Callable[[Step], None]


def unwatched(step: Step) -> None:
    pass


@dataclass(frozen=True, slots=True)
class Synced:
    repository: Repository
    added: int = 0
    removed: int = 0
    missing_files: int = 0
    oversized: int = 0
    github_failure: CommitcardError | None = None
    """The commits were read, but not all that GitHub knows of them."""
