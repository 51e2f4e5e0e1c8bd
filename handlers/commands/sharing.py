"""Pass a page on: to the channel, or to the viewer as a file."""

import re

from bot.access import Audience
from bot.errors import CommitcardError
from bot.questions.query import ConversationState
from bot.services.questions.conversations import thread_key
from handlers.commands.context import Context
from handlers.pages.elements import NO_REPLY, Page


class NothingShared(CommitcardError):
    def __init__(self, what: str) -> None:
        super().__init__(
            f"Nothing was shared: this {what} rests on private or restricted repositories, and I cannot tell that "
            "everyone who reads here may see them; share it in a channel that I am in, whose readers all may."
        )


async def channel_audience(context: Context) -> Audience:
    """Return what the channel's readers may see, and never more than the viewer may."""
    if context.chat is None:
        raise CommitcardError("That works only in Slack.")
    return await context.chat.readers() & context.audience if context.viewer.member else context.audience


async def post_in_channel(page: Page, state: ConversationState, context: Context) -> Page:
    """Post a page, and remember what the questions in its thread will be about."""
    assert context.chat
    if (ts := await context.chat.share(page)) and context.channel:
        await context.services.conversations.remember(state, thread_key(context.channel, ts))
    return NO_REPLY


async def send_document(document: Page, context: Context) -> Page:
    """Send a page as a Markdown file in Slack. Elsewhere the page is the reply."""
    if context.chat is None:
        return document
    name = re.sub(r"[\W_]+", "-", document.title).strip("-").lower() or "profile"
    await context.chat.send_file(f"{name}.md", document)
    return Page.message("I sent you the Markdown file in a direct message.")
