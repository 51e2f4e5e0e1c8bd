"""`digest --post`, which goes the way of a subscription's digest."""

import asyncio

from bot.access import OPERATOR
from bot.analysis.periods import Period
from bot.analysis.scopes import Scope
from bot.errors import CommitcardError
from bot.services.assembly import Services
from bot.services.digests.delivery import TURN
from bot.services.digests.posting import DigestPost, State
from bot.writing.prose import counted
from handlers.slack.poster import SlackPoster
from handlers.slack.workspace import open_workspace
from handlers.terminal.running import say

# Long enough to take over from a run that was killed.
_LONGEST_WAIT = 2 * TURN
_POLL_SECONDS = 1


async def post_digest(services: Services, channel: str, scope: Scope, period: Period) -> None:
    async with open_workspace(services) as workspace:
        poster = workspace.poster
        post = await services.digest_posts.open(OPERATOR, await poster.channel_id(channel), scope, period)
        if post.state is State.POSTED:
            say(f"The digest for {period.label} is in {channel} already; nothing new was posted.")
        else:
            say(_outcome(await _see_through(services, post, poster), channel))


async def _see_through(services: Services, post: DigestPost, poster: SlackPoster) -> DigestPost:
    deadline, has_explained = services.clock() + _LONGEST_WAIT, False
    while True:
        post = await services.digest_posts.deliver(post.id, poster, patient=False)
        if post.state is not State.PENDING or max(post.due_at, services.clock()) > deadline:
            return post
        if not has_explained:
            say("Waiting for Slack, or for another process that is posting this. It is safe to stop.")
            has_explained = True
        await asyncio.sleep(_POLL_SECONDS)


def _outcome(post: DigestPost, channel: str) -> str:
    what = f"digest for {post.period.label}"
    if post.state is State.POSTED:
        narrowed = "" if post.sees_private else " Not everyone there is a full member, so it covers public work only."
        stale = " A repository could not be refreshed; `status` says why." if post.refreshes else ""
        return (
            f"Posted the {what} in {channel}, with {counted(post.messages - 1, 'reply', 'replies')}.{narrowed}{stale}"
        )
    if post.state is State.PENDING:
        raise CommitcardError(
            f"The {what} is not finished; a running bot will finish it, or run this again later. "
            "Nothing will be posted twice."
        )
    if post.problem or post.state is State.STOPPED:
        raise CommitcardError(f"The {what} was not {'finished' if post.ts else 'posted'}. {post.problem or ''}".strip())
    return f"No commits landed in {post.period.label}, so nothing was posted."
