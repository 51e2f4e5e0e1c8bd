"""Responses kept for revalidation: with a token, a 304 costs nothing."""

from collections.abc import Iterator, MutableMapping
from typing import Any

# gidgethub's layout: ETag, last modification, body, next link.
Entry = tuple[str | None, str | None, Any, str | None]


class EtagCache(MutableMapping[str, Entry]):
    """Bounded by size rather than by count, because one page of patches outweighs a thousand accounts."""

    def __init__(self, capacity: int = 4_000_000) -> None:
        self._capacity, self._size = capacity, 0
        self._entries: dict[str, tuple[Entry, int]] = {}  # The least recently used comes first.

    def __getitem__(self, url: str) -> Entry:
        self._entries[url] = self._entries.pop(url)
        return self._entries[url][0]

    def __setitem__(self, url: str, entry: Entry) -> None:
        self.pop(url, None)
        size = len(repr(entry))
        if size > self._capacity:
            return
        self._entries[url] = entry, size
        self._size += size
        while self._size > self._capacity:
            del self[next(iter(self._entries))]

    def __delitem__(self, url: str) -> None:
        self._size -= self._entries.pop(url)[1]

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._entries))

    def __len__(self) -> int:
        return len(self._entries)
