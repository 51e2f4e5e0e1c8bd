"""Keep the search index current: every commit's terms, and with the `search` extra its meaning."""

import asyncio
import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from importlib.util import find_spec
from typing import TYPE_CHECKING

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.analysis.search_terms import SearchText, meaning_text, search_text
from bot.clock import Clock
from bot.errors import CommitcardError
from bot.priorities import Priorities, Priority
from bot.services.sync.importer import Progress, Step, no_progress
from bot.store import search_index as store
from bot.store.database import Database, in_chunks
from bot.store.revisions import Revision, current_revision
from bot.store.search import Selection
from config.settings import Settings

if TYPE_CHECKING:
    from bot.sources.embeddings import Embedder

logger = logging.getLogger(__name__)

_TEXTS_AT_ONCE = 500
_VECTORS_AT_ONCE = 100
_RETRY_AFTER = timedelta(hours=1)


class SearchIndex:
    def __init__(self, settings: Settings, database: Database, priorities: Priorities, clock: Clock) -> None:
        self._model = settings.search_model
        self.by_meaning = settings.search_by_meaning and find_spec("onnxruntime") is not None
        self._offline = settings.offline
        self._database = database
        self._priorities = priorities
        self._clock = clock
        self._embedder: Embedder | None = None
        self._indexing, self._loading = asyncio.Lock(), asyncio.Lock()
        self._words_revision = self._built_revision = Revision("", 0)
        self._retry_at: datetime | None = None

    async def is_due(self) -> bool:
        """Whether anything has been written since this process last built the index."""
        is_waiting = self._retry_at is not None and self._clock() < self._retry_at
        return await self._revision() != (self._words_revision if is_waiting else self._built_revision)

    async def build_in_background(self) -> None:
        """Build what is missing. A model that cannot be loaded is tried again after an hour, and words still work."""
        for ids in in_chunks(await self._unindexed(), _TEXTS_AT_ONCE):
            # Outside the lock, since the person who is given way to may be waiting for the index.
            await self._priorities.give_way(Priority.UPKEEP)
            async with self._indexing:
                if await self._revision() == self._words_revision:
                    break
                await self._index_words_of(ids)
        await self.index_words()
        if self._retry_at is None or self._clock() >= self._retry_at:
            try:
                await self.build(in_background=True)
            except CommitcardError as problem:
                logger.warning("%s Search goes by words alone.", problem)
                self._retry_at = self._clock() + _RETRY_AFTER

    async def build(self, progress: Progress = no_progress, *, in_background: bool = False) -> None:
        """Index every commit, downloading the model if need be. What is done stays if this is stopped.

        In the background it gives way to other work, and downloads nothing while offline.
        """
        revision = await self._revision()
        await self.index_words(progress)
        if self.by_meaning:
            await self._index_meanings(progress, in_background=in_background)
        self._built_revision = revision

    async def index_words(self, progress: Progress = no_progress) -> None:
        """Index the commits that are new or have changed. Call it before a search, and with no connection open."""
        async with self._indexing:
            if (revision := await self._revision()) == self._words_revision:
                return
            missing = await self._unindexed()
            for number, ids in enumerate(in_chunks(missing, _TEXTS_AT_ONCE)):
                progress(Step("Indexing the words of", number * _TEXTS_AT_ONCE, len(missing)))
                await self._index_words_of(ids)
            self._words_revision = revision

    async def similarities(self, connection: AsyncConnection, selection: Selection, text: str) -> dict[int, float]:
        """Return how near each selected commit is to a text in meaning. Empty without a model or its vectors."""
        if self.by_meaning and (vectors := await store.load_vectors(connection, selection, self._model)):
            with suppress(CommitcardError):
                return await asyncio.to_thread((await self._load(download=False)).similarities, text, vectors)
        return {}

    async def _unindexed(self) -> Sequence[int]:
        async with self._database.reading() as connection:
            return await store.unindexed(connection, self._words_revision)

    async def _index_words_of(self, ids: Sequence[int]) -> None:
        # Read in the write, so that nothing erased meanwhile can come back.
        async with self._database.writing() as connection:
            texts, paths = await store.load_texts(connection, ids), await store.load_paths(connection, ids)
            await store.save_texts(connection, await asyncio.to_thread(_search_texts, texts, paths))

    async def _index_meanings(self, progress: Progress, *, in_background: bool) -> None:
        async with self._database.reading() as connection:
            missing = await store.unembedded(connection, self._model, self._built_revision)
        for number, ids in enumerate(in_chunks(missing, _VECTORS_AT_ONCE)):
            progress(Step("Indexing the meaning of", number * _VECTORS_AT_ONCE, len(missing)))
            if in_background:
                await self._priorities.give_way(Priority.UPKEEP)
            embedder = await self._load(download=not (in_background and self._offline))
            async with self._database.reading() as connection:
                texts = await store.load_texts(connection, ids)
            vectors = await asyncio.to_thread(_vectors, embedder, texts)
            async with self._database.writing() as connection:
                await store.save_vectors(connection, self._model, vectors)

    async def _load(self, *, download: bool) -> "Embedder":
        def load() -> "Embedder":
            from bot.sources.embeddings import Embedder

            return Embedder(self._model, download=download)

        async with self._loading:
            self._embedder = self._embedder or await asyncio.to_thread(load)
        return self._embedder

    async def _revision(self) -> Revision:
        return await self._database.cached_read(current_revision)


def _search_texts(texts: Sequence[store.CommitText], paths: Mapping[int, Sequence[str]]) -> dict[int, SearchText]:
    return {text.id: search_text(*text[1:], paths[text.id]) for text in texts}


def _vectors(embedder: "Embedder", texts: Sequence[store.CommitText]) -> dict[int, bytes]:
    return {text.id: embedder.embed(meaning_text(*text[1:])) for text in texts}
