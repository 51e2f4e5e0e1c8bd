"""Dispatch a command from Slack for its sender, and send the reply, now or once it is ready."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from pydantic import BaseModel

from bot.access import Audience, Viewer
from bot.errors import CommitcardError
from bot.services.container import Services
from bot.writing.prose import prose
from handlers.commands.context import Context
from handlers.commands.dispatch import dispatch
from handlers.commands.types import Ask, Command, Export, ExportDigest, ExportGroup, RateAnswer
from handlers.markdown import to_markdown
from handlers.pages.elements import NO_REPLY, Note, Page, Purpose
from handlers.slack.api import SlackFailure
from handlers.slack.sender import ReplyTarget
from handlers.slack.workspace import Workspace

logger = logging.getLogger(__name__)

_UNIDENTIFIED = Note(prose("Slack could not tell me who you are, so this covers public repositories only."))
# A response URL takes five messages: the first, three updates and the last. A notice gets fewer than a partial card.
_MAX_UPDATES = 3
_MAX_NOTICE_UPDATES = 1


class PendingReply(BaseModel):
    """A reply that waits for a job. It is stored, so its fields keep their names and new ones need defaults."""

    origin: ReplyTarget
    command: str
    shown: str
    """The version of the page that was last sent."""
    updates: int = 0
    has_card: bool = False
    """Whether more than a notice has been sent."""


class SlackDispatcher:
    def __init__(self, services: Services, workspace: Workspace) -> None:
        self._services = services
        self._workspace = workspace

    async def handle(self, target: ReplyTarget, command: Command, *, recheck: bool = True) -> None:
        """Run a command and reply privately. Without `recheck`, what Slack said of the sender may be a minute old."""
        context = await self.context(target, recheck=recheck)
        page = await dispatch(command, context)
        if page is NO_REPLY:
            return
        if not context.viewer.identified:
            page = replace(page, elements=[*page.elements, _UNIDENTIFIED])
        if page.purpose is Purpose.ERROR or isinstance(command, Ask | Export | ExportDigest | ExportGroup | RateAnswer):
            target = replace(target, replaceable=False)  # the reader still wants the message that they clicked
        await self._workspace.sender.reply(target, page)
        if page.follow_up:
            has_card = page.purpose is Purpose.CONTENT
            pending = PendingReply(
                origin=target, command=page.follow_up.encode(), shown=page.version, has_card=has_card
            )
            await self._services.pending_replies.add(pending.model_dump_json())
            self._services.work_is_due.set()

    async def context(self, target: ReplyTarget, *, recheck: bool = True) -> Context:
        workspace = self._workspace
        viewer = await workspace.members.viewer(target.user, fresh=recheck)
        chat = _SlackChat(workspace, target)
        return Context(self._services, viewer, target.channel, workspace.poster, chat, roster=workspace.roster)

    async def group_changed(self, group_id: str) -> None:
        self._workspace.members.groups.forget()
        await self._services.team_sync.request(group_id)
        self._services.work_is_due.set()

    async def retry(self, stored: str, overdue: bool) -> str | None:
        """Run a pending reply's command again, with its sender's present rights. Returns what to store, if anything."""
        pending = PendingReply.model_validate_json(stored)
        context = await self.context(pending.origin, recheck=False)
        if not context.viewer.identified:
            return stored
        page = await dispatch(Command.decode(pending.command), context)
        if page.follow_up and overdue:
            page = Page.message("That is taking too long, so I have stopped waiting for it; ask again later.")
        if page.follow_up:
            # What to run next may have changed, from finding a person to awaiting their lookup.
            pending.command = page.follow_up.encode()
            return (pending if page.version == pending.shown else await self._update(pending, page)).model_dump_json()
        if page.version and page.version == pending.shown:
            return None
        try:
            await self._workspace.sender.reply(pending.origin, page)
        except SlackFailure as failure:
            logger.warning("A pending reply was not delivered: %s", failure)
            return stored if failure.is_transient else None
        return None

    async def _update(self, pending: PendingReply, page: Page) -> PendingReply:
        """Show progress. Where a reply cannot be replaced it would pile up, so only the first card is sent."""
        is_notice = page.purpose is Purpose.NOTICE
        if pending.updates >= (_MAX_NOTICE_UPDATES if is_notice else _MAX_UPDATES):
            return pending
        if not (pending.origin.replaceable or pending.origin.at_home) and (is_notice or pending.has_card):
            return pending
        try:
            await self._workspace.sender.respond(pending.origin, page)
        except SlackFailure as failure:
            logger.info("Progress was not shown: %s", failure)
        return pending.model_copy(
            update={"shown": page.version, "updates": pending.updates + 1, "has_card": not is_notice}
        )


@dataclass(frozen=True, slots=True)
class _SlackChat:
    workspace: Workspace
    target: ReplyTarget

    async def identify(self, user_id: str) -> Viewer:
        return await self.workspace.members.viewer(user_id)

    async def display_name(self, user_ids: Sequence[str], addresses: Sequence[str]) -> str | None:
        members = self.workspace.members
        for key in (*user_ids, *addresses):
            if name := await members.display_name(key):
                return name
        return None

    async def readers(self) -> Audience:
        channel, members = self.target.channel or "", self.workspace.members
        with suppress(SlackFailure):
            if channel.startswith("D") and channel == await self.workspace.sender.direct_channel(self.target.user):
                return (await members.viewer(self.target.user)).audience
        return await members.readers_of(channel)

    async def share(self, page: Page) -> str | None:
        with _explaining_refusals():
            return await self.workspace.sender.publish(self.target, page)

    async def send_file(self, name: str, page: Page) -> None:
        with _explaining_refusals():
            await self.workspace.sender.send_file(self.target.user, name, page.title, to_markdown(page))


@contextmanager
def _explaining_refusals() -> Iterator[None]:
    try:
        yield
    except SlackFailure as failure:
        if failure.error.startswith("file_uploads_"):
            raise CommitcardError(
                "This workspace has turned file uploads off, so I cannot send it; press Review to read it all here."
            ) from None
        advice = "check whether it arrived before you try again" if failure.is_transient else "try another conversation"
        raise CommitcardError(f"Slack did not accept that ({failure.error}); {advice}.") from None
