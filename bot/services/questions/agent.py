"""Have a language model answer a question with the tools, or add a lead to a built-in summary."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import wraps
from inspect import signature

from bot.access import Audience
from bot.errors import CommitcardError
from bot.questions import llm
from bot.questions.answer import Answer
from bot.questions.answers.clarifications import clarification_answer
from bot.questions.query import Clarification, ConversationState, Reason
from bot.questions.results import Result
from bot.services.llm.client import deadline
from bot.services.llm.writer import LlmWriter
from bot.services.questions.runner import Asker, QueryRunner
from bot.services.questions.tools import Tools
from bot.sources.llm.errors import LlmError
from bot.writing.citations import Rejected

logger = logging.getLogger(__name__)

# For all the requests of one answer, since somebody is waiting.
_DEADLINE_SECONDS = 30


class Agent:
    def __init__(self, writer: LlmWriter, runner: QueryRunner, tools_for: Callable[[Audience], Tools]) -> None:
        self._writer = writer
        self._runner = runner
        self._tools_for = tools_for

    async def answer(
        self, text: str, state: ConversationState, asker: Asker
    ) -> tuple[Answer, ConversationState] | None:
        """Return an answer and what the conversation is then about, or None if the model gave nothing to rely on."""
        tools, transcript = self._tools_for(asker.audience), llm.Transcript()
        known = await self._runner.read(asker, lambda known: known)
        recorded = [_recorded(tool, transcript) for tool in tools.all]
        try:
            async with deadline(_DEADLINE_SECONDS):
                data = llm.question_data(text, state, known)
                reply = await self._writer.llm.ask(llm.ModelAnswer, llm.INSTRUCTIONS, data, recorded)
                if reply.declined != "no":
                    return clarification_answer(Clarification(Reason(reply.declined)), state, known), state
                sentences = reply.sentences[: llm.MAX_SENTENCES]
                verified = await self._writer.verify(sentences, transcript.evidence, in_english=reply.in_english)
        except (LlmError, Rejected) as failure:
            logger.info("The built-in answer stands: %s", failure)
            return None
        answer = transcript.answer(verified)
        if query := tools.last_query:
            state = ConversationState(
                query, query.person, query.period, query.repositories, query.team, folders=query.folders
            )
        return answer, answer.next_state(state)

    async def with_lead(self, answer: Answer) -> Answer:
        """Put a summary above the changes that an answer lists. The figures are never the model's."""
        try:
            async with deadline(_DEADLINE_SECONDS):
                summary = await self._writer.summarize(answer.summarized)
        except (LlmError, Rejected) as failure:
            logger.info("An answer has no lead: %s", failure)
            return answer
        return replace(answer, body=[summary.prose, *answer.body]) if summary else answer


def _recorded(tool: Callable[..., Awaitable[Result]], transcript: llm.Transcript) -> Callable[..., Awaitable[object]]:
    parameters = signature(tool).parameters

    @wraps(tool)
    async def call(**arguments: object) -> object:
        chosen = {name: value for name, value in arguments.items() if value != parameters[name].default}
        try:
            return transcript.record(tool.__name__, chosen, await tool(**arguments))
        except CommitcardError as problem:
            return {"error": str(problem)}

    return call
