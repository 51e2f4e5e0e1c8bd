"""Show a model's stored answers on cards and digests, and ask for the missing ones in the background."""

import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from bot.access import Audience
from bot.analysis.directory import PersonGone
from bot.analysis.periods import Period, code_of
from bot.analysis.scopes import Scope
from bot.clock import Clock
from bot.errors import CommitcardError
from bot.records import Commit
from bot.reports.digest import Digest
from bot.reports.llm import DigestTasks, LlmTask, ProfileTasks, TaskType
from bot.reports.profile import Card, Profile
from bot.services.digests.compose import Digests
from bot.services.llm.client import deadline
from bot.services.llm.writer import LlmWriter
from bot.services.profiles import Profiles
from bot.services.teams import UnknownTeam
from bot.sources.llm.errors import LlmError, LlmUnavailable, MalformedAnswer, OverBudget
from bot.store import llm as store
from bot.store.commits import load_commits_by_id
from bot.store.database import Database
from bot.store.llm import Attempt, LlmRequest, Outcome
from bot.store.search import Selection, load_commit_rows
from bot.writing.citations import Rejected
from config.settings import Settings

__all__ = ["LlmError", "LlmText", "LlmWorker", "Outcome", "TaskResult"]

logger = logging.getLogger(__name__)

_PAUSE = timedelta(minutes=10)
# The first wait and the longest. Each is four times the one before.
_BACK_OFF = {Outcome.FAILED: (_PAUSE, timedelta(days=1)), Outcome.REJECTED: (timedelta(days=1), timedelta(days=90))}
# Well inside a post's lease.
_POST_WAITS_SECONDS = 120


def _tasks_for(profile: Profile, settings: Settings) -> ProfileTasks:
    assert settings.model
    return ProfileTasks(profile, settings.model, with_ratings=settings.review_diffs and profile.quality is not None)


class LlmText:
    """Applies the answers that are stored, and notes those that are missing. It never waits for the model."""

    def __init__(self, settings: Settings, database: Database, clock: Clock) -> None:
        self._settings = settings
        self._database = database
        self._clock = clock

    async def apply(self, card: Card, audience: Audience) -> Card:
        if not self._settings.model:
            return card
        tasks, person = _tasks_for(card.profile, self._settings), card.profile.person.id
        request = LlmRequest.of(person, "", code_of(card.profile.period), audience)
        return replace(card, profile=tasks.applied(await self._answers(tasks, request)))

    async def apply_to_digest(self, digest: Digest, audience: Audience) -> Digest:
        if not self._settings.model:
            return digest
        tasks = DigestTasks(digest, self._settings.model)
        request = LlmRequest.of(None, digest.scope.code, digest.period.code, audience)
        return tasks.applied(await self._answers(tasks, request))

    async def _answers(self, tasks: ProfileTasks | DigestTasks, request: LlmRequest) -> dict[str, str]:
        now = self._clock()
        async with self._database.reading() as connection:
            attempts = await store.load_attempts(connection, tasks.keys)
            lacking = any(store.is_due(attempts.get(task.key), now) for task in tasks.wanted)
            unnoted = lacking and not await store.is_requested(connection, request)
        if unnoted:
            async with self._database.writing() as connection:
                await store.add_request(connection, request, now)
        return {key: attempt.answer for key, attempt in attempts.items() if attempt.answer}


class TaskResult(NamedTuple):
    task: LlmTask
    outcome: Outcome
    detail: str = ""
    """The answer's JSON, or what went wrong."""


