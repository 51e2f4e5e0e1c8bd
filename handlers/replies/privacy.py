"""Replies that hide, erase or correct a record."""

from bot.analysis.identity import ai_mark
from bot.errors import CommitcardError
from bot.records import Commit, JoinReason, Signature
from bot.services.privacy.standing import not_theirs
from handlers.commands.cards import Show
from handlers.commands.privacy import (
    MENTION,
    Claim,
    Correct,
    CorrectCommit,
    Erase,
    Hide,
    Merge,
    RefuseClaim,
    ShowLog,
    Split,
    Unhide,
)
from handlers.pages import privacy
from handlers.pages.corrections import commit_page, corrections_page
from handlers.pages.elements import Page
from handlers.replies import cards
from handlers.replies.context import Context
from handlers.replies.identity import linked_person, means_the_viewer

_LOG_ENTRIES = 1000


async def hide(command: Hide, context: Context) -> Page:
    grant = await context.services.withdrawing.hide(context.viewer, await _who(command.who, context))
    return Page.saying(privacy.hidden_notice(grant))


async def unhide(command: Unhide, context: Context) -> Page:
    grant = await context.services.withdrawing.unhide(context.viewer, await _who(command.who, context))
    return Page.saying(privacy.unhidden_notice(grant))


async def erase(command: Erase, context: Context) -> Page:
    who = await _who(command.who, context)
    if not command.confirmed:
        return privacy.erase_confirmation(await context.services.records.grant(context.viewer, who, "erase"))
    return Page.saying(privacy.erased_notice(await context.services.withdrawing.erase(context.viewer, who)))


async def correct(command: Correct, context: Context) -> Page:
    services = context.services
    card = await cards.load(Show(command.person, command.period), context, context.audience)
    standing = await services.linking.standing(context.viewer)
    if not standing.may_change(card.profile.person.id):
        raise not_theirs("correct")
    directory = await services.profiles.directory(context.audience)
    person = directory.owner_of(card.profile.person.id)
    alike = [other for other in directory.near(person.name) if other.id != person.id]
    own, reasons = standing.owns(person.id), directory.join_reasons
    if own:
        # Stored reasons lead to the oldest alias; for its owner, the doubtful ones are those not proven to be theirs.
        reasons = dict.fromkeys(person.alias_ids - standing.own, JoinReason.NAME)
    return corrections_page(card.profile, person, reasons, alike, command.page, own=own)


async def correct_commit(command: CorrectCommit, context: Context) -> Page:
    correcting, viewer = context.services.correcting, context.viewer
    if command.kind:
        await correcting.set_kind(viewer, command.sha, command.kind)
    if command.ai is not None:
        await correcting.set_ai_mark(viewer, command.sha, marked=command.ai)
    commit = await correcting.commit(viewer, command.sha)
    return commit_page(commit, await _ai_marked(commit, context))


async def split(command: Split, context: Context) -> Page:
    grant = await context.services.correcting.split(
        context.viewer, f"person:{command.person}", f"alias:{command.alias}"
    )
    return Page.saying(f"That signature is no longer counted as {grant.person.name}; it is a person of its own now.")


async def merge(command: Merge, context: Context) -> Page:
    person = await context.services.correcting.merge(context.viewer, command.who, command.other)
    return Page.saying(f"They are one person now, on the card of {person.name}.")


async def claim(command: Claim, context: Context) -> Page:
    if await context.services.correcting.claim(context.viewer, command.who):
        return Page.saying("That is counted as yours now.")
    return Page.saying("That would change someone's record, so it waits for an admin, who sees it on the Home tab.")


async def refuse_claim(command: RefuseClaim, context: Context) -> Page:
    await context.services.correcting.refuse_claim(context.viewer, command.person)
    return Page.saying("The claim is refused, and the records stay apart.")


async def show_log(command: ShowLog, context: Context) -> Page:
    entries = await context.services.records.log(context.viewer, _LOG_ENTRIES)
    return privacy.log_page(entries, context.services.settings.timezone, command.page)


async def _ai_marked(commit: Commit, context: Context) -> bool | None:
    """None for a viewer from whom AI usage is withheld."""
    settings = context.services.settings
    author = (await context.services.profiles.directory(context.audience)).owner_of(commit.author)
    if settings.quality != "everyone" and not await cards.is_their_own(author.id, context):
        return None
    declared = ai_mark(Signature(author.name, ""), f"{commit.subject}\n\n{commit.body}", settings.ai_tools)
    return bool(declared) if commit.ai_marked is None else commit.ai_marked


async def _who(words: str, context: Context) -> str:
    if means_the_viewer(words, context):
        return ""
    if not (MENTION.fullmatch(words) and context.viewer.admin):
        return words
    if person := await linked_person(words, context):
        return f"person:{person.id}"
    raise CommitcardError("That Slack user has no verified link; give their name or GitHub login.")
