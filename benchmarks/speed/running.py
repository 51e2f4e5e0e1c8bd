"""Starts the programs that are measured, with no setting, token or file of whoever runs them."""

import asyncio
import os
import socket
import sys
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile

from benchmarks.speed.slack import SIGNING_SECRET, Slack
from bot.store.database import open_database
from config.manifest import EVENTS_PATH

COMMITCARD = Path(sys.executable).with_name("commitcard")


def environment(data_dir: Path) -> dict[str, str]:
    root = Path(__file__).parents[2]
    return {
        "PATH": os.environ["PATH"],
        "PYTHONPATH": str(root),
        "COMMITCARD_DATA_DIR": str(data_dir),
        "COMMITCARD_OFFLINE": "1",
    }


def store_in(data_dir: Path):
    return open_database(None, data_dir)


@asynccontextmanager
async def serving(
    slack: Slack, data_dir: Path, *command: str | Path, settings: Mapping[str, str] = {}
) -> AsyncIterator[str]:
    """Runs the bot, or another command in its place, and yields the address that takes Slack's requests."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    given = environment(data_dir) | {
        "SLACK_BOT_TOKEN": "xoxb-benchmark",
        "SLACK_SIGNING_SECRET": SIGNING_SECRET,
        "COMMITCARD_SLACK_API_URL": f"{slack.url}/api",
        "COMMITCARD_PORT": str(port),
        "COMMITCARD_REFRESH_MINUTES": "1440",
        **settings,
    }
    with TemporaryFile("w+") as log:
        process = await asyncio.create_subprocess_exec(
            *(command or (COMMITCARD, "serve")), env=given, cwd=data_dir, stdout=log, stderr=log
        )
        try:
            await asyncio.wait_for(_listening(port), 30)
            yield f"http://127.0.0.1:{port}{EVENTS_PATH}"
        except Exception as failure:
            log.seek(0)
            failure.add_note(f"The server's log:\n{log.read()}")
            raise
        finally:
            with suppress(ProcessLookupError):
                process.terminate()
            await process.wait()


async def _listening(port: int) -> None:
    while True:
        with suppress(ConnectionError):
            _, writer = await asyncio.open_connection("127.0.0.1", port)
            return writer.close()
        await asyncio.sleep(0.1)
