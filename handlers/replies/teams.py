"""Replies about teams."""

from bot.writing.prose import code, counted, joined, listed, prose, strong
from handlers.commands.digests import PreviewDigest
from handlers.commands.privacy import MENTION
from handlers.commands.teams import AddToTeam, DeleteTeam, ListTeams, RemoveFromTeam, ShowTeam
from handlers.pages.elements import Bullets, Button, Controls, Page, paragraph
from handlers.pages.wording import some_of
from handlers.replies.context import Context
from handlers.replies.identity import spell_out


async def list_teams(_: ListTeams, context: Context) -> Page:
    teams = await context.services.teams.all(context.viewer)
    if not teams:
        who = "make one" if context.viewer.admin else "an admin can make one"
        return Page.saying(f"There is no team yet; {who} with `{context.command_name} team add NAME WHO, WHO`.")
    lines = [
        joined([strong(name), some_of([each.name for each in people], 4)], " · ") for name, people in teams.items()
    ]
    return Page("Teams", [Bullets(lines)])


async def show(command: ShowTeam, context: Context) -> Page:
    people = await context.services.teams.members(context.viewer, command.team)
    title = f"Team {command.team}"
    if not people:
        adding = code(f"{context.command_name} team add {command.team} WHO, WHO")
        return Page(title, [paragraph(strong(title), " has nobody in it; an admin can run ", adding, ".")])
    names = prose(f" has {counted(len(people), 'person', 'people')}: ", listed([each.name for each in people]), ".")
    preview = Button("Preview its digest", PreviewDigest(f"team:{command.team}"))
    return Page(title, [paragraph(strong(title), names), Controls([preview])])


async def add(command: AddToTeam, context: Context) -> Page:
    await context.services.teams.add(context.viewer, command.team, await _spelt_out(command.who, context))
    return await show(ShowTeam(command.team), context)


async def remove(command: RemoveFromTeam, context: Context) -> Page:
    await context.services.teams.remove(context.viewer, command.team, await _spelt_out(command.who, context))
    return await show(ShowTeam(command.team), context)


async def delete(command: DeleteTeam, context: Context) -> Page:
    await context.services.teams.delete(context.viewer, command.team)
    return Page.saying(f"Team {command.team} is deleted. A subscription to it will pause when it next falls due.")


async def _spelt_out(who: str, context: Context) -> str:
    """Mentions and `me` become ids."""
    context.viewer.require_admin("edit teams")
    names = MENTION.sub(r",\g<0>,", who).split(",")
    return ",".join([await spell_out(name.strip(), context) for name in names if name.strip()])
