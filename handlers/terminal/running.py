"""Runs one terminal command: builds the services, and turns a failure into a sentence and an exit status."""

import asyncio
import os
import sys
from collections.abc import Awaitable, Callable
from typing import NoReturn

from bot.analysis.who import NoSinglePerson
from bot.errors import CommitcardError
from bot.services.assembly import Services, open_services
from config.redaction import Redactor
from config.settings import Settings, load_settings, variables
from config.sources import BadSettings, doubts
from handlers.inert import printable


class Incomplete(Exception):
    """Some of the work failed, and each failure has been explained already."""


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def settings_or_exit() -> Settings:
    try:
        settings = load_settings()
        for doubt in doubts(variables()):
            say(doubt)
        return settings
    except BadSettings as problem:
        _fail(str(problem))


def run(action: Callable[[Services], Awaitable[None]]) -> None:
    settings = settings_or_exit()

    async def with_services() -> None:
        async with open_services(settings) as services:
            await action(services)

    try:
        asyncio.run(with_services())
        sys.stdout.flush()
    except NoSinglePerson as problem:
        _offer_choices(problem, settings)
    except CommitcardError as problem:
        _fail(str(problem))
    except Incomplete:
        sys.exit(1)
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python would complain again while flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        say("Stopped. Nothing was lost.")
        sys.exit(130)
    except Exception as failure:
        if settings.debug:
            raise
        cause = Redactor(settings)(f"{type(failure).__name__}: {failure}").splitlines()[0]
        _fail(f"Commitcard failed unexpectedly ({cause}); set COMMITCARD_DEBUG=1 to see where.")


def _offer_choices(problem: NoSinglePerson, settings: Settings) -> NoReturn:
    from bot.services.look_ups import can_look_up
    from handlers.pages.problems import problem_page
    from handlers.terminal.drawing import draw, make_console

    draw(problem_page(problem, can_look_up=lambda login: can_look_up(login, settings)), make_console(stderr=True))
    sys.exit(1)


def _fail(message: str) -> NoReturn:
    say(message)
    sys.exit(1)
