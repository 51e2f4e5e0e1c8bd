"""Run any command, from any surface, and turn any failure into a page."""

import logging

from bot.errors import CommitcardError
from bot.priorities import Priority
from config.redaction import Redactor
from config.settings import Settings
from handlers.commands import (
    digests,
    feedback,
    groups,
    home,
    links,
    privacy,
    profile,
    questions,
    restrictions,
    rewrites,
    subscriptions,
    teams,
    tracking,
)
from handlers.commands.context import Context, Routes
from handlers.commands.types import Command, Help, Invalid
from handlers.pages.elements import Page
from handlers.pages.help import error_page, help_page

logger = logging.getLogger(__name__)

_FEATURES = (
    *(digests, feedback, groups, home, links, privacy),
    *(profile, questions, restrictions, rewrites, subscriptions, teams, tracking),
)


async def dispatch(command: Command, context: Context) -> Page:
    """Return the page that answers a command, or the page that says why it failed."""
    try:
        with context.services.priorities.running(Priority.REQUEST):
            return await _ROUTES[type(command)](command, context)
    except CommitcardError as problem:
        return error_page(problem, context.services.lookups.can_look_up)
    except Exception as failure:
        return _unexpected(failure, context)


def _unexpected(failure: Exception, context: Context) -> Page:
    """Report a bug. Only the operator may see its cause, which can hold anything."""
    settings = context.services.settings
    if context.terminal is None or settings.debug:
        logger.error("A command failed", exc_info=failure)
    if context.terminal is None:
        return Page.error("Something went wrong on my side; try again, and tell an admin if it keeps happening.")
    return Page.error(describe_bug(failure, settings))


def describe_bug(failure: Exception, settings: Settings) -> str:
    cause = Redactor(settings)(f"{type(failure).__name__}: {failure}").splitlines()[0]
    return f"Commitcard failed unexpectedly ({cause}); set COMMITCARD_DEBUG=1 to see where."


async def _help(_: Help, context: Context) -> Page:
    return help_page(context.command_name)


async def _invalid(command: Invalid, _: Context) -> Page:
    return Page.error(command.reason)


_ROUTES: Routes = {
    Help: _help,
    Invalid: _invalid,
    **{command: handler for feature in _FEATURES for command, handler in feature.ROUTES.items()},
}
