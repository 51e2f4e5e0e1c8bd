"""Commands that hide, erase or correct a record."""

from bot.analysis.directory import Who
from bot.analysis.identity import ai_mark
from bot.errors import CommitcardError
from bot.records import Commit, JoinReason, Signature
from bot.services.links import not_own_record
from handlers.commands.context import Context, Routes
from handlers.commands.links import linked_person, means_the_viewer
from handlers.commands.parser import MENTION
from handlers.commands.profile import is_their_own, load_card
from handlers.commands.types import (
    ClaimAlias,
    CorrectCommit,
    Erase,
    Hide,
    Merge,
    RefuseClaim,
    ShowAliases,
    ShowCorrections,
    ShowLog,
    Split,
    Unhide,
)
from handlers.pages.elements import Page
from handlers.pages.privacy import (
    aliases_page,
    commit_page,
    corrections_page,
    erase_confirmation,
    erased_notice,
    hidden_notice,
    log_page,
    unhidden_notice,
)

_LOG_ENTRIES = 1000


async def hide(command: Hide, context: Context) -> Page:
    permission = await context.services.privacy.hide(context.viewer, await _who(command.who, context))
    return Page.message(hidden_notice(permission))


async def unhide(command: Unhide, context: Context) -> Page:
    permission = await context.services.privacy.unhide(context.viewer, await _who(command.who, context))
    return Page.message(unhidden_notice(permission))


async def erase(command: Erase, context: Context) -> Page:
    who = await _who(command.who, context)
    if not command.confirmed:
        return erase_confirmation(await context.services.privacy.permission(context.viewer, who, "erase"))
    return Page.message(erased_notice(await context.services.privacy.erase(context.viewer, who)))


async def show_aliases(command: ShowAliases, context: Context) -> Page:
    person = (await context.services.privacy.permission(context.viewer, command.who, "see")).person
    return aliases_page(person, (await context.services.profiles.directory(context.audience)).join_reasons)


async def correct(command: ShowCorrections, context: Context) -> Page:
    services = context.services
    card = await load_card(command.person, command.period, context)
    identity = await services.links.identity(context.viewer)
    if not identity.may_change(card.profile.person.id):
        raise not_own_record("correct")
    directory = await services.profiles.directory(context.audience)
    person = directory.owner_of(card.profile.person.id)
    alike = [other for other in directory.near(person.name) if other.id != person.id]
    own, reasons = identity.owns(person.id), directory.join_reasons
    if own:
        # Stored reasons lead to the oldest alias; for its owner, the doubtful ones are those not proven to be theirs.
        reasons = dict.fromkeys(person.alias_ids - identity.own, JoinReason.NAME)
    return corrections_page(card.profile, person, reasons, alike, command.page, own=own)


async def correct_commit(command: CorrectCommit, context: Context) -> Page:
    privacy, viewer = context.services.privacy, context.viewer
    if command.kind:
        await privacy.set_kind(viewer, command.sha, command.kind)
    if command.ai is not None:
        await privacy.set_ai_mark(viewer, command.sha, marked=command.ai)
    commit = await privacy.commit(viewer, command.sha)
    return commit_page(commit, await _ai_marked(commit, context))


async def split(command: Split, context: Context) -> Page:
    permission = await context.services.privacy.split(context.viewer, command.person, command.alias)
    return Page.message(
        f"That signature is no longer counted as {permission.person.name}; it is a person of its own now."
    )


async def merge(command: Merge, context: Context) -> Page:
    person = await context.services.privacy.merge(context.viewer, command.who, command.other)
    return Page.message(f"They are one person now, on the card of {person.name} (`person:{person.id}`).")


async def claim(command: ClaimAlias, context: Context) -> Page:
    if await context.services.privacy.claim(context.viewer, command.who):
        return Page.message("That is counted as yours now.")
    return Page.message("That would change someone's record, so it waits for an admin, who sees it on the Home tab.")


async def refuse_claim(command: RefuseClaim, context: Context) -> Page:
    await context.services.privacy.refuse_claim(context.viewer, command.person)
    return Page.message("The claim is refused, and the records stay apart.")


async def show_log(command: ShowLog, context: Context) -> Page:
    entries = await context.services.privacy.log(context.viewer, _LOG_ENTRIES if context.interactive else None)
    return log_page(entries, context.services.settings.timezone, context.page_number(command.page))


async def _ai_marked(commit: Commit, context: Context) -> bool | None:
    """Whether a commit has an AI mark, or None for a viewer from whom AI usage is withheld."""
    settings = context.services.settings
    author = (await context.services.profiles.directory(context.audience)).owner_of(commit.author)
    if settings.quality != "everyone" and not await is_their_own(author.id, context):
        return None
    declared = ai_mark(Signature(author.name, ""), f"{commit.subject}\n\n{commit.body}", settings.ai_tools)
    return bool(declared or commit.by_agent) if commit.ai_marked is None else commit.ai_marked


async def _who(words: str, context: Context) -> Who:
    if means_the_viewer(words, context):
        return ""
    if not (MENTION.fullmatch(words) and context.viewer.admin):
        return words
    if person := await linked_person(words, context):
        return person.id
    raise CommitcardError("That Slack user has no verified link; give their name or GitHub login.")


ROUTES: Routes = {
    Hide: hide,
    Unhide: unhide,
    Erase: erase,
    ShowAliases: show_aliases,
    ShowCorrections: correct,
    CorrectCommit: correct_commit,
    Split: split,
    Merge: merge,
    ClaimAlias: claim,
    RefuseClaim: refuse_claim,
    ShowLog: show_log,
}
