"""Asks for whatever a card lacks, and remembers how each attempt went so that none is paid for twice."""

import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

from bot.access import MEMBERS, PUBLIC, Audience
from bot.analysis.period_words import period_from
from bot.analysis.periods import Period
from bot.clock import Clock
from bot.errors import CommitcardError
from bot.records import Commit
from bot.reports.overlay import Piece
from bot.services.people import People
from bot.services.profiles import PersonGone, Profiles
from bot.services.rewriting.prompting import Prompter
from bot.services.rewriting.showing import overlay_for
from bot.sources.model.errors import Malformed, ModelDown, OverBudget
from bot.store import model_answers as store
from bot.store.commits import load_commits
from bot.store.database import Database
from bot.store.model_answers import Attempt, Outcome
from bot.writing.citations import Rejected
from config.settings import Settings

logger = logging.getLogger(__name__)

_PAUSE = timedelta(minutes=10)
# The first wait and the longest. Each is four times the one before.
_BACK_OFF = {Outcome.FAILED: (_PAUSE, timedelta(days=1)), Outcome.REJECTED: (timedelta(days=1), timedelta(days=90))}


class Tried(NamedTuple):
    piece: Piece
    outcome: Outcome
    detail: str = ""
    """The answer's JSON, or what went wrong."""


class Rewriter:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        people: People,
        profiles: Profiles,
        prompter: Prompter,
        clock: Clock,
    ) -> None:
        self._settings = settings
        self._database = database
        self._people = people
        self._profiles = profiles
        self._prompter = prompter
        self._clock = clock

    async def due(self) -> store.Request | None:
        async with self._database.reading() as connection:
            return await store.next_request(connection, self._clock())

    async def work(self) -> None:
        """Serves the card that has waited longest."""
        if (request := await self.due()) is None:
            return
        # Put off first, so that whatever stops this run is not met again at the next tick.
        async with self._database.writing() as connection:
            await store.postpone_request(connection, request, self._clock() + _PAUSE)
        period = period_from(request.period, self._profiles.today)
        with suppress(PersonGone):
            async for tried in self.rewrite(request.person_id, period, MEMBERS if request.sees_private else PUBLIC):
                if tried.outcome in _BACK_OFF:
                    logger.info("No %s from the model: %s", tried.piece.task, tried.detail)
        async with self._database.writing() as connection:
            await store.remove_request(connection, request)

    async def rewrite(
        self, person_id: int, period: Period | None, audience: Audience, *, retry_failed: bool = False
    ) -> AsyncIterator[Tried]:
        """Stops with `ModelDown` or `OverBudget`, keeping what it has."""
        profile = (await self._profiles.card(person_id, period, audience)).profile
        commits = await self._commits(person_id, period, audience)
        for piece in overlay_for(profile, self._settings).wanted:
            async with self._database.reading() as connection:
                last = (await store.load_attempts(connection, [piece.key])).get(piece.key)
            if store.is_due(last, self._clock()) or (retry_failed and last and last.outcome == Outcome.FAILED):
                if not all(commit.sha in commits for commit in piece.commits):
                    continue  # a sync came between the two reads
                if tried := await self._attempt(piece, [commits[commit.sha] for commit in piece.commits], last):
                    yield tried

    async def _commits(self, person_id: int, period: Period | None, audience: Audience) -> dict[str, Commit]:
        async with self._database.reading() as connection:
            if (person := (await self._people.directory(connection, audience)).by_id(person_id)) is None:
                raise PersonGone
            between = period.instants(self._settings.timezone) if period else None
            commits = await load_commits(
                connection, audience.about(person), involving=person.alias_ids, between=between
            )
        return {commit.sha: commit for commit in commits}

    async def _attempt(self, piece: Piece, commits: Sequence[Commit], last: Attempt | None) -> Tried | None:
        number = last.attempts + 1 if last else 1
        async with self._database.writing() as connection:
            if not await store.claim(connection, piece.key, last, self._ended(Outcome.FAILED, number), commits):
                return None
        try:
            answer = await self._prompter.ask(piece.task, commits)
        except OverBudget:
            await self._save(piece, last)  # nothing was asked, so nothing is held against it
            raise
        except ModelDown:
            raise
        except (Rejected, Malformed) as problem:
            tried = Tried(piece, Outcome.REJECTED, str(problem))
        except CommitcardError as problem:
            tried = Tried(piece, Outcome.FAILED, str(problem))
        else:
            tried = (
                Tried(piece, Outcome.ACCEPTED, answer.model_dump_json()) if answer else Tried(piece, Outcome.SKIPPED)
            )
        await self._save(piece, self._ended(tried.outcome, number, tried.detail))
        return tried

    def _ended(self, outcome: Outcome, number: int, answer: str = "") -> Attempt:
        if outcome not in _BACK_OFF:
            return Attempt(outcome, answer or None, number, None)
        first, longest = _BACK_OFF[outcome]
        return Attempt(outcome, None, number, self._clock() + min(first * 4 ** min(number - 1, 5), longest))

    async def _save(self, piece: Piece, attempt: Attempt | None) -> None:
        async with self._database.writing() as connection:
            await store.save_attempt(connection, piece.key, attempt)
