"""Labels files by the rules in force at a repository's head."""

import asyncio
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Self

from bot.analysis import labels
from bot.analysis.files import dialects_of
from bot.records import FileLabel
from bot.sources.git.reader import Reader


@dataclass(frozen=True, slots=True)
class Labeller:
    reader: Reader
    dialects: Mapping[str, str]
    attribute_files: Mapping[str, str]

    @classmethod
    async def at_head(cls, reader: Reader) -> Self:
        paths = await reader.paths()
        texts = {path: await reader.file(path) for path in paths if path.rpartition("/")[2] == ".gitattributes"}
        declaring = {path: text for path, text in texts.items() if "linguist-" in text}
        return cls(reader, await asyncio.to_thread(dialects_of, paths), declaring)

    @property
    def fingerprint(self) -> str:
        return labels.fingerprint(self.dialects, self.attribute_files.items())

    async def label(self, paths: Collection[str]) -> dict[str, FileLabel]:
        declared = await self.reader.attributes(paths) if paths and self.attribute_files else {}
        return await asyncio.to_thread(
            lambda: {path: labels.label_file(path, self.dialects, declared.get(path, {})) for path in paths}
        )
