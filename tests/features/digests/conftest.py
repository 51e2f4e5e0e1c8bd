"""A month of work, a channel that is subscribed to it, and the bot's digest jobs run by hand."""

from dataclasses import dataclass

import aiohttp
import pytest

from bot.access import OPERATOR, Viewer
from config.settings import Settings
from handlers.commands.context import Context
from handlers.commands.dispatch import dispatch
from handlers.commands.parser import parse_command
from handlers.markdown import to_markdown
from handlers.slack.api import identify, make_client
from handlers.slack.members import Members
from handlers.slack.poster import SlackPoster
from handlers.slack.sender import Sender
from tests.fakes.history import BORIS
from tests.templates import built_once


@dataclass
class Jobs:
    services: object
    poster: object
    clock: object

    async def tick(self):
        await self.services.subscriptions.open_due()
        for channel in await self.services.digest_posts.due_channels():
            await self.services.digest_posts.deliver_to(channel, self.poster)

    async def run(self, at=None, minutes=12):
        """Ticks once a minute."""
        if at:
            self.clock.set(at)
        for _ in range(minutes):
            await self.tick()
            self.clock.advance(minutes=1)


@pytest.fixture
async def poster(slack, clock, services):
    async with aiohttp.ClientSession() as session:
        client = make_client(Settings(slack_bot_token=slack.bot_token, slack_api_url=slack.api_url), session)
        installation = await identify(client)
        members = Members(client, installation, (), clock, services.restrictions.groups)
        yield SlackPoster(client, installation, members, Sender(client, session), pace=0)


@pytest.fixture
def jobs(services, poster, clock):
    return Jobs(services, poster, clock)


@pytest.fixture
def mira(slack):
    return slack.add_user("mira")


@pytest.fixture
def channel(slack, mira):
    return slack.add_channel("eng", [mira])


@pytest.fixture
def in_march(clock):
    clock.set("2026-03-20T12:00Z")


@pytest.fixture
@built_once
async def core(history, sync, in_march):
    """Private. Two people worked in March, and it is the 20th."""
    repository = history()
    repository.commit("feat: add the parser (#1)", at="2026-02-10T12:00Z")
    repository.commit("feat: add paging (#7)")
    repository.commit("fix: stop paging at the end (#9)", by=BORIS)
    await sync(repository)
    return repository


@pytest.fixture
def say(services, poster, channel, mira):
    """Types a line in the channel, as a full member unless told otherwise, and returns the reply as Markdown."""

    async def say(line, viewer=None):
        context = Context(services, viewer or Viewer(mira.id, member=True), channel=channel.id, poster=poster)
        return to_markdown(await dispatch(parse_command(line), context))

    return say


@pytest.fixture
def digests(slack, channel):
    """The messages in the channel that begin a thread."""
    return lambda: [message for message in slack.messages(channel) if not (message.thread_ts or message.visible_to)]


@pytest.fixture
def compose(services):
    async def compose(words, audience=OPERATOR.audience):
        digests = services.digests
        scope, period = (await digests.scope_parser(audience)).scope_and_period(words.split(), digests.today)
        return await digests.compose(scope, period, audience)

    return compose
