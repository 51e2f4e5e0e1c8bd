"""Which function answers which command."""

from collections.abc import Awaitable, Callable
from typing import Any

from bot.errors import CommitcardError
from handlers.commands.base import Command, Help
from handlers.commands.cards import AwaitLookUp, Export, Find, LookUpLogin, Show
from handlers.commands.digests import ListSubscriptions, PreviewDigest, Subscribe, Unsubscribe
from handlers.commands.home import Home
from handlers.commands.privacy import (
    Claim,
    Correct,
    CorrectCommit,
    Erase,
    Hide,
    Link,
    Merge,
    RefuseClaim,
    ShowLog,
    Split,
    Unhide,
    Unlink,
)
from handlers.commands.questions import Ask, AskAbout
from handlers.commands.teams import AddToTeam, DeleteTeam, ListTeams, RemoveFromTeam, ShowTeam
from handlers.commands.tracking import ReportSync, ReportWatch, Status, Track, Untrack
from handlers.pages.elements import Page
from handlers.pages.help import help_page
from handlers.pages.problems import problem_page
from handlers.replies import cards, digests, finding, home, identity, look_ups, privacy, questions, teams, tracking
from handlers.replies.context import Context


async def _help(_: Help, context: Context) -> Page:
    return help_page(context.command_name)


async def _only_in_slack(_: Command, context: Context) -> Page:
    return Page.saying("That works only in Slack.")


_ROUTES: dict[type[Command], Callable[[Any, Context], Awaitable[Page]]] = {
    Help: _help,
    Find: finding.find,
    Show: cards.show,
    Export: cards.export,
    LookUpLogin: look_ups.start,
    AwaitLookUp: look_ups.follow,
    Ask: questions.ask,
    AskAbout: questions.ask_about,
    ReportWatch: tracking.report_watch,
    Status: tracking.status,
    Track: tracking.track,
    ReportSync: tracking.report_sync,
    Untrack: tracking.untrack,
    PreviewDigest: digests.preview,
    Subscribe: digests.subscribe,
    ListSubscriptions: digests.list_subscriptions,
    Unsubscribe: digests.unsubscribe,
    ListTeams: teams.list_teams,
    ShowTeam: teams.show,
    AddToTeam: teams.add,
    RemoveFromTeam: teams.remove,
    DeleteTeam: teams.delete,
    Link: identity.link,
    Unlink: identity.unlink,
    Hide: privacy.hide,
    Unhide: privacy.unhide,
    Erase: privacy.erase,
    Correct: privacy.correct,
    CorrectCommit: privacy.correct_commit,
    Split: privacy.split,
    Merge: privacy.merge,
    Claim: privacy.claim,
    RefuseClaim: privacy.refuse_claim,
    ShowLog: privacy.show_log,
    Home: home.home,
}


async def reply_to(command: Command, context: Context) -> Page:
    try:
        return await _ROUTES.get(type(command), _only_in_slack)(command, context)
    except CommitcardError as problem:
        return problem_page(problem, can_look_up=context.services.look_ups.can_look_up)
