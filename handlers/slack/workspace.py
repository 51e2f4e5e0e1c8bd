"""Everything with which a process speaks to its Slack workspace."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

import aiohttp
from slack_sdk.web.async_client import AsyncWebClient

from bot.services.container import Services
from handlers.slack.api import Installation, identify, make_client
from handlers.slack.members import Members
from handlers.slack.poster import SlackPoster
from handlers.slack.roster import SlackRoster
from handlers.slack.sender import Sender

_TIMEOUT = aiohttp.ClientTimeout(total=30)


class Workspace(NamedTuple):
    client: AsyncWebClient
    installation: Installation
    members: Members
    sender: Sender
    poster: SlackPoster
    roster: SlackRoster


@asynccontextmanager
async def open_workspace(services: Services) -> AsyncIterator[Workspace]:
    async with aiohttp.ClientSession(timeout=_TIMEOUT) as session:
        client = make_client(services.settings, session)
        installation = await identify(client)
        members = Members(client, installation, services.settings.admins, services.clock, services.restrictions.groups)
        sender = Sender(client, session)
        poster = SlackPoster(client, installation, members, sender)
        yield Workspace(client, installation, members, sender, poster, SlackRoster(members))
