"""Which function answers which command."""

from collections.abc import Awaitable, Callable
from typing import Any

from bot.errors import CommitcardError
from handlers import commands, digest_commands, privacy_commands
from handlers.pages.elements import Page
from handlers.pages.help import help_page
from handlers.pages.problems import problem_page
from handlers.replies import cards, digests, finding, home, identity, look_ups, privacy, questions, teams, tracking
from handlers.replies.context import Context


async def _help(_: commands.Help, context: Context) -> Page:
    return help_page(context.command_name)


async def _only_in_slack(_: commands.Command, context: Context) -> Page:
    return Page.saying("That works only in Slack.")


_ROUTES: dict[type[commands.Command], Callable[[Any, Context], Awaitable[Page]]] = {
    commands.Help: _help,
    commands.Find: finding.find,
    commands.Show: cards.show,
    commands.Export: cards.export,
    commands.LookUpLogin: look_ups.start,
    commands.AwaitLookUp: look_ups.follow,
    commands.ReportWatch: tracking.report_watch,
    privacy_commands.Link: identity.link,
    privacy_commands.Unlink: identity.unlink,
    privacy_commands.Hide: privacy.hide,
    privacy_commands.Unhide: privacy.unhide,
    privacy_commands.Erase: privacy.erase,
    privacy_commands.Correct: privacy.correct,
    privacy_commands.CorrectCommit: privacy.correct_commit,
    privacy_commands.Split: privacy.split,
    privacy_commands.Merge: privacy.merge,
    privacy_commands.Claim: privacy.claim,
    privacy_commands.RefuseClaim: privacy.refuse_claim,
    privacy_commands.ShowLog: privacy.show_log,
    privacy_commands.Home: home.home,
    commands.Ask: questions.ask,
    commands.AskAbout: questions.ask_about,
    commands.Status: tracking.status,
    commands.Track: tracking.track,
    commands.ReportSync: tracking.report_sync,
    commands.Untrack: tracking.untrack,
    digest_commands.PreviewDigest: digests.preview,
    digest_commands.Subscribe: digests.subscribe,
    digest_commands.ListSubscriptions: digests.list_subscriptions,
    digest_commands.Unsubscribe: digests.unsubscribe,
    digest_commands.ListTeams: teams.list_teams,
    digest_commands.ShowTeam: teams.show,
    digest_commands.AddToTeam: teams.add,
    digest_commands.RemoveFromTeam: teams.remove,
    digest_commands.DeleteTeam: teams.delete,
}


async def reply_to(command: commands.Command, context: Context) -> Page:
    try:
        return await _ROUTES.get(type(command), _only_in_slack)(command, context)
    except CommitcardError as problem:
        return problem_page(problem, can_look_up=context.services.look_ups.can_look_up)
