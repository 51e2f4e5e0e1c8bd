"""Commands that link a Slack user to a contributor, and what `me` and a mention then mean."""

from functools import partial

from bot.analysis.directory import NoSinglePerson
from bot.errors import CommitcardError
from bot.records import Person
from bot.services.links import Unlinked
from handlers.commands.context import Context, Routes
from handlers.commands.parser import MENTION
from handlers.commands.types import Link, ShowUnlinked, Unlink
from handlers.pages.elements import Page
from handlers.pages.links import unlinked_page


def means_the_viewer(word: str, context: Context) -> bool:
    return context.interactive and word.lower() in ("me", f"<@{context.viewer.id}>".lower())


async def linked_person(word: str, context: Context) -> Person | None:
    """Return the person behind `me` or a mention. Only a verified link lets others reach someone by a mention."""
    links, match = context.services.links, MENTION.fullmatch(word)
    if not match or match[1] == context.viewer.id:
        return (await links.identity(context.viewer)).me
    return (await links.identity(await context.chat.identify(match[1]))).record if context.chat else None


async def referenced_person(word: str, context: Context) -> Person | None:
    """Resolve `me` or a mention to a person whom the viewer may see, or raise. Any other word gives None."""
    is_me = means_the_viewer(word, context)
    if not is_me and not MENTION.fullmatch(word):
        return None
    linked = await linked_person(word, context)
    if linked and (person := (await context.services.profiles.directory(context.audience)).by_id(linked.id)):
        return person
    if not is_me:
        raise CommitcardError("I have no card for that Slack user; try their name or GitHub login.")
    if (await context.services.links.identity(context.viewer)).hidden:
        raise CommitcardError(f"Your record is hidden; `{context.command_name} unhide` brings it back.")
    raise CommitcardError(f"I do not know which contributor you are; tell me with `{context.command_name} link LOGIN`.")


async def link(command: Link, context: Context) -> Page:
    services, viewer = context.services, context.viewer
    try:
        person, _ = await services.profiles.find(command.who, context.audience)
    except NoSinglePerson as problem:
        can_fetch = problem.needs_lookup and services.lookups.can_look_up(problem.login)
        if can_fetch and (lookup := await services.lookups.start(viewer, problem.login)).pending:
            await context.run_if_no_worker(lookup.login, partial(services.lookup_runner.fetch, lookup.id))
            return Page.message(
                f"I am fetching {problem.login} from GitHub, and will make the link after that.", command
            )
        names = ", ".join(f"{each.name} (`person:{each.id}`)" for each in problem.candidates)
        raise CommitcardError(f"{problem} {names}".strip()) from None
    await services.links.link(viewer, person, command.who, command.user or None)
    services.work_is_due.set()
    if command.user not in ("", viewer.id):
        return Page.message(f"They are now linked to {person.name}, and can hide and correct that record.")
    works = f"You are linked to {person.name}, so `{context.command_name} me` works."
    if (await services.links.identity(viewer)).owns(person.id):
        return Page.message(f"{works} The link is verified: you can hide and correct your record.")
    return Page.message(
        f"{works} To hide or correct the record, have an admin run `{context.command_name} link LOGIN @you`."
    )


async def unlink(command: Unlink, context: Context) -> Page:
    await context.services.links.unlink(context.viewer, command.user or None)
    return Page.message("The link is gone. A Slack address that matches someone's commits still links by itself.")


async def load_unlinked(context: Context) -> list[Unlinked]:
    context.viewer.require_admin("link people")
    return await context.services.links.unlinked(context.viewer, await context.require_roster().everyone())


async def show_unlinked(command: ShowUnlinked, context: Context) -> Page:
    return unlinked_page(await load_unlinked(context), command.page, context.command_name)


ROUTES: Routes = {Link: link, Unlink: unlink, ShowUnlinked: show_unlinked}
