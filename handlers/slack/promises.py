"""Replies that follow "working on it": progress while there is room for it, then the answer."""

import logging
from dataclasses import replace

from pydantic import BaseModel

from bot.access import Viewer
from bot.services.assembly import Services
from handlers.commands.base import Command
from handlers.pages.elements import Page
from handlers.pages.problems import UNEXPECTED
from handlers.replies.context import Context
from handlers.replies.routes import reply_to
from handlers.slack.api import SlackFailure
from handlers.slack.members import Members
from handlers.slack.outbox import Origin, Outbox

logger = logging.getLogger(__name__)

# A response URL takes five messages: the first, three updates and the last. Words alone get fewer than a partial card.
_MOST_UPDATES = 3
_MOST_REMARKS = 1


class Ticket(BaseModel):
    """It is stored, so new fields need defaults."""

    origin: Origin
    command: str
    shown: str
    updates: int = 0


class Promises:
    def __init__(self, services: Services, members: Members, outbox: Outbox) -> None:
        self._services = services
        self._members = members
        self._outbox = outbox

    async def make(self, origin: Origin, shown: Page, then: Command) -> None:
        ticket = Ticket(origin=replace(origin, replaceable=True), command=then.encode(), shown=shown.title)
        await self._services.waiting.add(ticket.model_dump_json())
        self._services.work_is_due.set()

    async def keep(self, stored: str, overdue: bool) -> str | None:
        """The courier for waiting replies. The sender's rights are checked again, as they may have changed."""
        ticket = Ticket.model_validate_json(stored)
        viewer = await self._members.viewer(ticket.origin.user)
        if not viewer.placed:
            return stored
        page = await self._page(ticket, viewer)
        if page.then and overdue:
            page = Page.saying("That is taking too long, so I have stopped waiting for it; ask again later.")
        if page.then:
            # What to run next may have changed, from finding a person to awaiting their look-up.
            ticket.command = page.then.encode()
            return (ticket if page.title == ticket.shown else await self._update(ticket, page)).model_dump_json()
        if page.title == ticket.shown:
            return None
        try:
            await self._outbox.reply(ticket.origin, page)
        except SlackFailure as failure:
            logger.warning("A promised reply was not delivered: %s", failure)
            return stored if failure.is_passing else None
        return None

    async def _page(self, ticket: Ticket, viewer: Viewer) -> Page:
        try:
            return await reply_to(
                Command.decode(ticket.command), Context(self._services, viewer, identify=self._members.viewer)
            )
        except Exception:
            logger.exception("A promised reply could not be made")
            return Page.saying(UNEXPECTED)

    async def _update(self, ticket: Ticket, page: Page) -> Ticket:
        if ticket.updates >= (_MOST_REMARKS if len(page.elements) == 1 else _MOST_UPDATES):
            return ticket
        try:
            await self._outbox.respond(ticket.origin, page)
        except SlackFailure as failure:
            logger.info("Progress was not shown: %s", failure)
        return ticket.model_copy(update={"shown": page.title, "updates": ticket.updates + 1})
