"""`chat`: the bot in a terminal. It takes what one would type in Slack, and numbers stand for buttons."""

import signal
import sys
from contextlib import suppress

from rich.console import Console
from rich.text import Text

from bot.access import OPERATOR
from bot.errors import CommitcardError
from bot.services.assembly import Services
from handlers.commands.base import Command
from handlers.commands.cards import Share
from handlers.commands.grammar import parse_command
from handlers.commands.questions import AskAbout
from handlers.inert import printable
from handlers.pages.elements import Button, Controls, Option, Page
from handlers.pages.problems import problem_page
from handlers.replies.context import Context
from handlers.replies.routes import reply_to
from handlers.terminal.drawing import draw, make_console
from handlers.terminal.progress import progress_bar
from handlers.terminal.running import say

_GOODBYES = {"exit", "quit", "q", "bye"}


class Chat:
    def __init__(self, services: Services, console: Console) -> None:
        self._context = Context(services, OPERATOR)
        self._console = console
        self._buttons: list[Button] = []

    async def take(self, line: str) -> None:
        try:
            page = await self._run(self._command(line))
        except CommitcardError as problem:
            page = problem_page(problem)
        self._show(page)
        # A card sets what "they" means, as it does for its thread in Slack.
        for button in _buttons_on(page):
            if isinstance(button.command, AskAbout):
                await reply_to(button.command, self._context)

    def _command(self, line: str) -> Command:
        if line.isdecimal() and 1 <= int(line[:9]) <= len(self._buttons):
            return self._buttons[int(line[:9]) - 1].command
        first, _, rest = line.partition(" ")
        return parse_command(rest if first == self._context.command_name else line)

    async def _run(self, command: Command) -> Page:
        page = await reply_to(command, self._context)
        if page.then is None:
            return page
        # There is no worker here, so the work that a reply waits for is done on the spot.
        await _do_what_is_due(self._context.services)
        return await reply_to(page.then, self._context)

    def _show(self, page: Page) -> None:
        draw(page, self._console)
        if buttons := _buttons_on(page.without(Share)):
            self._buttons = buttons
            labels = [
                Text.assemble((f"[{n}]", "cyan"), printable(f" {b.label}").replace(" ", "\xa0"))
                for n, b in enumerate(buttons, 1)
            ]
            self._console.print()
            self._console.print(Text("  ").join(labels))
        self._console.print()


async def _do_what_is_due(services: Services) -> None:
    """Each failure is stored, and the reply that waited tells of it."""
    if (await services.tracking.due()).survey:
        with suppress(CommitcardError):
            await services.survey.run()
    for repository in await services.tracking.repositories(OPERATOR.audience):
        if repository.awaits_sync:
            with suppress(CommitcardError), progress_bar(repository.name) as progress:
                await services.refresher.refresh(repository.id, progress)
    for look_up_id in await services.look_ups.due():
        with suppress(CommitcardError), progress_bar("the login") as progress:
            await services.fetcher.fetch(look_up_id, progress)


def _buttons_on(page: Page) -> list[Button]:
    buttons: list[Button] = []
    for element in page.elements:
        if isinstance(element, Option):
            buttons.append(element.button)
        elif isinstance(element, Controls):
            buttons += [*element.buttons, *(element.menu.options[:6] if element.menu else ())]
    return buttons


async def chat(services: Services) -> None:
    prompt = ""
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401 - importing it gives `input` editing and history
        say("Type a name, a question, `help`, the number of a button, or `exit`.")
        prompt = f"{services.settings.command} "
    conversation = Chat(services, make_console())
    while (line := _read_line(prompt)) is not None and line.lower() not in _GOODBYES:
        if line:
            await conversation.take(line)


def _read_line(prompt: str) -> str | None:
    """Blocks the event loop, which has nothing else to do. Ctrl-C and Ctrl-D both end the chat."""
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return input(prompt).strip()
    except (EOFError, KeyboardInterrupt):
        return None
    finally:
        signal.signal(signal.SIGINT, handler)
