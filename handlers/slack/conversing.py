"""Answers questions in Slack: in a thread for all to read, or privately."""

import asyncio
import logging
import re
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import dataclass
from weakref import WeakValueDictionary

from slack_sdk.web.async_client import AsyncWebClient

from bot.errors import CommitcardError
from bot.questions.answer import Answer
from bot.questions.query import Memory
from bot.services.assembly import Services
from bot.services.questions.asking import Asker
from bot.services.questions.conversations import private_key, thread_key
from handlers.commands.questions import Ask
from handlers.markdown import to_markdown
from handlers.pages.answer import answer_document
from handlers.pages.elements import Page
from handlers.pages.problems import UNEXPECTED, problem_page
from handlers.replies import questions
from handlers.replies.context import Context
from handlers.slack.api import SlackFailure, call
from handlers.slack.members import Members
from handlers.slack.outbox import Origin, Outbox

logger = logging.getLogger(__name__)

_FOR_SOMEONE_ELSE = re.compile(r"\s*(?:(?:hey|hi|cc) )?(?:<@|@here|@channel)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Said:
    """A message, or a click on a suggested question."""

    user: str
    channel: str
    ts: str
    thread: str
    """The `ts` of the thread's first message, which may be this one."""
    text: str
    is_direct: bool = False
    names_the_bot: bool = False
    is_under_the_bot: bool = False
    memory: Memory | None = None
    """A button brings its own."""


class Conversing:
    def __init__(self, services: Services, client: AsyncWebClient, members: Members, outbox: Outbox) -> None:
        self._services = services
        self._client = client
        self._members = members
        self._outbox = outbox
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def hear(self, said: Said) -> None:
        """One at a time in each conversation, so that a quick follow-up finds what it follows."""
        async with self._turns.setdefault(said.channel if said.is_direct else said.thread, asyncio.Lock()):
            if (memory := await self._memory(said)) is not None:
                await self._answer_in_thread(said, memory)

    async def answer_privately(self, origin: Origin, command: Ask) -> None:
        async def page() -> Page:
            context = await self._context(origin.user)
            exchange = await questions.exchange_privately(command, context)
            await self._send_document(origin.user, exchange.answer)
            return await questions.page_of(exchange, context, context.audience, threaded=False)

        await self._outbox.reply(origin, await _or_the_problem(page()))

    async def _context(self, user: str) -> Context:
        """Rights are asked for afresh, as a remembered conversation may outlast them."""
        return Context(self._services, await self._members.viewer(user, fresh=True), identify=self._members.viewer)

    async def _memory(self, said: Said) -> Memory | None:
        """None where the bot has no part in the conversation."""
        conversations = self._services.conversations
        if said.is_direct and said.ts == said.thread:
            return await conversations.recall_private(said.user)
        memory = said.memory or await conversations.recall(thread_key(said.channel, said.thread))
        memory = memory or await questions.under_a_digest(self._services, said.channel, said.thread)
        if said.is_direct or said.names_the_bot:
            return memory or Memory()
        return None if _FOR_SOMEONE_ELSE.match(said.text) else memory or (Memory() if said.is_under_the_bot else None)

    async def _answer_in_thread(self, said: Said, memory: Memory) -> None:
        services, message = self._services, thread_key(said.channel, said.ts)
        context = await self._context(said.user)
        readers = None if said.is_direct else await self._members.readers_of(said.channel)
        asker = await questions.asker_of(context, said.text, readers)
        if not (
            said.is_direct or said.names_the_bot or await services.questions.is_addressed(said.text, memory, asker)
        ):
            return
        if not await services.conversations.claim(message):
            return
        await self._show_status(said, "processing")
        page = await _or_the_problem(self._page(said, memory, context, asker))
        try:
            await self._outbox.post(said.channel, page, thread_ts=said.thread)
        except SlackFailure as failure:
            logger.warning("An answer was not posted: %s", failure)
            if not failure.may_have_happened:
                await services.conversations.release(message)
        await self._show_status(said, "active")

    async def _page(self, said: Said, memory: Memory, context: Context, asker: Asker) -> Page:
        exchange = await self._services.questions.ask(said.text, memory, asker)
        keys = [thread_key(said.channel, said.thread), *([private_key(said.user)] if said.is_direct else [])]
        await self._services.conversations.remember(exchange.memory, *keys)
        await self._send_document(said.user, exchange.answer)
        return await questions.page_of(exchange, context, asker.audience)

    async def _send_document(self, user: str, answer: Answer) -> None:
        """Slack draws Markdown rather than showing it, so a self-review also comes as a file."""
        if answer.is_document:
            document = answer_document(answer)
            with suppress(SlackFailure):
                await self._outbox.send_file(user, "self-review.md", document.title, to_markdown(document))

    async def _show_status(self, said: Said, status: str) -> None:
        """A workspace without the agent view refuses this, which must not cost the answer."""
        if said.is_direct:
            arguments = {"channel_id": said.channel, "thread_ts": said.thread, "status": status}
            with suppress(SlackFailure):
                await call(self._client.api_call("agents.sessions.setStatus", json=arguments))


async def _or_the_problem(page: Awaitable[Page]) -> Page:
    try:
        return await page
    except CommitcardError as problem:
        return problem_page(problem)
    except Exception:
        logger.exception("A question failed")
        return Page.saying(UNEXPECTED)
