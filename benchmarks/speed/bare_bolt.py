"""The baseline for a cached card: a Bolt app that answers every command with one message, read from a file."""

import json
import os
import sys
from pathlib import Path

from aiohttp import ClientSession, web
from slack_bolt.async_app import AsyncApp
from slack_sdk.web.async_client import AsyncWebClient

from config.manifest import EVENTS_PATH


async def build(message: dict) -> web.Application:
    client = AsyncWebClient(os.environ["SLACK_BOT_TOKEN"], f"{os.environ['COMMITCARD_SLACK_API_URL']}/")
    app = AsyncApp(client=client)
    # Bolt's `respond` connects afresh for each reply. The bot keeps its connection, so the baseline does too.
    session = ClientSession()

    @app.command("/profile")
    async def answer(ack, command) -> None:
        await ack()
        async with session.post(command["response_url"], json=message) as response:
            await response.read()

    return app.web_app(EVENTS_PATH)


if __name__ == "__main__":
    application = build(json.loads(Path(sys.argv[1]).read_bytes()))
    web.run_app(application, host="127.0.0.1", port=int(os.environ["COMMITCARD_PORT"]), print=None, access_log=None)
