"""Takes a command from Slack, runs it for its sender and sends the reply, now or once it is ready."""

import logging
import re
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta

from pydantic import BaseModel

from bot.errors import CommitcardError
from bot.services.assembly import Services
from bot.writing.prose import prose
from handlers.commands import Command, Export, Share
from handlers.markdown import to_markdown
from handlers.pages.elements import Note, Page
from handlers.pages.problems import UNEXPECTED, problem_page
from handlers.replies import cards
from handlers.replies.context import Context
from handlers.replies.routes import reply_to
from handlers.slack.api import SlackFailure
from handlers.slack.members import Members
from handlers.slack.outbox import Origin, Outbox

logger = logging.getLogger(__name__)

# A response URL takes five messages: the first, these, and the last, with one to spare for a refused chart.
_PROGRESS_UPDATES = 2
_BETWEEN_UPDATES = timedelta(seconds=2)
_UNPLACED = Note(prose("Slack could not tell me who you are, so this covers public repositories only."))


class Ticket(BaseModel):
    """A promised reply. It is stored, so new fields need defaults."""

    origin: Origin
    command: str
    shown: str
    shown_at: datetime
    updates: int = 0


class Desk:
    def __init__(self, services: Services, members: Members, outbox: Outbox) -> None:
        self._services = services
        self._members = members
        self._outbox = outbox

    async def handle(self, origin: Origin, read: Callable[[], Command], *, recheck: bool) -> None:
        try:
            command = read()
            context = Context(self._services, await self._members.viewer(origin.user, fresh=recheck))
            if isinstance(command, Share | Export):
                origin = replace(origin, replaceable=False)
            page = await self._run(command, origin, context)
        except CommitcardError as problem:
            origin, page = replace(origin, replaceable=False), problem_page(problem)
        except Exception:
            logger.exception("A command failed")
            origin, page = replace(origin, replaceable=False), Page.saying(UNEXPECTED)
        if page is None:
            return
        await self._outbox.reply(origin, page)
        if page.then:
            now = self._services.clock()
            ticket = Ticket(
                origin=replace(origin, replaceable=True), command=page.then.encode(), shown=page.title, shown_at=now
            )
            await self._services.waiting.add(ticket.model_dump_json())
            self._services.work_is_due.set()

    async def follow_up(self, stored: str) -> str | None:
        """The courier for waiting replies. The sender's rights are checked again, as they may have changed."""
        ticket = Ticket.model_validate_json(stored)
        viewer = await self._members.viewer(ticket.origin.user)
        if not viewer.placed:
            return stored
        page, now = (
            await reply_to(Command.decode(ticket.command), Context(self._services, viewer)),
            self._services.clock(),
        )
        try:
            if page.then is None:
                # A refresh that changed nothing is no news.
                if page.title != ticket.shown:
                    await self._outbox.reply(ticket.origin, page)
                return None
            if (
                page.title != ticket.shown
                and ticket.updates < _PROGRESS_UPDATES
                and now - ticket.shown_at >= _BETWEEN_UPDATES
            ):
                ticket = ticket.model_copy(update={"shown": page.title, "shown_at": now, "updates": ticket.updates + 1})
                await self._outbox.respond(ticket.origin, page)
        except SlackFailure as failure:
            logger.warning("A promised reply was not delivered: %s", failure)
            if page.then is None and not failure.is_passing:
                return None
        return ticket.model_dump_json()

    async def _run(self, command: Command, origin: Origin, context: Context) -> Page | None:
        try:
            if isinstance(command, Share):
                await self._share(command, origin, context)
                return None
            if isinstance(command, Export):
                return await self._export(command, origin, context)
        except SlackFailure as failure:
            advice = (
                "check whether it arrived before you try again" if failure.is_passing else "try another conversation"
            )
            raise CommitcardError(f"Slack did not accept that ({failure.error}); {advice}.") from None
        page = await reply_to(command, context)
        return page if context.viewer.placed else replace(page, elements=[*page.elements, _UNPLACED])

    async def _share(self, command: Share, origin: Origin, context: Context) -> None:
        page = await cards.share(command, context, await self._members.readers_of(origin.channel or ""))
        await self._outbox.publish(origin, page)

    async def _export(self, command: Export, origin: Origin, context: Context) -> Page:
        document = await cards.export(command, context)
        name = re.sub(r"[\W_]+", "-", document.title).strip("-").lower() or "profile"
        await self._outbox.send_file(origin.user, f"{name}.md", document.title, to_markdown(document))
        return Page.saying("I sent you the Markdown file in a direct message.")
