"""Commands that show and edit teams."""

from collections.abc import Iterator

from bot.analysis.directory import Who
from bot.services.team_sync import TeamSource
from bot.writing.prose import code, joined, listed, mention, pluralize, prose, strong
from handlers.commands.context import Context, Routes
from handlers.commands.links import referenced_person
from handlers.commands.parser import MENTION
from handlers.commands.types import (
    AddToTeam,
    DeleteTeam,
    ImportTeam,
    ListTeams,
    PreviewDigest,
    RemoveFromTeam,
    ShowGroup,
    ShowTeam,
    ShowUnlinked,
)
from handlers.pages.elements import Bullets, Button, Caveat, Controls, Element, Page, paragraph, some_of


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
    followed = list(_following(await context.services.team_sync.source_of(command.team), context))
    if followed and not people:
        return Page(title, [paragraph(strong(title), " has no contributor in it yet."), *followed])
    if not people:
        adding = code(f"{context.command_name} team add {command.team} WHO, WHO")
        return Page(title, [paragraph(strong(title), " has nobody in it; an admin can run ", adding, ".")])
    names = prose(f" has {pluralize(len(people), 'person', 'people')}: ", listed([each.name for each in people]), ".")
    scope = f"team:{command.team}"
    buttons = [Button("Its card", ShowGroup(scope, None)), Button("Preview its digest", PreviewDigest(scope))]
    return Page(title, [paragraph(strong(title), names), *followed, Controls(buttons)])


def _following(team: TeamSource | None, context: Context) -> Iterator[Element]:
    if team is None:
        return
    yield paragraph("It follows ", f"{team.source} on GitHub" if team.is_on_github else mention(team.source), ".")
    if team.error:
        yield Caveat(prose("It may be out of date. ", team.error if context.viewer.admin else ""))
    if team.unmatched:
        why = "with no work in a tracked repository" if team.is_on_github else "not linked to a contributor"
        yield paragraph(f"Left out: {pluralize(team.unmatched, 'member')} {why}.")
    if team.unmatched and context.viewer.admin and not team.is_on_github:
        yield Controls([Button("Link people", ShowUnlinked())])


async def import_team(command: ImportTeam, context: Context) -> Page:
    context.viewer.require_admin("edit teams")
    own_name = command.source.partition("/")[2] or await context.require_roster().check(command.source)
    name = command.team or own_name.lower()
    await context.services.team_sync.start(context.viewer, name, command.source, context.roster)
    return await show(ShowTeam(name), context)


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


ROUTES: Routes = {
    ListTeams: list_teams,
    ShowTeam: show,
    AddToTeam: add,
    RemoveFromTeam: remove,
    DeleteTeam: delete,
    ImportTeam: import_team,
}
