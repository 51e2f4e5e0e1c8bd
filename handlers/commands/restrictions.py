"""Commands that restrict repositories to some members."""

from bot.writing.prose import joined, mention, pluralize, prose, strong
from handlers.commands.context import Context, Routes
from handlers.commands.types import ListRestrictions, Restrict, Unrestrict
from handlers.pages.elements import Bullets, Heading, Page, paged, paragraph


async def restrict(command: Restrict, context: Context) -> Page:
    context.viewer.require_admin("restrict repositories")
    await context.require_roster().check(command.group)
    pattern, count, near = await context.services.restrictions.restrict(context.viewer, command.source, command.group)
    if not count:
        meant = (
            f" If you meant {near}, that is still as it was: restrict it, and `unrestrict {pattern}`." if near else ""
        )
        return Page.message(f"No tracked repository matches {pattern}. The rule is kept, for any that will.{meant}")
    covered = pluralize(count, "tracked repository", "tracked repositories")
    news = paragraph(
        strong(pattern),
        " is now only for the members of ",
        mention(command.group),
        f". It matches {covered}. Nobody else sees any of its work, not even an admin. What is posted already stays.",
    )
    return Page(f"{pattern} is restricted", [news])


async def unrestrict(command: Unrestrict, context: Context) -> Page:
    lifted, remaining = await context.services.restrictions.unrestrict(context.viewer, command.source)
    still = f" It is still restricted as part of {remaining.pattern}." if remaining else ""
    return Page.message(f"The restriction of {lifted.pattern} is lifted.{still}")


async def list_restrictions(command: ListRestrictions, context: Context) -> Page:
    if not (rules := await context.services.restrictions.all(context.viewer)):
        how = f"`{context.command_name} restrict owner/name @group`, or with a #channel"
        return Page.message(f"Nothing is restricted, so every full member sees every repository; limit one with {how}.")
    lines = [
        joined(
            [strong(rule.pattern), prose("only for ", mention(rule.group_id)), "" if matches else "matches no name"],
            " · ",
        )
        for rule, matches in rules.items()
    ]
    title = "Restricted repositories"
    return Page(title, [Heading(title), *paged([Bullets(lines)], context.page_number(command.page), ListRestrictions)])


ROUTES: Routes = {Restrict: restrict, Unrestrict: unrestrict, ListRestrictions: list_restrictions}
