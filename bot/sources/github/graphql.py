"""Send the GraphQL documents in `queries/`, for one object, a paged list or a batch, and read the results."""

import logging
import re
from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from importlib.resources import files
from typing import Any, Generic, TypeVar

from cachetools import TTLCache

from bot.sources.github.errors import Forbidden, GitHubError, NotFound, Overloaded, Unavailable
from bot.sources.github.graphql_types import Connection
from bot.sources.github.records import Listing
from bot.sources.github.rest_types import Payload
from bot.sources.github.transport import Transport

logger = logging.getLogger(__name__)
M = TypeVar("M", bound=Payload)
K = TypeVar("K")

ErrorPath = tuple[str | int, ...]

_REFUSALS = {"FORBIDDEN", "INSUFFICIENT_SCOPES"}
_TOO_HEAVY = {"RESOURCE_LIMITS_EXCEEDED", "MAX_NODE_LIMIT_EXCEEDED"}

# Reading these takes the Issues permission, which the rest does without.
_OPTIONAL_FIELD = "closingIssuesReferences"
_OVERLOAD_REMEMBERED = timedelta(hours=1)

_SPREAD = re.compile(r"\.\.\.(\w+)")
_FIRST = re.compile(r"_0\b")


class _Error(Payload):
    type: str | None = None
    message: str = ""
    path: ErrorPath | None = None

    @property
    def is_absence(self) -> bool:
        """Whether what was asked for does not exist, which is an answer and no failure."""
        return self.type == "NOT_FOUND" and len(self.path or ()) == 1

    @property
    def is_harmless(self) -> bool:
        return self.type in _REFUSALS and _OPTIONAL_FIELD in (self.path or ())

    @property
    def is_overload(self) -> bool:
        return self.type in _TOO_HEAVY or "timeout" in self.message.lower()

    @property
    def item(self) -> ErrorPath | None:
        """Return the outermost list entry or numbered question that this error lies in."""
        path = self.path or ()
        for depth, step in enumerate(path, start=1):
            if isinstance(step, int) or step.startswith("item_"):
                return path[:depth]
        return None


class _Envelope(Payload):
    data: dict[str, Any] | None = None
    errors: tuple[_Error, ...] = ()


@dataclass(frozen=True, slots=True)
class GraphQLResult:
    """A GraphQL response, which can hold data and errors at once. `failed_paths` are the items that an error touched.

    Each is blanked whole, or a failed `author` would pass for a deleted account and a failed branch for none.
    """

    data: dict[str, Any]
    failed_paths: frozenset[ErrorPath]
    overloaded: bool


def parse_result(body: object) -> GraphQLResult:
    envelope = _Envelope.parse(body)
    failures = [error for error in envelope.errors if not (error.is_absence or error.is_harmless)]
    if envelope.data is None or any(error.item is None for error in failures):
        raise _whole_failure(failures)
    failed_paths = frozenset(error.item for error in failures if error.item)
    for hole in failed_paths:
        if not _blank(envelope.data, hole):
            raise _whole_failure(failures)
    return GraphQLResult(envelope.data, failed_paths, overloaded=any(error.is_overload for error in failures))


def _blank(data: Any, path: ErrorPath) -> bool:
    """Set a failed item to None. Returns False if the damage reaches further up than the item."""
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


@dataclass(frozen=True, slots=True)
class ResultPage(Generic[M]):
    items: list[M]
    cursor: str | None
    complete: bool = True
    total: int = 0
    timed_out: bool = False


