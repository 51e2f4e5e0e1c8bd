"""Commands that show and post digests."""

import asyncio
from dataclasses import replace
from itertools import count

from bot.access import Audience
from bot.analysis.periods import Period
from bot.analysis.scopes import Scope
from bot.errors import CommitcardError
from bot.reports.digest import Digest
from bot.services.digests.delivery import LEASE, DigestPost, PostState
from bot.writing.prose import pluralize
from handlers.commands.context import Context, Routes
from handlers.commands.sharing import NothingShared, channel_audience, post_in_channel, send_document
from handlers.commands.tracking import NothingTracked
from handlers.commands.typed import scope_words
from handlers.commands.types import (
    AwaitPost,
    ExportDigest,
    PostDigest,
    PostNow,
    PreviewDigest,
    PrintDigest,
    ShareDigest,
)
from handlers.pages.digest import (
    ask_button,
    conversation_under,
    credit_elements,
    digest_document,
    digest_page,
    digest_title,
)
from handlers.pages.elements import Button, Heading, Page, paged

_THREAD = "Who did what"
# Long enough to take over from a run that was killed.
_MAX_POST_WAIT = 2 * LEASE
_POLL_SECONDS = 1


async def load_digest(
    scope: Scope, period: Period, audience: Audience, context: Context, *, with_thread: bool = False
) -> Digest:
    """Compose a digest with the model's stored lead."""
    digest = await context.services.digests.compose(scope, period, audience, brief=not with_thread)
    return await context.services.llm_text.apply_to_digest(digest, audience)


async def preview(command: PreviewDigest, context: Context) -> Page:
    scope, period = await _scope_and_period(command, context)
    digest = await load_digest(scope, period, context.audience, context, with_thread=command.page >= 1)

    def turn_to(page: int) -> PreviewDigest:
        return PreviewDigest(scope.code, page, period)

    if digest.is_empty:
        return digest_page(digest)
    if command.page < 1:
        share, export = ShareDigest(scope.code, period), ExportDigest(scope.code, period)
        buttons = [Button(_THREAD, turn_to(1)), *ask_button(digest), Button("Share to channel", share)]
        return digest_page(digest, f"under {_THREAD}", [*buttons, Button("Export", export)])
    title = f"{digest_title(digest)} · {_THREAD}"
    back = Button("Back to the digest", turn_to(0))
    return Page(title, [Heading(title), *paged(credit_elements(digest.credits), command.page, turn_to, [back])])


async def print_digest(command: PrintDigest, context: Context) -> Page:
    scope, period = await _scope_and_period(command, context)
    digest = await load_digest(scope, period, context.audience, context, with_thread=command.with_thread)
    if command.as_document:
        page = digest_document(digest)
    elif context.interactive:
        page = digest_page(digest, buttons=() if digest.is_empty else ask_button(digest))
    else:
        page = digest_page(digest, "below" if command.with_thread else "under --thread")
    return replace(page, elements=[*page.elements, *credit_elements(digest.credits)]) if command.with_thread else page


async def export(command: ExportDigest, context: Context) -> Page:
    digest = await load_digest(*await _scope_and_period(command, context), context.audience, context)
    return await send_document(digest_document(digest), context)


async def share(command: ShareDigest, context: Context) -> Page:
    """Post a digest's main message as the channel's readers may see it."""
    scope, period = await _scope_and_period(command, context)
    digest = await load_digest(scope, period, await channel_audience(context), context)
    if digest.is_empty:
        raise NothingShared("digest")
    page = digest_page(digest, f"under {context.command_name} digest", ask_button(digest))
    return await post_in_channel(page, conversation_under(digest), context)


async def post_digest(command: PostDigest, context: Context) -> Page:
    """Post a digest from the terminal, once, by the same protocol as a subscription's."""
    services, (channel, poster) = context.services, context.require_channel()
    assert context.terminal
    post = await services.digest_posts.open(context.viewer, channel, *await _scope_and_period(command, context))
    if post.state is PostState.POSTED:
        return Page.message(
            f"The digest for {post.period.label} is in {command.channel_name} already; nothing new was posted."
        )
    deadline = services.clock() + _MAX_POST_WAIT
    for attempt in count():
        post = await services.digest_posts.deliver(post.id, poster, wait_for_refresh=False)
        if post.state is not PostState.PENDING or max(post.due_at, services.clock()) > deadline:
            break
        if not attempt:
            context.terminal.say("Waiting for Slack, or for another process that is posting this. It is safe to stop.")
        await asyncio.sleep(_POLL_SECONDS)
    return Page.message(_post_outcome(post, command.channel_name))


async def post_now(command: PostNow, context: Context) -> Page:
    """Leave the posting to a job, which refreshes the repositories first."""
    channel, poster = context.require_channel()
    scope, period = await _scope_and_period(PreviewDigest(command.words), context)
    await poster.check(channel)
    post = await context.services.digest_posts.open(context.viewer, channel, scope, period)
    if post.state is PostState.POSTED:
        return Page.message(f"That digest for {period.label} is in this channel already; nothing new was posted.")
    return await report_post(AwaitPost(post.id), context)


async def report_post(command: AwaitPost, context: Context) -> Page:
    post = await context.services.digest_posts.state(context.require_channel()[0], command.post)
    if post is None or not context.viewer.member:
        raise CommitcardError("This channel has no such digest.")
    if post.state is PostState.PENDING:
        return Page.message(
            f"I am posting the digest for {post.period.label}, once its repositories are fresh.", command
        )
    return Page.message(_post_outcome(post, "this channel"))


def _post_outcome(post: DigestPost, channel: str) -> str:
    what = f"digest for {post.period.label}"
    if post.state is PostState.POSTED:
        narrowed = "" if post.sees_private else " Not everyone there is a full member, so it covers public work only."
        stale = " A repository could not be refreshed; `status` says why." if post.refreshes else ""
        return (
            f"Posted the {what} in {channel}, with {pluralize(post.messages - 1, 'reply', 'replies')}.{narrowed}{stale}"
        )
    if post.state is PostState.PENDING:
        raise CommitcardError(
            f"The {what} is not finished; a running bot will finish it, or run this again later. "
            "Nothing will be posted twice."
        )
    if post.problem or post.state is PostState.STOPPED:
        raise CommitcardError(f"The {what} was not {'finished' if post.ts else 'posted'}. {post.problem or ''}".strip())
    return f"No commits landed in {post.period.label}, so nothing was posted."


async def _scope_and_period(
    command: PreviewDigest | ShareDigest | ExportDigest | PrintDigest | PostDigest, context: Context
) -> tuple[Scope, Period]:
    digests, words = context.services.digests, scope_words(command.words)
    parser = await digests.scope_parser(context.audience)
    if not parser.repositories:
        raise NothingTracked(context)
    period: Period | None
    if isinstance(command, PreviewDigest | ShareDigest | ExportDigest) and command.period:
        scope, period = parser.scope(words), command.period
    elif isinstance(command, PrintDigest | PostDigest) and command.when is not None:
        scope = parser.scope(words)
        period = parser.period(command.when, scope, digests.today)
    else:
        scope, period = parser.scope_and_period(words, digests.today)
    await digests.check_folders(scope, context.audience)
    return scope, period or digests.last_month


ROUTES: Routes = {
    PreviewDigest: preview,
    PrintDigest: print_digest,
    ShareDigest: share,
    ExportDigest: export,
    PostDigest: post_digest,
    PostNow: post_now,
    AwaitPost: report_post,
}
