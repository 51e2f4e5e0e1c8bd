"""GraphQL in three shapes: one thing, a paged list, a batch. The last two shrink when GitHub struggles."""

from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from bot.sources.github.answers import Answer, read_answer
from bot.sources.github.documents import document, repeated
from bot.sources.github.errors import NotFound, Overloaded, Unavailable
from bot.sources.github.nodes import Connection
from bot.sources.github.payloads import Payload
from bot.sources.github.records import Listing
from bot.sources.github.transport import Transport

M = TypeVar("M", bound=Payload)
K = TypeVar("K")

_PAGES_BEFORE_GROWING = 4


@dataclass(frozen=True, slots=True)
class Page(Generic[M]):
    items: list[M]
    cursor: str | None
    complete: bool
    total: int


class Graph:
    def __init__(self, transport: Transport) -> None:
        self._transport = transport

    async def one(self, name: str, model: type[M], /, **variables: object) -> M | None:
        answer = await self._ask(document(name), variables)
        if answer.holes:
            raise Unavailable
        found = next(iter(answer.data.values()), None)
        return None if found is None else model.parse(found)

    async def pages(
        self, name: str, model: type[M], *, size: int = 100, after: str | None = None, **variables: object
    ) -> AsyncGenerator[Page[M]]:
        full_size, count = size, 0
        while True:
            answer, size = await self._ask_for_page(document(name), {**variables, "after": after}, size)
            connection = Connection[Any].parse(_connection_in(answer.data))
            items = [model.parse(node) for node in connection.present]
            after = connection.cursor
            yield Page(items, after, connection.intact, connection.issue_count)
            if after is None:
                return
            # One heavy stretch should not slow the rest of a long list.
            count += 1
            if count % _PAGES_BEFORE_GROWING == 0:
                size = min(size * 2, full_size)

    async def every(self, name: str, model: type[M], *, after: str | None = None, **variables: Any) -> Listing[M]:
        pages = [page async for page in self.pages(name, model, after=after, **variables)]
        return Listing(tuple(item for page in pages for item in page.items), all(page.complete for page in pages))

    async def finish(self, start: Connection[M] | None, name: str, model: type[M], parent_id: str) -> Listing[M]:
        """The whole of a nested list, whose first page came with its parent."""
        if start is None:
            return Listing((), complete=False)
        if start.cursor is None:
            return Listing(tuple(start.present), start.intact)
        rest = await self.every(name, model, after=start.cursor, id=parent_id)
        return Listing((*start.present, *rest.items), start.intact and rest.complete)

    async def batch(
        self, name: str, model: type[M], questions: Mapping[K, Mapping[str, object]], *, size: int
    ) -> dict[K, M | None]:
        """Asks a numbered document once for each set of variables. None is "no such thing"; a failure is left out."""
        found: dict[K, M | None] = {}
        pending = list(questions)
        for _ in range(2):  # Holes get a second chance, in smaller company.
            asked, pending = pending, []
            while asked:
                answer, size = await self._ask_for_batch(document(name), [questions[key] for key in asked[:size]], size)
                for number, key in enumerate(asked[:size]):
                    alias = f"item_{number}"
                    if (alias,) in answer.holes or alias not in answer.data:
                        pending.append(key)
                    else:
                        found[key] = None if answer.data[alias] is None else model.parse(answer.data[alias])
                asked = asked[size:]
            size = max(min(size, len(pending)) // 2, 1)
        return found

    async def _ask_for_page(self, text: str, variables: Mapping[str, object], size: int) -> tuple[Answer, int]:
        """Halves the page for as long as it is too heavy, and once for any other hole."""
        seen_hole = False
        while size > 1:
            with suppress(Overloaded):
                answer = await self._ask(text, {**variables, "first": size}, can_shrink=True)
                if not answer.overloaded:
                    if seen_hole or not answer.holes:
                        return answer, size
                    seen_hole = True
            size //= 2
        return await self._ask(text, {**variables, "first": 1}), 1

    async def _ask_for_batch(
        self, text: str, questions: Sequence[Mapping[str, object]], size: int
    ) -> tuple[Answer, int]:
        """Answers as many of the first questions as GitHub can bear, and says how many that is."""
        while len(questions) > 1:
            with suppress(Overloaded):
                answer = await self._ask(repeated(text, len(questions)), _numbered(questions), can_shrink=True)
                if not answer.overloaded:
                    return answer, size
            size = len(questions) // 2
            questions = questions[:size]
        return await self._ask(text, _numbered(questions)), size

    async def _ask(self, text: str, variables: Mapping[str, object], *, can_shrink: bool = False) -> Answer:
        request = {"query": text, "variables": variables}
        return read_answer(await self._transport.post(self._transport.host.graphql_url, request, can_shrink=can_shrink))


def _numbered(questions: Sequence[Mapping[str, object]]) -> dict[str, object]:
    return {f"{name}_{number}": value for number, question in enumerate(questions) for name, value in question.items()}


def _connection_in(data: Any) -> object:
    """A paged document selects one field at each level, down to its list."""
    while data and "pageInfo" not in data:
        data = next(iter(data.values()))
    if not data:
        raise NotFound
    return data
