"""Answer questions that arrive as messages, each once and in its thread."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from weakref import WeakValueDictionary

from pydantic import BaseModel

from bot.errors import StoreUnavailable
from bot.questions.query import ConversationState
from bot.questions.state import decode_state, encode_state
from bot.services.container import Services
from bot.services.questions.claims import Claim
from bot.services.questions.conversations import private_key, thread_key
from bot.writing.prose import mention, prose
from handlers.commands.context import Context, Thread
from handlers.commands.dispatch import dispatch
from handlers.commands.questions import is_for_the_bot, state_under_digest
from handlers.commands.types import Ask
from handlers.pages.elements import Note, Page
from handlers.slack.api import NO_THREADS, SlackFailure, call, has_tag, paginate
from handlers.slack.dispatcher import SlackDispatcher
from handlers.slack.payloads import IncomingMessage, question_in
from handlers.slack.sender import ReplyTarget
from handlers.slack.workspace import Workspace

logger = logging.getLogger(__name__)

_MAX_WAITS = 3
_MAX_WAIT_SECONDS = 60
_FOR_SOMEONE_ELSE = re.compile(r"\s*(?:(?:hey|hi|cc) )?(?:<[@!]|@here|@channel)", re.IGNORECASE)


class _Ticket(BaseModel):
    """Where a question was asked. It is stored, so its fields keep their names and new ones need defaults."""

    user: str
    channel: str
    ts: str
    thread: str
    is_direct: bool
    state: str
    suggestion: str | None
    """The question on a button. What a person typed is never stored, but read from Slack again."""


class QuestionHandler:
    def __init__(self, services: Services, workspace: Workspace, dispatcher: SlackDispatcher) -> None:
        self._services = services
        self._workspace = workspace
        self._dispatcher = dispatcher
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def on_message(self, message: IncomingMessage) -> None:
        """Answer one message at a time in each conversation, so that a quick follow-up finds what it follows."""
        async with self._locks.setdefault(message.channel if message.is_direct else message.thread, asyncio.Lock()):
            try:
                state = await self._state(message)
            except StoreUnavailable:
                state = ConversationState() if message.is_addressed else None
            if state is None:
                return
            command = Ask(message.text, state)
            if not (message.is_addressed or await is_for_the_bot(command, await self._context(message, recheck=False))):
                return
            key, ticket = thread_key(message.channel, message.ts), _ticket_for(message, state)
            if claim := await self._services.claims.take(key, ticket.model_dump_json()):
                async with self._services.claims.renewing(claim):
                    await self._answer(message, command, claim)

    async def resume(self, claim: Claim) -> None:
        """Answer a question that another process left, unless its answer did arrive or it has been deleted."""
        ticket, installation = _Ticket.model_validate_json(claim.ticket), self._workspace.installation
        replies = paginate(
            self._workspace.client, "conversations.replies", "messages", channel=ticket.channel, ts=ticket.thread
        )
        text = ticket.suggestion
        try:
            async for each in replies:
                if has_tag(each, _tag(ticket.ts), installation):
                    return await self._services.claims.finish(claim)
                if each["ts"] == ticket.ts and each.get("user") == ticket.user:
                    text = question_in(each, installation.bot_user_id)
        except SlackFailure as failure:
            return logger.warning("An unanswered question could not be read: %s", failure)
        if text is None:
            return await self._services.claims.finish(claim)
        message = IncomingMessage(ticket.user, ticket.channel, ticket.ts, ticket.thread, text, ticket.is_direct)
        return await self._answer(message, Ask(text, decode_state(ticket.state)), claim)

    async def _state(self, message: IncomingMessage) -> ConversationState | None:
        """Find what the conversation is about. None means that the bot has no part in it."""
        conversations = self._services.conversations
        if message.is_direct and message.ts == message.thread:
            return await conversations.recall_private(message.user)
        state = message.state or await conversations.recall(thread_key(message.channel, message.thread))
        state = state or await state_under_digest(self._services, message.channel, message.thread)
        if message.is_addressed:
            return state or ConversationState()
        if _FOR_SOMEONE_ELSE.match(message.text):
            return None
        return state or (ConversationState() if message.is_under_the_bot else None)

    async def _answer(self, message: IncomingMessage, command: Ask, claim: Claim) -> None:
        claims, context = self._services.claims, await self._context(message)
        await self._show_status(message, "processing")
        page = await dispatch(command, context)
        try:
            if await claims.renew(claim):
                await self._post(message, page)
                await claims.finish(claim)
        except SlackFailure as failure:
            logger.warning("An answer was not posted: %s", failure)
            # A claim that is left as it is gets resumed, by looking in the thread.
            if not failure.is_transient:
                await claims.release(claim)
        await self._show_status(message, "active")

    async def _post(self, message: IncomingMessage, page: Page) -> None:
        """Post an answer in its thread: after a wait if Slack asks for one, or where else the asker can read it."""
        sender = self._workspace.sender
        post = partial(sender.post, message.channel, page, block_id=_tag(message.ts))
        try:
            await _waiting_out_limits(partial(post, thread_ts=message.thread))
        except SlackFailure as failure:
            if failure.is_transient:
                raise
            with suppress(SlackFailure):
                if failure.error == NO_THREADS and await _waiting_out_limits(post):
                    return
            why = Note(prose("I could not answer in ", mention(message.channel), f" ({failure.error})."))
            await sender.post(await sender.direct_channel(message.user), replace(page, elements=[*page.elements, why]))

    async def _context(self, message: IncomingMessage, *, recheck: bool = True) -> Context:
        context = await self._dispatcher.context(ReplyTarget(message.user, message.channel, None), recheck=recheck)
        key = thread_key(message.channel, message.thread)
        if message.is_direct:
            return replace(context, thread=Thread((key, private_key(message.user))))
        return replace(context, thread=Thread((key,), await self._workspace.members.readers_of(message.channel)))

    async def _show_status(self, message: IncomingMessage, status: str) -> None:
        """Set the agent view's status. A workspace can refuse, which must not cost the answer."""
        if message.is_direct and self._workspace.installation.is_agent:
            arguments = {"channel_id": message.channel, "thread_ts": message.thread, "status": status}
            with suppress(SlackFailure):
                await call(self._workspace.client.api_call("agents.sessions.setStatus", json=arguments))


async def _waiting_out_limits(post: Callable[[], Awaitable[str]]) -> str:
    for _ in range(_MAX_WAITS):
        try:
            return await post()
        except SlackFailure as failure:
            if failure.error not in ("ratelimited", "rate_limited"):
                raise
            await asyncio.sleep(min(failure.retry_after or 1, _MAX_WAIT_SECONDS))
    return await post()


def _ticket_for(message: IncomingMessage, state: ConversationState) -> _Ticket:
    return _Ticket(
        user=message.user,
        channel=message.channel,
        ts=message.ts,
        thread=message.thread,
        is_direct=message.is_direct,
        state=encode_state(state),
        suggestion=message.text if message.state else None,
    )


def _tag(ts: str) -> str:
    """Return the mark by which the answer to a message is known."""
    return f"answer:{ts}"
