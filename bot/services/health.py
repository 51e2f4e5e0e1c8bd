"""What an operator asks of an installation: whether the things that it depends on answer, and a copy of its store."""

import asyncio
import shutil
from collections.abc import Awaitable, Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING

from sqlalchemy.exc import SQLAlchemyError

from bot.errors import CommitcardError
from bot.records import Repository
from bot.services.sync.github import GitHubClientFactory
from bot.sources.git.process import BARE, Git, isolated_environment, user_environment
from bot.sources.github.limits import RateLimit
from bot.store.copying import copy_store
from bot.store.database import Database, open_postgres
from bot.store.revisions import current_revision

if TYPE_CHECKING:
    from redis.asyncio import Redis


SAMPLE_AUTHOR = "Sample Person"
_SAMPLE_SUBJECTS = ("feat: add search (#1)", "fix: stop paging at the end (#2)", "docs: explain search (#3)")
_NEW_YEAR, _MONTH = 1_735_732_800, 31 * 24 * 60 * 60
_TIMEOUT_SECONDS = 3
_SPARE_BYTES = 16 * 2**20


class Health:
    def __init__(
        self, data_dir: Path, database: Database, redis: "Redis | None", github_factory: GitHubClientFactory
    ) -> None:
        self._data_dir = data_dir
        self._github_factory = github_factory
        self._database = database
        self._redis = redis

    @property
    def database_name(self) -> str:
        return self._database.display_name

    async def github_rate_limit(self) -> RateLimit | None:
        return await self._github_factory.client.rate_limit()

    async def unreadable_on_github(self, repositories: Sequence[Repository]) -> list[Repository]:
        """Return those of the repositories from GitHub that the credentials cannot read."""
        by_node = {each.github_node: each for each in repositories if each.github_node}
        seen = await self._github_factory.client.heads(by_node)
        return [each for node, each in by_node.items() if not seen.get(node)]

    async def back_up(self, target: Path) -> None:
        await self._database.back_up(target)

    async def copy_to(self, address: str) -> int:
        """Copy the store into an empty PostgreSQL database, and return the number of rows."""
        async with open_postgres(address) as target:
            return await copy_store(self._database, target)

    async def dependencies(self) -> dict[str, bool]:
        asked = {"database": self._read()} | ({"redis": self._redis.ping()} if self._redis else {})
        up = dict(zip(asked, await asyncio.gather(*map(_responds, asked.values())), strict=True))
        return up | {"disk": not self._database.is_full and await asyncio.to_thread(has_room, self._data_dir)}

    async def _read(self) -> None:
        async with self._database.reading() as connection:
            await current_revision(connection)


async def _responds(question: Awaitable[object]) -> bool:
    from redis import RedisError

    try:
        await asyncio.wait_for(question, _TIMEOUT_SECONDS)
    except (CommitcardError, OSError, RedisError, SQLAlchemyError):
        return False
    return True


def has_room(folder: Path) -> bool:
    """Whether a folder's disk has space to spare, and takes a write, which a quota would refuse."""
    try:
        with TemporaryFile(dir=folder, buffering=0) as probe:
            probe.write(b"probe")
        return shutil.disk_usage(folder).free >= _SPARE_BYTES
    except OSError:
        return False


async def git_version() -> str:
    return (await Git(Path(), user_environment()).text("--version")).removeprefix("git version ")


async def write_sample_repository(folder: Path) -> None:
    """Create a small made-up history, so that checking a card with Slack sends nobody's record."""
    stream = "".join(
        f"commit refs/heads/main\ncommitter {SAMPLE_AUTHOR} <sample@example.com> {_NEW_YEAR + number * _MONTH} +0000\n"
        f"data <<END\n{subject}\nEND\nM 100644 inline search.py\ndata <<END\nversion = {number}\nEND\n"
        for number, subject in enumerate(_SAMPLE_SUBJECTS)
    )
    git = Git(folder, isolated_environment() | BARE)
    await git.run("init", "--quiet", "--bare", "--template=", "--initial-branch=main")
    await git.run("fast-import", "--quiet", stdin=stream.encode())
