"""Read what git knows of a repository's files: their labels, and how much of a notebook was written."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from typing import Self

from bot.analysis.files import extension_overrides_of, labels
from bot.analysis.files.content import HEADER_BYTES, notebook_edits
from bot.records import FileLabel
from bot.sources.git.log import GitReader
from bot.store.ingest import NotebookEdit


@dataclass(frozen=True, slots=True)
class FileLabeller:
    reader: GitReader
    paths_at_head: frozenset[str]
    extension_overrides: Mapping[str, str]
    attribute_files: Mapping[str, str]

    @classmethod
    async def at_head(cls, reader: GitReader) -> Self:
        paths = await reader.paths()
        texts = {path: await reader.file(path) for path in paths if path.rpartition("/")[2] == ".gitattributes"}
        declaring = {path: text for path, text in texts.items() if "linguist-" in text}
        return cls(reader, frozenset(paths), await asyncio.to_thread(extension_overrides_of, paths), declaring)

    @property
    def fingerprint(self) -> str:
        return labels.fingerprint(self.extension_overrides, self.attribute_files.items())

    async def label(self, paths: Collection[str], revisions: Mapping[str, str]) -> dict[str, FileLabel]:
        """Label files. `revisions` says where to read the first lines of each: at the head, or at its last edit."""
        declared = await self.reader.attributes(paths) if paths and self.attribute_files else {}
        starts = await self._starts(revisions)
        deleted = [path for path, start in starts.items() if not start and path not in self.paths_at_head]
        starts |= await self._starts({path: f"{revisions[path]}^" for path in deleted})

        def label(path: str) -> FileLabel:
            return labels.label_file(path, self.extension_overrides, declared.get(path, {}), starts.get(path, b""))

        return await asyncio.to_thread(lambda: {path: label(path) for path in paths})

    async def _starts(self, revisions: Mapping[str, str]) -> dict[str, bytes]:
        versions = [(revision, path) for path, revision in revisions.items()]
        return dict(zip(revisions, [start async for start in self.reader.blobs(versions, HEADER_BYTES)], strict=True))


async def measure_notebooks(reader: GitReader, edits: Sequence[NotebookEdit]) -> list[NotebookEdit]:
    """Split each edit's lines into those of the cells' source and the rest."""
    versions = [
        each for edit in edits for each in ((f"{edit.sha}^", edit.moved_from or edit.path), (edit.sha, edit.path))
    ]
    measured = []
    async with aclosing(reader.blobs(versions)) as blobs:
        for edit in edits:
            source = await asyncio.to_thread(notebook_edits, await anext(blobs), await anext(blobs))
            added, deleted = source or (edit.added, edit.deleted)
            output = max(edit.added + edit.deleted - added - deleted, 0)
            measured.append(edit._replace(added=added, deleted=deleted, output_lines=output))
    return measured
