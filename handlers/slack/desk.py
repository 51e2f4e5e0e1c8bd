"""Takes a command from Slack, runs it for its sender and sends the reply, now or once it is ready."""

import logging
import re
from collections.abc import Callable
from dataclasses import replace

from bot.errors import CommitcardError
from bot.services.assembly import Services
from bot.services.digests.poster import Poster
from bot.services.questions.conversations import thread_key
from bot.writing.prose import prose
from handlers.commands.base import Command
from handlers.commands.cards import Export, Share
from handlers.markdown import to_markdown
from handlers.pages.elements import Note, Page
from handlers.pages.problems import UNEXPECTED, problem_page
from handlers.replies import cards, questions
from handlers.replies.context import Context
from handlers.replies.routes import reply_to
from handlers.slack.api import SlackFailure
from handlers.slack.members import Members
from handlers.slack.outbox import Origin, Outbox
from handlers.slack.promises import Promises

logger = logging.getLogger(__name__)

_UNPLACED = Note(prose("Slack could not tell me who you are, so this covers public repositories only."))


class Desk:
    def __init__(self, services: Services, members: Members, outbox: Outbox, poster: Poster) -> None:
        self._services = services
        self._members = members
        self._outbox = outbox
        self.promises = Promises(services, members, outbox)
        self._poster = poster

    async def handle(self, origin: Origin, read: Callable[[], Command], *, recheck: bool) -> None:
        try:
            command = read()
            viewer = await self._members.viewer(origin.user, fresh=recheck)
            context = Context(
                self._services, viewer, channel=origin.channel, poster=self._poster, identify=self._members.viewer
            )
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
            await self.promises.make(origin, page, page.then)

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
        if (ts := await self._outbox.publish(origin, page)) and origin.channel:
            await questions.remember_card(command, context, thread_key(origin.channel, ts))

    async def _export(self, command: Export, origin: Origin, context: Context) -> Page:
        document = await cards.export(command, context)
        name = re.sub(r"[\W_]+", "-", document.title).strip("-").lower() or "profile"
        await self._outbox.send_file(origin.user, f"{name}.md", document.title, to_markdown(document))
        return Page.saying("I sent you the Markdown file in a direct message.")
