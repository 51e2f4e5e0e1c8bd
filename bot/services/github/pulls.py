"""Reads merged pull requests into the store, and lets them inform their commits."""

from collections.abc import Mapping, Sequence
from contextlib import aclosing
from datetime import datetime
from typing import Any

from bot.clock import Clock
from bot.services.github.accounts import remember
from bot.services.github.gateway import Gateway
from bot.services.people import regroup
from bot.services.sync.judging import judge_again
from bot.services.sync.limits import LONGEST_BODY
from bot.services.sync.progress import Progress, Step
from bot.sources.github.errors import GitHubError, Unavailable
from bot.sources.github.records import Account, PullRequest, RemoteRepository
from bot.store import pull_staging as store
from bot.store.appearances import recount_appearances
from bot.store.database import Database
from bot.store.repositories import update_repository

_SAVED_AT_ONCE = 500


class Pulls:
    def __init__(self, database: Database, gateway: Gateway, clock: Clock) -> None:
        self._database = database
        self._gateway = gateway
        self._clock = clock

    async def are_current(self, repository_id: int, remote: RemoteRepository) -> bool:
        async with self._database.reading() as connection:
            read = await store.load_position(connection, repository_id)
        latest = remote.pull_requests_updated_at
        return read.cursor is None and (latest is None or (read.through is not None and latest <= read.through))

    async def read(self, repository_id: int, remote: RemoteRepository, progress: Progress) -> None:
        """Everything updated since the last read. Stopped half way, it goes on from there next time."""
        if not await self.are_current(repository_id, remote):
            await self._read_pages(repository_id, remote, progress)
        async with self._database.writing() as connection:
            await update_repository(connection, repository_id, pulls_read=True)
        await self.link(repository_id)

    async def save(
        self, repository_id: int, pulls: Sequence[PullRequest], reviewer: Account | None = None, **position: Any
    ) -> None:
        """`reviewer` is known to have reviewed each, for when GitHub lists no reviews without a token."""
        named = [who for pull in pulls for who in (pull.author, *(review.reviewer for review in pull.reviews or ()))]
        async with self._database.revising() as connection:
            alias_ids = await remember(connection, filter(None, [*named, reviewer]), self._clock())
            new = [_as_stored(pull, alias_ids, reviewer) for pull in pulls]
            await store.save_pulls(connection, repository_id, new, whole=self._gateway.client.has_token)
            if position:
                await update_repository(connection, repository_id, **position)
            await recount_appearances(connection, repository_id)
            await regroup(connection)

    async def link(self, repository_id: int) -> None:
        async with self._database.reading() as connection:
            numbers = await store.unlinked_commits(connection, repository_id)
        await judge_again(self._database, list(numbers), pull_requests=numbers)

    async def _read_pages(self, repository_id: int, remote: RemoteRepository, progress: Progress) -> None:
        async with self._database.reading() as connection:
            since, cursor, through = await store.load_position(connection, repository_id)
        unsaved: list[PullRequest] = []
        count, whole = 0, True

        async def save() -> None:
            await self.save(repository_id, unsaved, pulls_cursor=cursor, pulls_reading_through=through)
            unsaved.clear()

        try:
            async with aclosing(self._gateway.client.merged_pull_requests(remote, since, cursor=cursor)) as pages:
                async for page in pages:
                    through = through or max((pull.updated_at for pull in page.pull_requests), default=None)
                    # After a page with a hole in it the cursor stays put, so that the page is read again.
                    whole = whole and page.complete
                    cursor = page.cursor if whole else cursor
                    unsaved += page.pull_requests
                    count += len(page.pull_requests)
                    progress(Step("Reading pull requests of", count))
                    if len(unsaved) >= _SAVED_AT_ONCE and page.cursor:
                        await save()
            if not whole:
                raise Unavailable("GitHub left some pull requests out of its answer: the next refresh asks again.")
        except GitHubError:
            await save()
            raise
        finished = {"pulls_read_through": through or since, "pulls_cursor": None, "pulls_reading_through": None}
        await self.save(repository_id, unsaved, None, **finished)


def _as_stored(pull: PullRequest, alias_ids: Mapping[int, int], reviewer: Account | None) -> store.NewPull:
    reviewers: dict[int, datetime] = (
        {alias_ids[reviewer.id]: pull.merged_at} if reviewer and pull.reviews is None else {}
    )
    for review in sorted(pull.reviews or (), key=lambda review: review.submitted_at):
        if review.reviewer and review.reviewer.id in alias_ids:
            reviewers.setdefault(alias_ids[review.reviewer.id], review.submitted_at)
    if pull.author and pull.author.id not in alias_ids:  # erased
        return store.NewPull(pull.number, None, "", "", [], pull.merged_at, None, reviewers)
    author = alias_ids[pull.author.id] if pull.author else None
    title, body = (text[:LONGEST_BODY].replace("\0", "") for text in (pull.title, pull.body))
    return store.NewPull(pull.number, author, title, body, pull.labels, pull.merged_at, pull.merge_commit, reviewers)
