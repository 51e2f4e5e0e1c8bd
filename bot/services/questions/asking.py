"""Answers one question of a conversation, for one audience."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import Audience
from bot.analysis.periods import Period
from bot.analysis.text import fold
from bot.errors import CommitcardError
from bot.questions.answer import Answer
from bot.questions.answers.doubts import express
from bot.questions.answers.engine import answer_query
from bot.questions.answers.inquiry import Inquiry
from bot.questions.query import Doubt, Measure, Memory, Query, Trouble, Want
from bot.questions.reading.conversation import Reading, read_question
from bot.questions.sight import in_sight
from bot.questions.world import Glossary, World
from bot.records import Route
from bot.reports.profile import Profile
from bot.services.model import Model
from bot.services.people import People
from bot.services.profiles import Profiles
from bot.services.questions.assisting import read_with, word_with
from bot.services.questions.facts import LINE_MEASURES, StoredFacts
from bot.store.cache import Cache
from bot.store.database import Database, current_revision
from bot.store.entries import load_wording
from bot.store.repositories import list_repositories
from bot.store.teams import load_teams
from config.settings import Settings

LONGEST_QUESTION = 500


@dataclass(frozen=True, slots=True)
class Asker:
    audience: Audience
    """That of the least trusted person who will read the answer."""
    is_private: bool = True
    links: Mapping[str, int] = field(default_factory=dict)
    """The person behind `me`, and behind each `<@U123>` in the question, where that is known."""
    verified_as: int | None = None


class Exchange(NamedTuple):
    answer: Answer
    memory: Memory


class Questions:
    def __init__(
        self, settings: Settings, database: Database, people: People, profiles: Profiles, model: Model | None
    ) -> None:
        self._model = model
        self._zone = settings.timezone
        self._has_token = settings.has_github_credentials
        self._shows_quality = settings.quality != "nobody"
        self._database = database
        self._people = people
        self._profiles = profiles
        self._glossaries = Cache(Glossary, capacity=4)

    async def is_addressed(self, text: str, memory: Memory, asker: Asker) -> bool:
        """Whether something said in a thread, with no mention, is a question for the bot."""
        return len(text) <= LONGEST_QUESTION and (await self._read(text, memory, asker))[0].is_addressed

    async def ask(self, text: str, memory: Memory, asker: Asker) -> Exchange:
        if len(text) > LONGEST_QUESTION:
            raise CommitcardError(f"That is longer than the {LONGEST_QUESTION} characters that I read; shorten it.")
        reading, world = await self._read(text, memory, asker)
        if namesake := await self._only_namesake_at_work(reading, asker):
            reading, world = await self._read(text, replace(memory, person=namesake), asker)
        if self._model and isinstance(reading.outcome, Doubt) and reading.outcome.trouble is Trouble.UNCLEAR:
            reading = in_sight(await read_with(self._model, text, memory, world) or reading, world)
        outcome, memory, _ = reading
        if isinstance(outcome, Doubt):
            return Exchange(express(outcome, memory, world), memory)
        answer = await self._answer(outcome, asker)
        answer = await word_with(self._model, answer) if self._model else answer
        return Exchange(answer, answer.leaves(memory))

    async def _read(self, text: str, memory: Memory, asker: Asker) -> tuple[Reading, World]:
        async with self._database.reading() as connection:
            world = await self._world(connection, asker.audience, asker)
        return in_sight(await asyncio.to_thread(read_question, text, memory, world), world), world

    async def _only_namesake_at_work(self, reading: Reading, asker: Asker) -> int | None:
        """Of people who share a whole name, the only one with commits in the period asked about."""
        doubt, query = reading.outcome, reading.memory.last
        if not (isinstance(doubt, Doubt) and doubt.trouble is Trouble.WHICH_PERSON and query and query.period):
            return None
        if {fold(person.name) for person in doubt.candidates} != {fold(doubt.words)}:
            return None
        counts = {
            p.id: await self._answer(Query(Want.COUNT, person=p.id, period=query.period), asker)
            for p in doubt.candidates
        }
        active = [person for person, count in counts.items() if count.value]
        return active[0] if len(active) == 1 else None

    async def _answer(self, query: Query, asker: Asker) -> Answer:
        audience = asker.audience

        async def card(person: int, period: Period | None) -> Profile:
            return (
                await self._profiles.card(person, period, audience, to_themself=person == asker.verified_as)
            ).profile

        async with self._database.reading() as connection:
            world = await self._world(connection, audience, asker)
            person = world.directory.by_id(query.person) if query.person else None
            widened = audience.about(person) if person else audience
            if widened != audience:
                directory = await self._people.directory(connection, widened)
                world = replace(world, directory=directory, repositories=await list_repositories(connection, widened))
                if self._is_beyond_the_api(query, world):
                    return express(Doubt(Trouble.UNKNOWABLE), Memory(), world)
            facts = StoredFacts(connection, widened, world, self._zone, card)
            return await answer_query(
                Inquiry(query, world, facts, self._zone, asker.is_private and self._shows_quality)
            )

    def _is_beyond_the_api(self, query: Query, world: World) -> bool:
        """What is unknown of a repository that was too large to clone must not be counted as none."""
        asked_of = (each for each in world.repositories if each.id in query.repositories or not query.repositories)
        unknown = query.measure is Measure.CO_AUTHORED or (query.measure in LINE_MEASURES and not self._has_token)
        return unknown and any(each.route == Route.API for each in asked_of)

    async def _world(self, connection: AsyncConnection, audience: Audience, asker: Asker) -> World:
        directory = await self._people.directory(connection, audience)

        async def build() -> Glossary:
            return await asyncio.to_thread(Glossary, directory, await load_wording(connection, audience))

        glossary = await self._glossaries.get(f"{await current_revision(connection)}:{audience}", build)
        repositories = await list_repositories(connection, audience)
        teams = await load_teams(connection, audience)
        return World(directory, glossary, repositories, self._profiles.today, teams, asker.links)
