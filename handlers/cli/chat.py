"""`chat`, which is the bot in a terminal with numbers for buttons, and `start`, which leads a new user to it."""

import signal
import sys
from contextlib import suppress
from dataclasses import replace
from operator import attrgetter

from rich.text import Text

from bot.services.questions.conversations import private_key
from handlers.cli.output import make_console, render, say
from handlers.cli.run import page_or_exit, reply
from handlers.commands.context import Context, Thread
from handlers.commands.dispatch import dispatch
from handlers.commands.parser import parse_command
from handlers.commands.types import SHARING, AskAbout, Command, ShowProfile, Sync
from handlers.pages.elements import Button, Controls, Option, Page
from handlers.sanitize import printable

_GOODBYES = {"exit", "quit", "q", "bye"}
_CONNECTING = """
To put this in Slack:
  1. Create an app at https://api.slack.com/apps from the output of `{program} manifest`, and install it.
  2. Put its SLACK_BOT_TOKEN and SLACK_APP_TOKEN (scope connections:write) in a file called .env.
  3. Run this again. docs/slack.md has each step.
"""


async def start(context: Context, source: str) -> None:
    """Serve if Slack is set up. Otherwise show a first card, say how to connect Slack, and chat."""
    services, settings = context.services, context.services.settings
    has_slack = settings.slack_bot_token or settings.slack_app_token
    if source or not has_slack:
        await page_or_exit(Sync([source or "."]), context)
    if has_slack:
        from handlers.serve import serve

        return await serve(services)
    repositories = await services.tracking.repositories(context.audience)
    synced = [each for each in repositories if each.fetched_at]
    # That is the source, which was synced a moment ago.
    latest = max(reversed(synced), key=attrgetter("fetched_at"), default=None)
    if latest and (person := await services.profiles.someone_in(latest, context.audience)):
        say("")
        await reply(ShowProfile(person.id), context)
        sys.stdout.flush()
    for line in _CONNECTING.format(program=sys.argv[0]).splitlines():
        say(line)
    if sys.stdin.isatty():
        say("")
        await chat(context)
    return None


async def chat(context: Context) -> None:
    prompt = ""
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401 - importing it gives `input` editing and history
        say("Type a name, a question, `help`, the number of a button, or `exit`.")
        prompt = f"{context.command_name} "
    context = replace(context, interactive=True, thread=Thread((private_key(context.viewer.id),)))
    buttons: list[Button] = []
    while (line := _read_line(prompt)) is not None and line.lower() not in _GOODBYES:
        if line:
            page = await _answer(_command(line, buttons, context.command_name), context)
            buttons = _show(page) or buttons


def _command(line: str, buttons: list[Button], command_name: str) -> Command:
    if line.isdecimal() and 1 <= int(line[:9]) <= len(buttons):
        return buttons[int(line[:9]) - 1].command
    first, _, rest = line.partition(" ")
    return parse_command(rest if first == command_name else line)


async def _answer(command: Command, context: Context) -> Page:
    page = await dispatch(command, context)
    if page.follow_up:  # the command has done the work that it would have waited for in Slack
        page = await dispatch(page.follow_up, context)
    # A card sets what "they" means, as it does for its thread in Slack.
    for button in _buttons_on(page):
        if isinstance(button.command, AskAbout):
            await dispatch(button.command, context)
    return page


def _show(page: Page) -> list[Button]:
    """Print a page with its buttons numbered, and return them."""
    console = make_console()
    render(page, console)
    if buttons := _buttons_on(page.without(*SHARING)):
        labels = [
            Text.assemble((f"[{number}]", "cyan"), printable(f" {button.label}").replace(" ", "\xa0"))
            for number, button in enumerate(buttons, 1)
        ]
        console.print()
        console.print(Text("  ").join(labels))
    console.print()
    return buttons


def _buttons_on(page: Page) -> list[Button]:
    buttons: list[Button] = []
    for element in page.elements:
        if isinstance(element, Option):
            buttons.append(element.button)
        elif isinstance(element, Controls):
            buttons += [*element.buttons, *(element.menu.options[:6] if element.menu else ())]
    return buttons


def _read_line(prompt: str) -> str | None:
    """Read a line, or None on Ctrl-C or Ctrl-D. It blocks the event loop, which has nothing else to do."""
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return input(prompt).strip()
    except (EOFError, KeyboardInterrupt):
        return None
    finally:
        signal.signal(signal.SIGINT, handler)
