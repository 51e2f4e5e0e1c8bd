"""Read the data that answers need from the store, for one audience."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import Audience
from bot.analysis.expertise import CommitRow, FileHistory
from bot.analysis.periods import Period
from bot.analysis.reverts import keys_of
from bot.analysis.statistics import grouped
from bot.questions.context import ParseContext
from bot.questions.matching import Found
from bot.questions.query import Intent, Mark, Measure, Query
from bot.questions.topic import Topic
from bot.records import Commit, CommitRole, MergedPull, OpenPull, ReviewGiven
from bot.reports.profile import Profile
from bot.services.questions.search import TopicSearch
from bot.services.search import SearchIndex
from bot.store import search as store
from bot.store.commits import load_commits_by_id, load_reverts_and_fixes
from bot.store.folders import exists
from bot.store.lookups import lookup_of
from bot.store.pull_requests import load_merged, load_open, load_reviews
from bot.store.releases import load_time_range
from bot.store.search import Selection

_ABOUT_PEOPLE = {Intent.EXPERTS, Intent.CONTRIBUTORS, Intent.NEWCOMERS, Intent.SOLE_AUTHORS}


@dataclass(frozen=True)
class StoredAnswerData:
    connection: AsyncConnection
    audience: Audience
    context: ParseContext
    zone: tzinfo
    index: SearchIndex
    card: Callable[[int, Period | None, bool], Awaitable[Profile]]

    async def entries(self, query: Query) -> list[CommitRow]:
        selection = await self._selection(query)
        marked = None
        if query.mark in (Mark.SECURITY, Mark.BREAKING):
            marked = await self._search(selection).marked(query.mark)
        if query.topic:
            found = await self._search(selection).rows(Topic(query.topic, every_word=query.every_word))
            found = found if marked is None else [entry for entry in found if entry.id in marked]
        else:
            ids = None if marked is None else list(marked)
            found = await store.load_commit_rows(self.connection, selection, ids=ids)
        return found if selection.co_authors else await asyncio.to_thread(self._by_those_counted, query, found)

    def _by_those_counted(self, query: Query, entries: list[CommitRow]) -> list[CommitRow]:
        directory, authors = self.context.directory, {entry.author for entry in entries}
        counted = set(filter(directory.by_id, authors))
        if query.want not in _ABOUT_PEOPLE and query.measure is not Measure.PEOPLE:
            counted.update(filter(directory.anonymous, authors))
        return entries if counted == authors else [entry for entry in entries if entry.author in counted]

    async def commits(self, entries: Sequence[CommitRow]) -> list[Commit]:
        found = await load_commits_by_id(self.connection, self.audience, [entry.id for entry in entries])
        by_sha = {commit.sha: commit for commit in found}
        return [by_sha[entry.sha] for entry in entries]

    async def files(self, query: Query, entries: Sequence[CommitRow]) -> list[FileHistory]:
        files = await store.load_file_histories(self.connection, (entry.id for entry in entries))
        if query.folders:
            names = {each.id: each.name for each in self.context.repositories}
            limits = grouped(query.folders, lambda folder: names[folder.repository_id])
            files = [
                file
                for file in files
                if file.repository not in limits
                or any(each.holds(file.path, *file.names) for each in limits[file.repository])
            ]
        if not (topic := Topic(query.topic)).is_path and not (query.topic and query.want is Intent.SOLE_AUTHORS):
            return files
        paths = list({path for file in files for path in (file.path, *file.names)})
        named = {paths[at] for at in await asyncio.to_thread(topic.files_among, dict(enumerate(paths)))}
        return [file for file in files if not named.isdisjoint((file.path, *file.names))]

    async def find(self, query: Query) -> Found:
        selection = await self._selection(replace(query, kinds=()))
        return await self._search(
            replace(selection, without=[*selection.without, *self.context.directory.automation])
        ).find(query)

    async def missing_folder(self, query: Query) -> str:
        return next(iter([each.path for each in query.folders if not await exists(self.connection, each)]), "")

    async def core_of(self, query: Query) -> str:
        core = await self._search(await self._selection(query)).core_of(Topic(query.topic))
        return core if core and await self.entries(replace(query, topic=core)) else ""

    async def referred_to(self, query: Query, reference: str) -> list[Commit]:
        ids = await self._search(Selection(self.audience, repositories=query.repositories)).referred_to(reference)
        commits = await load_commits_by_id(self.connection, self.audience, ids)
        return sorted(
            commits, key=lambda each: (each.repository, each.role is not CommitRole.MAIN, each.landed_at, each.sha)
        )

    async def mentioning(self, query: Query, reference: str) -> list[Commit]:
        return await self._search(Selection(self.audience, repositories=query.repositories)).mentioning(reference)

    async def naming_as_cause(self, commit: Commit) -> list[Commit]:
        later = await load_reverts_and_fixes(
            self.connection, self.audience, [commit.repository], sorted(keys_of(commit))
        )
        return [each for each in later if each.sha != commit.sha and each.landed_at >= commit.landed_at]

    def _search(self, selection: Selection) -> TopicSearch:
        return TopicSearch(self.connection, self.index, selection)

    def _aliases(self, people: Iterable[int]) -> list[int]:
        return sorted(
            alias for person in filter(None, map(self.context.directory.by_id, people)) for alias in person.alias_ids
        )

    async def pulls(self, query: Query) -> list[MergedPull] | None:
        if query.measure is Measure.REVIEWS:
            found = [review.pull for review in await self.reviews(query)]
        else:
            selection, is_meant = await self._selection(query), self._pull_filter(query)
            merged = await load_merged(
                self.connection, self.audience, authors=selection.authors, between=selection.between
            )
            found = [pull for pull in merged if pull.author and is_meant(pull, pull.author)]
        return list(dict.fromkeys(found)) if found or await self._github_was_read(query) else None

    async def reviews(self, query: Query) -> list[ReviewGiven]:
        selection, is_meant = await self._selection(query), self._pull_filter(query)
        given = await load_reviews(
            self.connection, self.audience, reviewers=selection.authors, between=selection.between
        )
        return [review for review in given if is_meant(review.pull, review.reviewer)]

    async def open_pulls(self, query: Query) -> list[OpenPull] | None:
        selection, is_meant = await self._selection(query), self._pull_filter(query)
        pulls = await load_open(self.connection, self.audience, authors=selection.authors)
        found = [pull for pull in pulls if is_meant(pull, pull.author)]
        return found if found or await self._github_was_read(query) else None

    def _pull_filter(self, query: Query) -> Callable[[MergedPull | OpenPull, int], bool]:
        """Return a test of a pull request, and of the alias that wrote or reviewed it."""
        topic, left_out = Topic(query.topic), set(self._aliases(query.without))
        names = {
            each.name for each in self.context.repositories if each.id in query.repositories or not query.repositories
        }

        def is_meant(pull: MergedPull | OpenPull, alias: int) -> bool:
            is_listed = alias not in left_out and self.context.directory.by_id(alias) is not None
            return is_listed and pull.repository in names and (not query.topic or topic.is_in(pull.title))

        return is_meant

    async def profile(self, query: Query, *, brief: bool = False) -> Profile:
        assert query.person
        return await self.card(query.person, query.period, brief)

    async def _github_was_read(self, query: Query) -> bool:
        read = {each.id for each in self.context.repositories if each.pulls_read}
        if query.repositories:
            read &= set(query.repositories)
        if person := self.context.directory.by_id(query.person) if query.person else None:
            works_there = any(alias.repositories & read for alias in person.aliases)
            lookup = await lookup_of(self.connection, person.account_id) if person.account_id else None
            return bool(person.account_id and (works_there or (lookup and lookup.saw_activity)))
        return bool(read)

    async def _selection(self, query: Query) -> Selection:
        ids = (
            [query.person, *query.also]
            if query.person
            else self.context.teams.get(query.team, ())
            if query.team
            else None
        )
        aliases = None if ids is None else self._aliases(ids)
        between = await load_time_range(self.connection, query.period, self.zone) if query.period else None
        selection = Selection(
            self.audience,
            aliases,
            None,
            query.repositories,
            between,
            query.kinds,
            self._aliases(query.without),
            query.among,
            query.mark is Mark.UNRELEASED,
            query.folders,
        )
        if query.measure is Measure.CO_AUTHORED and query.want is not Intent.COLLABORATORS:
            return replace(selection, authors=None, co_authors=aliases)
        return selection
