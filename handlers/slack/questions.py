"""Answer questions that arrive as messages, each once and in its thread."""

import asyncio
import logging
import re
from contextlib import suppress
from dataclasses import replace
from weakref import WeakValueDictionary

from bot.questions.query import ConversationState
from bot.services.container import Services
from bot.services.questions.conversations import private_key, thread_key
from handlers.commands.context import Context, Thread
from handlers.commands.dispatch import dispatch
from handlers.commands.questions import is_for_the_bot, state_under_digest
from handlers.commands.types import Ask
from handlers.slack.api import SlackFailure, call
from handlers.slack.dispatcher import SlackDispatcher
from handlers.slack.payloads import IncomingMessage
from handlers.slack.sender import ReplyTarget
from handlers.slack.workspace import Workspace

logger = logging.getLogger(__name__)

_FOR_SOMEONE_ELSE = re.compile(r"\s*(?:(?:hey|hi|cc) )?(?:<@|@here|@channel)", re.IGNORECASE)


class QuestionHandler:
    def __init__(self, services: Services, workspace: Workspace, dispatcher: SlackDispatcher) -> None:
        self._services = services
        self._workspace = workspace
        self._dispatcher = dispatcher
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def on_message(self, message: IncomingMessage) -> None:
        """Answer one message at a time in each conversation, so that a quick follow-up finds what it follows."""
        async with self._locks.setdefault(message.channel if message.is_direct else message.thread, asyncio.Lock()):
            if (state := await self._state(message)) is not None:
                await self._answer(message, Ask(message.text, state))

    async def _state(self, message: IncomingMessage) -> ConversationState | None:
        """Find what the conversation is about. None means that the bot has no part in it."""
        conversations = self._services.conversations
        if message.is_direct and message.ts == message.thread:
            return await conversations.recall_private(message.user)
        state = message.state or await conversations.recall(thread_key(message.channel, message.thread))
        state = state or await state_under_digest(self._services, message.channel, message.thread)
        if message.is_direct or message.names_the_bot:
            return state or ConversationState()
        if _FOR_SOMEONE_ELSE.match(message.text):
            return None
        return state or (ConversationState() if message.is_under_the_bot else None)

    async def _answer(self, message: IncomingMessage, command: Ask) -> None:
        conversations, key = self._services.conversations, thread_key(message.channel, message.ts)
        context = await self._context(message)
        if not (message.is_direct or message.names_the_bot or await is_for_the_bot(command, context)):
            return
        if not await conversations.claim(key):
            return
        await self._show_status(message, "processing")
        try:
            await self._workspace.sender.post(
                message.channel, await dispatch(command, context), thread_ts=message.thread
            )
        except SlackFailure as failure:
            logger.warning("An answer was not posted: %s", failure)
            if not failure.may_have_happened:
                await conversations.release(key)
        await self._show_status(message, "active")

    async def _context(self, message: IncomingMessage) -> Context:
        context = await self._dispatcher.context(ReplyTarget(message.user, message.channel, None))
        key = thread_key(message.channel, message.thread)
        if message.is_direct:
            return replace(context, thread=Thread((key, private_key(message.user))))
        return replace(context, thread=Thread((key,), await self._workspace.members.readers_of(message.channel)))

    async def _show_status(self, message: IncomingMessage, status: str) -> None:
        """Set the agent view's status. A workspace without that view refuses, which must not cost the answer."""
        if message.is_direct:
            arguments = {"channel_id": message.channel, "thread_ts": message.thread, "status": status}
            with suppress(SlackFailure):
                await call(self._workspace.client.api_call("agents.sessions.setStatus", json=arguments))
