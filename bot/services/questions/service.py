"""Answer one question of a conversation, for one audience."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, cast

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import Audience
from bot.analysis.periods import Period
from bot.analysis.text import fold
from bot.clock import Clock
from bot.errors import CommitcardError
from bot.questions.answer import Answer
from bot.questions.answers.clarifications import clarification_answer
from bot.questions.answers.context import AnswerContext
from bot.questions.answers.engine import answer_query
from bot.questions.context import ParseContext, WordIndex, count_words
from bot.questions.data import AnswerData
from bot.questions.llm import INSTRUCTIONS, LlmQuery, read_draft
from bot.questions.parser.clauses import two_questions
from bot.questions.parser.conversation import ParseResult, parse_question
from bot.questions.query import Action, Clarification, ConversationState, Intent, Measure, Query, Reason
from bot.questions.visibility import enforce_visibility
from bot.records import FetchMode
from bot.reports.profile import Profile
from bot.services.llm import Llm
from bot.services.people import People
from bot.services.profiles import Profiles
from bot.services.questions.data import LINE_MEASURES, StoredAnswerData
from bot.services.search import SearchIndex
from bot.sources.llm.errors import LlmError
from bot.store.cache import RepositoryCache
from bot.store.database import Database
from bot.store.repositories import list_repositories
from bot.store.search import load_subjects_and_paths
from bot.store.teams import load_teams
from bot.writing.citations import SummaryRejected
from bot.writing.excerpts import as_data, excerpts
from bot.writing.prose import cite, joined, sentence
from bot.writing.rewrites import Summary, accept_summary, instructions
from bot.writing.titles import marked_up
from config.settings import Settings

logger = logging.getLogger(__name__)

MAX_QUESTION_LENGTH = 500

# Somebody is waiting.
_LLM_TIMEOUT_SECONDS = 15
_DRAFT_TOKENS = 120
_MAX_SENTENCES = 6
# Each holds a connection and may need another for a card. More would only slow each other, and the acknowledgements.
_ANSWERED_AT_ONCE = 2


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
    state: ConversationState


class _ReadOnLoop:
    """Lets an answer that is computed in a thread read its data on the event loop, where the connection lives."""

    def __init__(self, data: AnswerData) -> None:
        self._data = data
        self._loop = asyncio.get_running_loop()

    def __getattr__(self, name: str) -> Callable[..., Awaitable[Any]]:
        read = getattr(self._data, name)
        return lambda *given, **named: asyncio.wrap_future(
            asyncio.run_coroutine_threadsafe(read(*given, **named), self._loop)
        )


class Questions:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        people: People,
        profiles: Profiles,
        index: SearchIndex,
        llm: Llm | None,
        clock: Clock,
    ) -> None:
        self._clock = clock
        self._llm = llm
        self._index = index
        self._zone = settings.timezone
        self._has_token = settings.has_github_credentials
        self._shows_quality = settings.quality != "nobody"
        self._database = database
        self._people = people
        self._profiles = profiles
        self._words = RepositoryCache(_load_words)
        self._answering = asyncio.Semaphore(_ANSWERED_AT_ONCE)

    async def is_addressed(self, text: str, state: ConversationState, asker: Asker) -> bool:
        """Whether something said in a thread, with no mention, is a question for the bot."""
        return len(text) <= MAX_QUESTION_LENGTH and (await self._read(text, state, asker))[0].is_addressed

    async def ask(self, text: str, state: ConversationState, asker: Asker) -> Exchange:
        """Answer a question, or the two that it holds, the second as a follow-up to the first."""
        if len(text) > MAX_QUESTION_LENGTH:
            raise CommitcardError(f"That is longer than the {MAX_QUESTION_LENGTH} characters that I read; shorten it.")
        parts = two_questions(text)
        readings = [(await self._read(each, state, asker))[0].memory.last for each in (text, *parts)] if parts else []
        if not parts or _are_of_one_change(*readings):
            return await self._ask_one(text, state, asker)
        first = await self._ask_one(parts[0], state, asker)
        if not first.answer.answered:
            return first
        second = await self._ask_one(parts[1], first.state, asker)
        return Exchange(first.answer.followed_by(second.answer), (second if second.answer.answered else first).state)

    async def _ask_one(self, text: str, state: ConversationState, asker: Asker) -> Exchange:
        parsed, context = await self._read(text, state, asker)
        if namesake := await self._only_namesake_at_work(parsed, asker):
            parsed, context = await self._read(text, replace(state, person=namesake), asker)
        exchange = await self._reply(parsed, context, asker)
        is_unclear = isinstance(parsed.outcome, Clarification) and parsed.outcome.trouble is Reason.UNCLEAR
        if (
            self._llm
            and (is_unclear or exchange.answer.missed)
            and (read := await _parse_with_llm(self._llm, text, state, context))
        ):
            exchange = await self._reply(enforce_visibility(read, context), context, asker)
        return exchange._replace(answer=await _reword_with_llm(self._llm, exchange.answer)) if self._llm else exchange

    async def _reply(self, parsed: ParseResult, context: ParseContext, asker: Asker) -> Exchange:
        outcome, state, _ = parsed
        if isinstance(outcome, Clarification):
            return Exchange(clarification_answer(outcome, state, context), state)
        answer = await self._answer(outcome, asker)
        return Exchange(answer, answer.next_state(state))

    async def _read(self, text: str, state: ConversationState, asker: Asker) -> tuple[ParseResult, ParseContext]:
        async with self._answering:
            async with self._database.reading() as connection:
                context = await self._parse_context(connection, asker.audience, asker)
            return enforce_visibility(await asyncio.to_thread(parse_question, text, state, context), context), context

    async def _only_namesake_at_work(self, parsed: ParseResult, asker: Asker) -> int | None:
        """Return of the people whom a name could mean, the only one with commits in the period or on the topic."""
        unclear, query = parsed.outcome, parsed.memory.last
        if not (isinstance(unclear, Clarification) and unclear.trouble is Reason.WHICH_PERSON and query):
            return None
        if not (query.period or query.topic):
            return None
        took_part = Query(Intent.CONTRIBUTORS, period=query.period, repositories=query.repositories, topic=query.topic)
        active = {person.id for person in (await self._answer(took_part, asker)).people}
        at_work = [person for person in unclear.candidates if person.id in active] or unclear.candidates
        exact = [person for person in at_work if fold(unclear.words) in (fold(person.name), fold(person.login or ""))]
        likely = exact or at_work
        return likely[0].id if len(likely) == 1 else None

    async def _answer(self, query: Query, asker: Asker) -> Answer:
        audience = asker.audience
        if query.topic or query.mark:
            await self._index.index_words()

        async def card(person: int, period: Period | None, brief: bool) -> Profile:
            is_own = person == asker.verified_as
            return (await self._profiles.card(person, period, audience, to_themself=is_own, brief=brief)).profile

        async with self._answering, self._database.reading() as connection:
            context = await self._parse_context(connection, audience, asker)
            person = context.directory.by_id(query.person) if query.person else None
            widened = audience.about(person) if person else audience
            if widened != audience:
                directory = await self._people.directory(connection, widened)
                context = replace(
                    context, directory=directory, repositories=await list_repositories(connection, widened)
                )
                if self._is_beyond_the_api(query, context):
                    return clarification_answer(Clarification(Reason.UNKNOWABLE), ConversationState(), context)
            facts = StoredAnswerData(connection, widened, context, self._zone, self._index, card)
            data, shows_quality = cast(AnswerData, _ReadOnLoop(facts)), asker.is_private and self._shows_quality
            asked = AnswerContext(query, context, data, self._zone, self._clock(), shows_quality)
            return await asyncio.to_thread(lambda: asyncio.run(answer_query(asked)))

    def _is_beyond_the_api(self, query: Query, context: ParseContext) -> bool:
        """Whether the query needs a figure that is unknown for a repository read through the API."""
        asked_of = (each for each in context.repositories if each.id in query.repositories or not query.repositories)
        unknown = query.measure is Measure.CO_AUTHORED or (query.measure in LINE_MEASURES and not self._has_token)
        return unknown and any(each.fetch_mode == FetchMode.API for each in asked_of)

    async def _parse_context(self, connection: AsyncConnection, audience: Audience, asker: Asker) -> ParseContext:
        directory = await self._people.directory(connection, audience)
        releases = await self._profiles.releases(connection, audience)
        repositories = list(releases.by_repository)
        words = WordIndex(directory, (await self._words.get(connection, repositories)).values())
        teams = await load_teams(connection, audience)
        return ParseContext(directory, words, repositories, self._profiles.today, teams, asker.links, releases)


async def _load_words(connection: AsyncConnection, repository_ids: Sequence[int]) -> dict[int, Counter[str]]:
    texts = await load_subjects_and_paths(connection, repository_ids)
    return await asyncio.to_thread(lambda: {key: count_words(own) for key, own in texts.items()})


def _are_of_one_change(both: Query | None, first: Query | None, second: Query | None) -> bool:
    """Whether one answer tells all that two questions ask, as it does for "who added paging, and why?"."""
    if both is None or both.want is not Intent.CHANGE:
        return False
    if first is None or second is None:
        return True
    undoes_it = first.action is Action.ADDED and second.action in (Action.REMOVED, Action.REVERTED)
    return not (undoes_it or second.want is Intent.COUNT or (second.topic and second.repositories))


async def _parse_with_llm(llm: Llm, text: str, state: ConversationState, context: ParseContext) -> ParseResult | None:
    try:
        draft = await llm.ask(
            LlmQuery,
            INSTRUCTIONS.format(today=context.today),
            text,
            seconds=_LLM_TIMEOUT_SECONDS,
            max_tokens=_DRAFT_TOKENS,
        )
    except LlmError as failure:
        logger.info("The model did not read a question: %s", failure)
        return None
    return read_draft(draft, text, state, context)


async def _reword_with_llm(llm: Llm, answer: Answer) -> Answer:
    """Retell the commits that the answer tells of. The figures are never the model's."""
    if not (given := excerpts(answer.retold)):
        return answer
    try:
        summary = await llm.ask(Summary, instructions(_MAX_SENTENCES), as_data(given), seconds=_LLM_TIMEOUT_SECONDS)
        accepted = accept_summary(summary, given, _MAX_SENTENCES)
    except (LlmError, SummaryRejected) as failure:
        logger.info("The built-in wording of an answer stands: %s", failure)
        return answer
    by_sha = {commit.sha: commit for commit in answer.retold}
    told = (sentence(marked_up(each.text), cite([by_sha[sha] for sha in each.commits])) for each in accepted.sentences)
    return replace(answer, body=[joined(told)], read_as=f"{answer.read_as} · worded by a model")
