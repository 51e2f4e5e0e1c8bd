"""Answer one question of a conversation, for one audience."""

from dataclasses import replace
from typing import NamedTuple

from bot.analysis.text import fold
from bot.errors import CommitcardError
from bot.questions.answer import Answer
from bot.questions.answers.clarifications import clarification_answer
from bot.questions.answers.engine import answer_query
from bot.questions.context import ParseContext
from bot.questions.llm import needs_a_model
from bot.questions.parser.clauses import two_questions
from bot.questions.parser.conversation import ParseResult, parse_question
from bot.questions.query import Action, Clarification, ConversationState, Intent, Query, Reason
from bot.questions.visibility import enforce_visibility
from bot.services.questions.agent import Agent
from bot.services.questions.runner import Asker, QueryRunner

MAX_QUESTION_LENGTH = 500


class Exchange(NamedTuple):
    answer: Answer
    state: ConversationState


class Questions:
    def __init__(self, runner: QueryRunner, agent: Agent | None) -> None:
        self._runner = runner
        self._agent = agent

    async def is_addressed(self, text: str, state: ConversationState, asker: Asker) -> bool:
        """Whether something said in a thread, with no mention, is a question for the bot."""
        return len(text) <= MAX_QUESTION_LENGTH and (await self._read(text, state, asker))[0].is_addressed

    async def ask(self, text: str, state: ConversationState, asker: Asker) -> Exchange:
        """Answer a question, or the two that it holds, the second as a follow-up to the first."""
        if len(text) > MAX_QUESTION_LENGTH:
            raise CommitcardError(f"That is longer than the {MAX_QUESTION_LENGTH} characters that I read; shorten it.")
        text = text.encode(errors="ignore").decode()  # a terminal can pass bytes that no database takes
        exchange, is_unsure = await self._ask_parser(text, state, asker)
        if self._agent is None:
            return exchange
        if is_unsure and (found := await self._agent.answer(text, state, asker)):
            return Exchange(*found)
        if exchange.answer.summarized and not is_unsure:
            return exchange._replace(answer=await self._agent.with_lead(exchange.answer))
        return exchange

    async def _ask_parser(self, text: str, state: ConversationState, asker: Asker) -> tuple[Exchange, bool]:
        """Give the built-in answer, and say whether a model might do better."""
        parts = two_questions(text)
        readings = [(await self._read(each, state, asker))[0].memory.last for each in (text, *parts)] if parts else []
        if not parts or _are_of_one_change(*readings):
            return await self._ask_one(text, state, asker)
        first, is_unsure = await self._ask_one(parts[0], state, asker)
        if not first.answer.answered:
            return first, is_unsure
        second, is_second_unsure = await self._ask_one(parts[1], first.state, asker)
        both = Exchange(first.answer.followed_by(second.answer), (second if second.answer.answered else first).state)
        return both, is_unsure or is_second_unsure

    async def _ask_one(self, text: str, state: ConversationState, asker: Asker) -> tuple[Exchange, bool]:
        parsed, context = await self._read(text, state, asker)
        if namesake := await self._only_namesake_at_work(parsed, asker):
            parsed, context = await self._read(text, replace(state, person=namesake), asker)
        if isinstance(parsed.outcome, Clarification):
            exchange = Exchange(clarification_answer(parsed.outcome, parsed.memory, context), parsed.memory)
        else:
            answer = await self._runner.run(parsed.outcome, asker, answer_query)
            exchange = Exchange(answer, answer.next_state(parsed.memory))
        return exchange, needs_a_model(parsed, exchange.answer)

    async def _read(self, text: str, state: ConversationState, asker: Asker) -> tuple[ParseResult, ParseContext]:
        return await self._runner.read(
            asker, lambda known: (enforce_visibility(parse_question(text, state, known), known), known)
        )

    async def _only_namesake_at_work(self, parsed: ParseResult, asker: Asker) -> int | None:
        """Return of the people whom a name could mean, the only one with commits in the period or on the topic."""
        unclear, query = parsed.outcome, parsed.memory.last
        if not (isinstance(unclear, Clarification) and unclear.trouble is Reason.WHICH_PERSON and query):
            return None
        if not (query.period or query.topic):
            return None
        took_part = Query(Intent.CONTRIBUTORS, period=query.period, repositories=query.repositories, topic=query.topic)
        active = {person.id for person in (await self._runner.run(took_part, asker, answer_query)).people}
        at_work = [person for person in unclear.candidates if person.id in active] or unclear.candidates
        exact = [person for person in at_work if fold(unclear.words) in (fold(person.name), fold(person.login or ""))]
        likely = exact or at_work
        return likely[0].id if len(likely) == 1 else None


def _are_of_one_change(both: Query | None, first: Query | None, second: Query | None) -> bool:
    """Whether one answer tells all that two questions ask, as it does for "who added paging, and why?"."""
    if both is None or both.want is not Intent.CHANGE:
        return False
    if first is None or second is None:
        return True
    undoes_it = first.action is Action.ADDED and second.action in (Action.REMOVED, Action.REVERTED)
    return not (undoes_it or second.want is Intent.COUNT or (second.topic and second.repositories))