class LlmWorker:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        profiles: Profiles,
        digests: Digests,
        writer: LlmWriter,
        clock: Clock,
    ) -> None:
        self._settings = settings
        self._database = database
        self._profiles = profiles
        self._digests = digests
        self._writer = writer
        self.text = LlmText(settings, database, clock)
        self._clock = clock

    async def due(self) -> LlmRequest | None:
        async with self._database.reading() as connection:
            return await store.next_request(connection, self._clock())

    async def work(self) -> None:
        """Serve the card or digest that has waited longest."""
        if (request := await self.due()) is None:
            return
        # Put off first, so that whatever stops this run is not met again at the next tick.
        async with self._database.writing() as connection:
            await store.postpone_request(connection, request, self._clock() + _PAUSE)
        period, audience = Period.from_code(request.period) if request.period else None, request.audience
        with suppress(PersonGone, UnknownTeam):
            if request.person_id:
                await _log(self.rewrite(request.person_id, period, audience))
            elif period:
                digest = await self._digests.compose(Scope.of(request.scope.split()), period, audience, brief=True)
                await _log(self.rewrite_digest(digest, audience))
        async with self._database.writing() as connection:
            await store.remove_request(connection, request)

    async def wait_for_lead(self, digest: Digest, audience: Audience) -> None:
        """Wait a while for the lead of a digest that is about to be posted, which is done only once."""
        try:
            async with deadline(_POST_WAITS_SECONDS):
                await _log(self.rewrite_digest(digest, audience))
        except LlmError as failure:
            logger.info("A digest goes out with no lead: %s", failure)

    async def rewrite(
        self, person_id: int, period: Period | None, audience: Audience, *, retry_failed: bool = False
    ) -> AsyncIterator[TaskResult]:
        """Run a card's due tasks. Raises `LlmUnavailable` and `OverBudget`, keeping what it has."""
        profile = (await self._profiles.card(person_id, period, audience)).profile
        if (person := (await self._profiles.directory(audience)).by_id(person_id)) is None:
            raise PersonGone
        async for result in self._run(_tasks_for(profile, self._settings).wanted, audience.about(person), retry_failed):
            yield result

    def rewrite_digest(
        self, digest: Digest, audience: Audience, *, retry_failed: bool = False
    ) -> AsyncIterator[TaskResult]:
        assert self._settings.model
        return self._run(DigestTasks(digest, self._settings.model).wanted, audience, retry_failed)

    async def _run(self, tasks: Sequence[LlmTask], audience: Audience, retry_failed: bool) -> AsyncIterator[TaskResult]:
        for task in tasks:
            async with self._database.reading() as connection:
                last = (await store.load_attempts(connection, [task.key])).get(task.key)
                has_failed = last is not None and last.outcome == Outcome.FAILED
                if not (store.is_due(last, self._clock()) or (retry_failed and has_failed)):
                    continue
                rows = await load_commit_rows(connection, Selection(audience, among=task.shas))
                commits = await load_commits_by_id(connection, audience, [row.id for row in rows])
            # Some are missing if a sync came between the two reads.
            if {each.sha for each in commits} == set(task.shas) and (
                result := await self._attempt(task, commits, last, audience)
            ):
                yield result

    async def _attempt(
        self, task: LlmTask, commits: Sequence[Commit], last: Attempt | None, audience: Audience
    ) -> TaskResult | None:
        number, place = last.attempts + 1 if last else 1, store.place_key(task.place, audience)
        async with self._database.writing() as connection:
            failed = self._ended(Outcome.FAILED, number)
            if not await store.claim_attempt(connection, task.key, place, last, failed, commits):
                return None
        try:
            is_rating = task.type is TaskType.RATING
            answer = await (self._writer.rate(commits[0]) if is_rating else self._writer.summarize(commits))
        except OverBudget:
            await self._save(task, last)  # the model is not at fault, so nothing is held against it
            raise
        except LlmUnavailable:
            raise
        except (Rejected, MalformedAnswer) as problem:
            result = TaskResult(task, Outcome.REJECTED, str(problem))
        except CommitcardError as problem:
            result = TaskResult(task, Outcome.FAILED, str(problem))
        else:
            result = (
                TaskResult(task, Outcome.ACCEPTED, answer.model_dump_json())
                if answer
                else TaskResult(task, Outcome.SKIPPED)
            )
        await self._save(task, self._ended(result.outcome, number, result.detail))
        return result

    def _ended(self, outcome: Outcome, number: int, answer: str = "") -> Attempt:
        if outcome not in _BACK_OFF:
            return Attempt(outcome, answer or None, number, None)
        first, longest = _BACK_OFF[outcome]
        return Attempt(outcome, None, number, self._clock() + min(first * 4 ** min(number - 1, 5), longest))

    async def _save(self, task: LlmTask, attempt: Attempt | None) -> None:
        async with self._database.writing() as connection:
            await store.save_attempt(connection, task.key, attempt)


async def _log(results: AsyncIterator[TaskResult]) -> None:
    async for result in results:
        if result.outcome in _BACK_OFF:
            logger.info("No %s from the model: %s", result.task.type, result.detail)
