"""Replies about links, and what `me` and a mention mean."""

from bot.analysis.who import NoSinglePerson
from bot.errors import CommitcardError
from bot.records import Person
from handlers.commands.privacy import MENTION, Link, Unlink
from handlers.pages.elements import Page
from handlers.replies.context import Context


def means_the_viewer(word: str, context: Context) -> bool:
    return word.lower() in ("me", f"<@{context.viewer.id}>".lower())


async def linked_person(word: str, context: Context) -> Person | None:
    """The person behind `me` or a mention. Only a verified link lets others reach someone by a mention."""
    linking, match = context.services.linking, MENTION.fullmatch(word)
    if not match or match[1] == context.viewer.id:
        return (await linking.standing(context.viewer)).me
    return (await linking.standing(await context.identify(match[1]))).record if context.identify else None


async def spell_out(words: str, context: Context) -> str:
    """Puts a person's id in place of a leading `me` or mention."""
    first, _, rest = words.partition(" ")
    is_me = means_the_viewer(first, context)
    if not is_me and not MENTION.fullmatch(first):
        return words
    person = await linked_person(first, context)
    if person and (await context.services.profiles.directory(context.audience)).by_id(person.id):
        return f"person:{person.id} {rest}".strip()
    if not is_me:
        raise CommitcardError("I have no card for that Slack user; try their name or GitHub login.")
    if (await context.services.linking.standing(context.viewer)).hidden:
        raise CommitcardError(f"Your record is hidden; `{context.command_name} unhide` brings it back.")
    raise CommitcardError(f"I do not know which contributor you are; tell me with `{context.command_name} link LOGIN`.")


async def link(command: Link, context: Context) -> Page:
    services, viewer = context.services, context.viewer
    try:
        person, _ = await services.profiles.find(command.who, context.audience)
    except NoSinglePerson as problem:
        can_fetch = problem.calls_for_a_look_up and services.look_ups.can_look_up(problem.login)
        if can_fetch and (await services.look_ups.start(viewer, problem.login)).wanted:
            return Page.saying(
                f"I am fetching {problem.login} from GitHub, and will make the link after that.", command
            )
        names = ", ".join(f"{each.name} (`person:{each.id}`)" for each in problem.candidates)
        raise CommitcardError(f"{problem} {names}".strip()) from None
    await services.linking.link(viewer, person, command.who, command.user or None)
    if command.user not in ("", viewer.id):
        return Page.saying(f"They are now linked to {person.name}, and can hide and correct that record.")
    works = f"You are linked to {person.name}, so `{context.command_name} me` works."
    if (await services.linking.standing(viewer)).owns(person.id):
        return Page.saying(f"{works} The link is verified: you can hide and correct your record.")
    return Page.saying(
        f"{works} To hide or correct the record, have an admin run `{context.command_name} link LOGIN @you`."
    )


async def unlink(command: Unlink, context: Context) -> Page:
    await context.services.linking.unlink(context.viewer, command.user or None)
    return Page.saying("The link is gone. A Slack address that matches someone's commits still links by itself.")
