"""`start`, which `make run` calls: the bot if Slack is set up, and a first card if it is not."""

import sys

from bot.access import OPERATOR
from bot.services.assembly import Services
from handlers.commands.cards import Show
from handlers.replies import cards
from handlers.replies.context import Context
from handlers.terminal.chat import chat
from handlers.terminal.forms import Form
from handlers.terminal.output import print_page
from handlers.terminal.running import say
from handlers.terminal.tracking import sync_one

_CONNECTING = """
To put this in Slack:
  1. Create an app at https://api.slack.com/apps from the output of `{program} manifest`, and install it.
  2. Put its SLACK_BOT_TOKEN and SLACK_APP_TOKEN (scope connections:write) in a file called .env.
  3. Run this again. docs/slack.md has each step.
"""


async def start(services: Services, source: str) -> None:
    settings = services.settings
    if settings.slack_bot_token or settings.slack_app_token:
        from handlers.serving import serve

        if source:
            await sync_one(services, source)
        return await serve(services)
    repository = await sync_one(services, source or ".")
    if person := await services.profiles.someone_in(repository, OPERATOR.audience):
        print(file=sys.stderr)
        print_page(await cards.show(Show(person.id), Context(services, OPERATOR)), Form.TEXT)
        sys.stdout.flush()
    for line in _CONNECTING.format(program=sys.argv[0]).splitlines():
        say(line)
    if sys.stdin.isatty():
        say("")
        await chat(services)
    return None