class GraphQL:
    def __init__(self, transport: Transport) -> None:
        self.transport, self.clock = transport, transport.clock
        # By document, the size to use since a larger one was too heavy. Each such failure is penalised.
        self._bearable = TTLCache[str, int](
            32, _OVERLOAD_REMEMBERED.total_seconds(), lambda: self.clock.now().timestamp()
        )

    async def one(self, name: str, model: type[M], /, **variables: object) -> M | None:
        answer = await self._ask(document(name), variables)
        if answer.failed_paths:
            raise Unavailable
        found = next(iter(answer.data.values()), None)
        return None if found is None else model.parse(found)

    async def pages(
        self, name: str, model: type[M], *, size: int = 100, after: str | None = None, **variables: object
    ) -> AsyncGenerator[ResultPage[M]]:
        while True:
            answer = await self._ask_for_page(name, {**variables, "after": after}, size)
            connection = Connection[Any].parse(_connection_in(answer.data))
            items = [model.parse(node) for node in connection.present]
            after = connection.cursor
            yield ResultPage(items, after, connection.intact, connection.issue_count)
            if after is None:
                return

    async def all_items(self, name: str, model: type[M], *, after: str | None = None, **variables: Any) -> Listing[M]:
        pages = [page async for page in self.pages(name, model, after=after, **variables)]
        return Listing(tuple(item for page in pages for item in page.items), all(page.complete for page in pages))

    async def finish(self, start: Connection[M] | None, name: str, model: type[M], parent_id: str) -> Listing[M]:
        """Read the whole of a nested list, whose first page came with its parent."""
        if start is None:
            return Listing((), complete=False)
        if start.cursor is None:
            return Listing(tuple(start.present), start.intact)
        rest = await self.all_items(name, model, after=start.cursor, id=parent_id)
        return Listing((*start.present, *rest.items), start.intact and rest.complete)

    async def batch(
        self, name: str, model: type[M], questions: Mapping[K, Mapping[str, object]], *, size: int
    ) -> dict[K, M | None]:
        """Ask a numbered document once for each set of variables. None is "no such thing"; a failure is left out."""
        found: dict[K, M | None] = {}
        pending, size = list(questions), self._bearable.get(name, size)
        for _ in range(2):  # Holes get a second chance, in smaller company.
            asked, pending = pending, []
            while asked:
                answer, size = await self._ask_for_batch(name, [questions[key] for key in asked[:size]], size)
                for number, key in enumerate(asked[:size]):
                    alias = f"item_{number}"
                    if (alias,) in answer.failed_paths or alias not in answer.data:
                        pending.append(key)
                    else:
                        found[key] = None if answer.data[alias] is None else model.parse(answer.data[alias])
                asked = asked[size:]
            size = max(min(size, len(pending)) // 2, 1)
        return found

    async def _ask_for_page(self, name: str, variables: Mapping[str, object], size: int) -> GraphQLResult:
        """Fetch one page, halving its size for as long as it is too heavy, and once for any other failed item."""
        size, seen_hole = self._bearable.get(name, size), False
        while size > 1:
            with suppress(Overloaded):
                answer = await self._ask(document(name), {**variables, "first": size}, can_shrink=True)
                if not answer.overloaded:
                    if seen_hole or not answer.failed_paths:
                        return answer
                    seen_hole, size = True, size // 2
                    continue
            size = self._shrink(name, size)
        return await self._ask(document(name), {**variables, "first": 1})

    async def _ask_for_batch(
        self, name: str, questions: Sequence[Mapping[str, object]], size: int
    ) -> tuple[GraphQLResult, int]:
        """Answer as many of the first questions as GitHub can bear, and say how many that is."""
        text = document(name)
        while len(questions) > 1:
            with suppress(Overloaded):
                answer = await self._ask(repeated(text, len(questions)), _numbered(questions), can_shrink=True)
                if not answer.overloaded:
                    return answer, size
            size = self._shrink(name, len(questions))
            questions = questions[:size]
        return await self._ask(text, _numbered(questions)), size

    def _shrink(self, name: str, too_heavy: int) -> int:
        # What fails at the smallest size fails for another reason, such as an outage, and teaches nothing.
        if too_heavy // 2 > 1:
            self._bearable[name] = too_heavy // 2
        else:
            self._bearable.pop(name, None)
        return too_heavy // 2

    async def _ask(self, text: str, variables: Mapping[str, object], *, can_shrink: bool = False) -> GraphQLResult:
        request = {"query": text, "variables": variables}
        return parse_result(await self.transport.post(self.transport.host.graphql_url, request, can_shrink=can_shrink))


def _numbered(questions: Sequence[Mapping[str, object]]) -> dict[str, object]:
    return {f"{name}_{number}": value for number, question in enumerate(questions) for name, value in question.items()}


def _connection_in(data: Any) -> object:
    """Find the paged list in a result. A paged document selects one field at each level, down to its list."""
    while data and "pageInfo" not in data:
        data = next(iter(data.values()))
    if not data:
        raise NotFound
    return data


@cache
def document(name: str) -> str:
    """Load a query and the fragments it uses. GitHub refuses a document with any others."""
    text = _read_document(name)
    fragments = _fragments()
    used = _SPREAD.findall(text)
    for fragment in used:  # The list grows as fragments turn out to use more.
        used += [inner for inner in _SPREAD.findall(fragments[fragment]) if inner not in used]
    return "\n".join([text, *(fragments[fragment] for fragment in dict.fromkeys(used))])


def repeated(text: str, count: int) -> str:
    """Ask one question `count` times over, by numbering copies of each line that has a name ending in `_0`."""
    return "\n".join(
        _FIRST.sub(f"_{number}", line)
        for line in text.splitlines()
        for number in range(count if _FIRST.search(line) else 1)
    )


@cache
def _fragments() -> dict[str, str]:
    return {
        match[1]: match[0]
        for match in re.finditer(r"^fragment (\w+) .*?^}", _read_document("fragments"), re.MULTILINE | re.DOTALL)
    }


def _read_document(name: str) -> str:
    text = (files("bot.sources.github") / "queries" / f"{name}.graphql").read_text(encoding="utf-8")
    return re.sub(r"^ *#.*\n", "", text, flags=re.MULTILINE)
