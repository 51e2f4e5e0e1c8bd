"""Ask a language model for summaries and ratings in the background, and show its stored answers."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, timedelta
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from pydantic import BaseModel

from bot.access import Audience
from bot.analysis.directory import PersonGone
from bot.analysis.periods import Period, code_of
from bot.clock import Clock
from bot.errors import CommitcardError
from bot.records import Commit, FetchMode
from bot.reports.llm import LlmOverrides, LlmTask, TaskType
from bot.reports.profile import Card, Profile
from bot.services.people import People
from bot.services.profiles import Profiles
from bot.services.sync.mirrors import Mirrors
from bot.sources.git.log import open_reader
from bot.sources.llm.errors import LlmError, LlmUnavailable, MalformedAnswer, OverBudget
from bot.store import llm as store
from bot.store.commits import load_commits
from bot.store.database import Database
from bot.store.llm import Attempt, Outcome, adjust_tokens, reserve_tokens
from bot.store.releases import load_time_range
from bot.store.repositories import find_repository
from bot.writing import ratings, rewrites
from bot.writing.citations import SummaryRejected
from bot.writing.excerpts import as_data, excerpts
from config.settings import Settings, llm_address

if TYPE_CHECKING:
    from bot.sources.llm.endpoint import Endpoint
Shape = TypeVar("Shape", bound=BaseModel)
__all__ = ["Llm", "LlmError", "LlmPrompts", "LlmText", "LlmWorker", "Outcome"]

logger = logging.getLogger(__name__)

# On the low side, so that a reservation is seldom less than the bill.
_BYTES_A_TOKEN = 3

_MAX_SENTENCES = {TaskType.OVERVIEW: 4, TaskType.MONTH: 8}

_PAUSE = timedelta(minutes=10)
# The first wait and the longest. Each is four times the one before.
_BACK_OFF = {Outcome.FAILED: (_PAUSE, timedelta(days=1)), Outcome.REJECTED: (timedelta(days=1), timedelta(days=90))}


class Llm:
    def __init__(self, settings: Settings, database: Database, clock: Clock) -> None:
        assert settings.model
        self._address = llm_address(settings.model, settings.model_url)
        self._settings = settings
        self._database = database
        self._clock = clock
        self._endpoint: Endpoint | None = None
        self._opening = asyncio.Lock()

    async def ask(
        self, shape: type[Shape], instructions: str, data: str, *, seconds: float | None = None, max_tokens: int = 1000
    ) -> Shape:
        """Raises `LlmError`. Text that others wrote belongs in `data`, never in `instructions`."""
        endpoint = await self._open()
        seconds = seconds or self._settings.model_timeout_seconds
        day = self._clock().astimezone(UTC).date()
        sent = instructions + data + json.dumps(shape.model_json_schema())
        reserved = len(sent.encode()) // _BYTES_A_TOKEN + max_tokens
        async with self._database.writing() as connection:
            if not await reserve_tokens(connection, day, reserved, self._settings.model_daily_tokens):
                raise OverBudget
        try:
            async with asyncio.timeout(seconds):
                answer, tokens = await endpoint.ask(shape, instructions, data, max_tokens)
        except TimeoutError:
            advice = "use a faster one or raise COMMITCARD_MODEL_TIMEOUT_SECONDS"
            raise LlmUnavailable(f"The model did not answer in {seconds:g} seconds; {advice}.", None) from None
        except LlmError as failure:
            await self._settle(day, reserved, failure.tokens)
            raise
        await self._settle(day, reserved, tokens)
        return answer

    async def close(self) -> None:
        if self._endpoint:
            await self._endpoint.close()

    async def _settle(self, day: date, reserved: int, spent: int | None) -> None:
        """Replace a reservation with the tokens spent. An unknown cost is taken to be all that was reserved."""
        if spent is not None:
            async with self._database.writing() as connection:
                await adjust_tokens(connection, day, spent - reserved)

    async def _open(self) -> "Endpoint":
        async with self._opening:
            self._endpoint = self._endpoint or await asyncio.to_thread(self._import_endpoint)
        return self._endpoint

    def _import_endpoint(self) -> "Endpoint":
        key = self._settings.model_api_key
        try:
            from bot.sources.llm.endpoint import Endpoint

            return Endpoint(self._address, key.get_secret_value() if key else None)
        except ImportError:
            raise LlmUnavailable(
                "The model's libraries are missing; install Commitcard with its `model` extra."
            ) from None


def _overrides_for(profile: Profile, settings: Settings) -> LlmOverrides:
    assert settings.model
    return LlmOverrides(profile, settings.model, with_ratings=settings.review_diffs and profile.quality is not None)


class LlmText:
    def __init__(self, settings: Settings, database: Database, clock: Clock) -> None:
        self._settings = settings
        self._database = database
        self._clock = clock

    async def apply(self, card: Card, audience: Audience) -> Card:
        if not self._settings.model:
            return card
        profile, now = card.profile, self._clock()
        overrides = _overrides_for(profile, self._settings)
        request = store.LlmRequest.of(profile.person.id, code_of(profile.period), audience)
        async with self._database.reading() as connection:
            attempts = await store.load_attempts(connection, overrides.keys)
            lacking = any(store.is_due(attempts.get(task.key), now) for task in overrides.wanted)
            unnoted = lacking and not await store.is_requested(connection, request)
        if unnoted:
            async with self._database.writing() as connection:
                await store.add_request(connection, request, now)
        answers = {key: attempt.answer for key, attempt in attempts.items() if attempt.answer}
        return replace(card, profile=overrides.rewritten(answers))


class LlmPrompts:
    def __init__(self, llm: Llm, database: Database, mirrors: Mirrors) -> None:
        self._llm = llm
        self._database = database
        self._mirrors = mirrors

    async def ask(self, task_type: TaskType, commits: Sequence[Commit]) -> BaseModel | None:
        """Ask for one checked answer, or return None if nothing is fit to send.

        Raises `SummaryRejected` and `CommitcardError`.
        """
        return await (self._rate(commits[0]) if task_type is TaskType.RATING else self._summarize(task_type, commits))

    async def _summarize(self, task_type: TaskType, commits: Sequence[Commit]) -> rewrites.Summary | None:
        if not (given := rewrites.evidence_for(commits)):
            return None
        most = min(_MAX_SENTENCES[task_type], len(given))
        summary = await self._llm.ask(rewrites.Summary, rewrites.instructions(most), as_data(given))
        return rewrites.accept_summary(summary, given, most)

    async def _rate(self, commit: Commit) -> ratings.Rating | None:
        excerpt = next(iter(excerpts([commit]).values()), None)
        if excerpt is None or not (diff := await self._diff(commit)):
            return None
        data = ratings.review_data(excerpt, diff)
        return ratings.accept_rating(await self._llm.ask(ratings.Rating, ratings.INSTRUCTIONS, data), data)

    async def _diff(self, commit: Commit) -> str:
        if not (files := ratings.files_to_review(commit)):
            return ""
        async with self._database.reading() as connection:
            repository = await find_repository(connection, commit.repository)
        if repository is None:
            raise CommitcardError(f"{commit.repository} was untracked just now; track it again to have it rated.")
        if repository.fetch_mode != FetchMode.GIT:
            return ""  # it has no mirror
        async with open_reader(await self._mirrors.objects_of(repository), commit.sha) as reader:
            return await reader.diff(files, ratings.MAX_DIFF_BYTES)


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
        people: People,
        profiles: Profiles,
        prompts: LlmPrompts,
        clock: Clock,
    ) -> None:
        self._settings = settings
        self._database = database
        self._people = people
        self._profiles = profiles
        self._prompts = prompts
        self._clock = clock

    async def due(self) -> store.LlmRequest | None:
        async with self._database.reading() as connection:
            return await store.next_request(connection, self._clock())

    async def work(self) -> None:
        """Serve the card that has waited longest."""
        if (request := await self.due()) is None:
            return
        # Put off first, so that whatever stops this run is not met again at the next tick.
        async with self._database.writing() as connection:
            await store.postpone_request(connection, request, self._clock() + _PAUSE)
        period = Period.from_code(request.period) if request.period else None
        with suppress(PersonGone):
            async for result in self.rewrite(request.person_id, period, request.audience):
                if result.outcome in _BACK_OFF:
                    logger.info("No %s from the model: %s", result.task.type, result.detail)
        async with self._database.writing() as connection:
            await store.remove_request(connection, request)

    async def rewrite(
        self, person_id: int, period: Period | None, audience: Audience, *, retry_failed: bool = False
    ) -> AsyncIterator[TaskResult]:
        """Run a card's due tasks and yield each result.

        Raises `LlmUnavailable` and `OverBudget`, keeping what it has.
        """
        profile = (await self._profiles.card(person_id, period, audience)).profile
        commits = await self._commits(person_id, period, audience)
        for task in _overrides_for(profile, self._settings).wanted:
            async with self._database.reading() as connection:
                last = (await store.load_attempts(connection, [task.key])).get(task.key)
            if store.is_due(last, self._clock()) or (retry_failed and last and last.outcome == Outcome.FAILED):
                if not all(commit.sha in commits for commit in task.commits):
                    continue  # a sync came between the two reads
                if result := await self._attempt(task, [commits[commit.sha] for commit in task.commits], last):
                    yield result

    async def _commits(self, person_id: int, period: Period | None, audience: Audience) -> dict[str, Commit]:
        async with self._database.reading() as connection:
            if (person := (await self._people.directory(connection, audience)).by_id(person_id)) is None:
                raise PersonGone
            between = await load_time_range(connection, period, self._settings.timezone) if period else None
            commits = await load_commits(
                connection, audience.about(person), involving=person.alias_ids, between=between
            )
        return {commit.sha: commit for commit in commits}

    async def _attempt(self, task: LlmTask, commits: Sequence[Commit], last: Attempt | None) -> TaskResult | None:
        number = last.attempts + 1 if last else 1
        async with self._database.writing() as connection:
            if not await store.claim_attempt(connection, task.key, last, self._ended(Outcome.FAILED, number), commits):
                return None
        try:
            answer = await self._prompts.ask(task.type, commits)
        except OverBudget:
            await self._save(task, last)  # nothing was asked, so nothing is held against it
            raise
        except LlmUnavailable:
            raise
        except (SummaryRejected, MalformedAnswer) as problem:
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
