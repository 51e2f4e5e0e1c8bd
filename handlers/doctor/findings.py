"""What a check says."""

from collections.abc import Awaitable
from enum import StrEnum
from typing import NamedTuple

from bot.errors import CommitcardError


class Mark(StrEnum):
    OK = "ok"
    OFF = "off"
    WARNING = "warn"
    FAILURE = "FAIL"


class Finding(NamedTuple):
    mark: Mark
    text: str


async def outcome_of(check: Awaitable[Finding]) -> Finding:
    """Our errors already say what to try."""
    try:
        return await check
    except CommitcardError as problem:
        return Finding(Mark.FAILURE, str(problem))
