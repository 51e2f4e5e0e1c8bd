"""Commands that show, share and export the card of a team, a repository or a folder."""

import asyncio
from dataclasses import replace

from bot.access import Audience
from bot.analysis.scopes import UnknownScope
from bot.errors import CommitcardError
from bot.reports.digest import Digest
from bot.reports.review import build_group_review
from handlers.commands.context import Context, Routes
from handlers.commands.digests import load_digest
from handlers.commands.sharing import NothingShared, channel_audience, post_in_channel, send_document
from handlers.commands.typed import scope_words
from handlers.commands.types import ExportGroup, FindProfile, ShareGroup, ShowGroup, View
from handlers.pages.digest import ask_button, conversation_under, staleness
from handlers.pages.elements import Button, Page
from handlers.pages.group import group_document, group_page
from handlers.pages.review import paged_review, review_document


async def find_group(command: FindProfile, context: Context, *, is_near_a_name: bool) -> Page | None:
    """Answer `SCOPE [PERIOD]`. Returns None if the words name no team, repository or folder."""
    digests, words = context.services.digests, scope_words(command.words)
    parser = await digests.scope_parser(context.audience)
    if not (words and parser.knows(words[0])):
        if words and "/" in words[0]:
            raise UnknownScope(words[0])
        if words and not is_near_a_name and (team := parser.team_near(words[0])):
            raise CommitcardError(f"Did you mean team {team}? For a GitHub account, type `github:{words[0]}`.")
        return None
    try:
        scope, period = parser.scope_and_period(words, digests.today)
    except UnknownScope:
        return None
    await digests.check_folders(scope, context.audience)
    period = period or await digests.latest_months(scope, context.audience)
    return await show(ShowGroup(scope.code, period, command.view), context)


async def show(command: ShowGroup, context: Context) -> Page:
    here = command.scope, command.period
    if command.view is View.REVIEW:
        digest = await _compose(command, context, context.audience, whole=True)
        buttons = [Button("Export", ExportGroup(*here, View.REVIEW)), Button("Back to the card", ShowGroup(*here))]
        review, caveats = await asyncio.to_thread(build_group_review, digest), list(filter(None, [staleness(digest)]))
        number = context.page_number(command.page)
        return paged_review(review, number, lambda page: replace(command, page=page), buttons, caveats)
    digest = await _compose(command, context, context.audience)
    passing_on = [Button("Share to channel", ShareGroup(*here)), Button("Export", ExportGroup(*here))]
    buttons = [Button("Review", ShowGroup(*here, View.REVIEW)), *ask_button(digest), *passing_on]
    return group_page(digest, () if digest.is_empty else buttons)


async def share(command: ShareGroup, context: Context) -> Page:
    """Post the card as the channel's readers may see it."""
    digest = await _compose(command, context, await channel_audience(context))
    if digest.is_empty:
        raise NothingShared("card")
    return await post_in_channel(group_page(digest, ask_button(digest)), conversation_under(digest), context)


async def export(command: ExportGroup, context: Context) -> Page:
    is_review = command.view is View.REVIEW
    digest = await _compose(command, context, context.audience, whole=is_review)
    document = review_document(await asyncio.to_thread(build_group_review, digest)) if is_review else None
    return await send_document(document or group_document(digest), context)


async def _compose(
    command: ShowGroup | ShareGroup | ExportGroup, context: Context, audience: Audience, *, whole: bool = False
) -> Digest:
    digests = context.services.digests
    scope = (await digests.scope_parser(context.audience)).scope(command.scope.split())
    period = command.period or await digests.latest_months(scope, context.audience)
    return await (
        digests.compose(scope, period, audience, whole=True, brief=True)
        if whole
        else load_digest(scope, period, audience, context)
    )


ROUTES: Routes = {ShowGroup: show, ShareGroup: share, ExportGroup: export}
