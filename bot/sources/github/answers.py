"""Reading a GraphQL answer, which can hold data and errors at once."""

import logging
from dataclasses import dataclass
from typing import Any

from bot.sources.github.errors import Forbidden, GitHubError, Overloaded, Unavailable
from bot.sources.github.payloads import Payload

logger = logging.getLogger(__name__)

Path = tuple[str | int, ...]

_REFUSALS = {"FORBIDDEN", "INSUFFICIENT_SCOPES"}
_TOO_HEAVY = {"RESOURCE_LIMITS_EXCEEDED", "MAX_NODE_LIMIT_EXCEEDED"}


class _Error(Payload):
    type: str | None = None
    message: str = ""
    path: Path | None = None

    @property
    def is_absence(self) -> bool:
        """What was asked for does not exist, which is an answer and no failure."""
        return self.type == "NOT_FOUND" and len(self.path or ()) == 1

    @property
    def is_overload(self) -> bool:
        return self.type in _TOO_HEAVY or "timeout" in self.message.lower()

    @property
    def item(self) -> Path | None:
        """The outermost list entry or numbered question that this error lies in."""
        path = self.path or ()
        for depth, step in enumerate(path, start=1):
            if isinstance(step, int) or step.startswith("item_"):
                return path[:depth]
        return None


class _Envelope(Payload):
    data: dict[str, Any] | None = None
    errors: tuple[_Error, ...] = ()


@dataclass(frozen=True, slots=True)
class Answer:
    """`holes` are the items that an error touched.

    Each is blanked whole, or a failed `author` would pass for a deleted account and a failed branch for none.
    """

    data: dict[str, Any]
    holes: frozenset[Path]
    overloaded: bool


def read_answer(body: object) -> Answer:
    envelope = _Envelope.parse(body)
    failures = [error for error in envelope.errors if not error.is_absence]
    if envelope.data is None or any(error.item is None for error in failures):
        raise _whole_failure(failures)
    holes = frozenset(error.item for error in failures if error.item)
    for hole in holes:
        if not _blank(envelope.data, hole):
            raise _whole_failure(failures)
    return Answer(envelope.data, holes, overloaded=any(error.is_overload for error in failures))


def _blank(data: Any, path: Path) -> bool:
    """False if the damage reaches further up than the item."""
    try:
        for step in path[:-1]:
            data = data[step]
        data[path[-1]] = None
    except (TypeError, LookupError):
        return False
    return True


def _whole_failure(errors: list[_Error]) -> GitHubError:
    logger.warning("A GraphQL query failed: %s", [(error.type, error.path) for error in errors[:3]])
    if any(error.type in _REFUSALS for error in errors):
        return Forbidden()
    return Overloaded() if any(error.is_overload or error.path for error in errors) else Unavailable()
