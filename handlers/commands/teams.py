"""Commands that show and edit teams."""

from bot.analysis.directory import Who
from bot.writing.prose import code, joined, listed, pluralize, prose, strong
from handlers.commands.context import Context, Routes
from handlers.commands.links import referenced_person
from handlers.commands.parser import MENTION
from handlers.commands.types import AddToTeam, DeleteTeam, ListTeams, PreviewDigest, RemoveFromTeam, ShowTeam
from handlers.pages.elements import Bullets, Button, Controls, Page, paragraph, some_of


async def list_teams(_: ListTeams, context: Context) -> Page:
    teams = await context.services.teams.all(context.viewer)
    if not teams:
        who = "make one" if context.viewer.admin else "an admin can make one"
        return Page.message(f"There is no team yet; {who} with `{context.command_name} team add NAME WHO, WHO`.")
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
    names = prose(f" has {pluralize(len(people), 'person', 'people')}: ", listed([each.name for each in people]), ".")
    preview = Button("Preview its digest", PreviewDigest(f"team:{command.team}"))
    return Page(title, [paragraph(strong(title), names), Controls([preview])])


async def add(command: AddToTeam, context: Context) -> Page:
    await context.services.teams.add(context.viewer, command.team, await _people(command.who, context))
    return await show(ShowTeam(command.team), context)


async def remove(command: RemoveFromTeam, context: Context) -> Page:
    await context.services.teams.remove(context.viewer, command.team, await _people(command.who, context))
    return await show(ShowTeam(command.team), context)


async def delete(command: DeleteTeam, context: Context) -> Page:
    await context.services.teams.delete(context.viewer, command.team)
    return Page.message(f"Team {command.team} is deleted. A subscription to it will pause when it next falls due.")


async def _people(typed: str, context: Context) -> list[Who]:
    """Split a list of names, and resolve `me` and mentions."""
    context.viewer.require_admin("edit teams")
    names = filter(None, map(str.strip, MENTION.sub(r",\g<0>,", typed).split(",")))
    return [person.id if (person := await referenced_person(name, context)) else name for name in names]


ROUTES: Routes = {ListTeams: list_teams, ShowTeam: show, AddToTeam: add, RemoveFromTeam: remove, DeleteTeam: delete}
