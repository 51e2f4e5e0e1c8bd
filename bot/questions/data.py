"""What the engine may ask of the store. Whoever supplies it has settled the audience already."""

from collections.abc import Sequence
from typing import Protocol

from bot.analysis.expertise import CommitRow, FileHistory
from bot.questions.matching import Found
from bot.questions.query import Query
from bot.records import Commit, MergedPull, OpenPull, ReviewGiven
from bot.reports.profile import Profile


class AnswerData(Protocol):
    async def entries(self, query: Query) -> list[CommitRow]:
        """The commits that the query selects, oldest first, by people who may be named."""

    async def commits(self, entries: Sequence[CommitRow]) -> list[Commit]:
        """In the order given."""

    async def files(self, query: Query, entries: Sequence[CommitRow]) -> list[FileHistory]:
        """What those commits did to each file, or to those under the query's path."""

    async def find(self, query: Query) -> Found:
        """The changes that fit the topic best, by words and by meaning."""

    async def missing_folder(self, query: Query) -> str:
        """The path of one of the query's folders that no commit has touched. Otherwise empty."""

    async def core_of(self, query: Query) -> str:
        """The topic without its commonest word, if that weighs little and commits have the rest. Otherwise empty."""

    async def referred_to(self, query: Query, reference: str) -> list[Commit]:
        """The commits of a pull request, or the one with a hash. The main one comes first."""

    async def mentioning(self, query: Query, reference: str) -> list[Commit]:
        """The commits whose text names a number, oldest first."""

    async def naming_as_cause(self, commit: Commit) -> list[Commit]:
        """The later commits that revert one, or blame it for a bug."""

    async def pulls(self, query: Query) -> list[MergedPull] | None:
        """Those merged, or those reviewed if that is the measure. None where GitHub was never read."""

    async def reviews(self, query: Query) -> list[ReviewGiven]:
        """Those that the query's people gave, oldest first."""

    async def open_pulls(self, query: Query) -> list[OpenPull] | None:
        """The latest update first. None where GitHub was never read."""

    async def profile(self, query: Query, *, brief: bool = False) -> Profile:
        """The card of the query's person and period."""
