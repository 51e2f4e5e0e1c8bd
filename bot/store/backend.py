"""What the store needs to know about a kind of database."""

from collections.abc import Hashable
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import Protocol

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.errors import StoreUnavailable


class DatabaseDown(StoreUnavailable):
    """The database does not answer.

    Its text names no host, since it can reach anyone in Slack. `cause` is for the operator.
    """

    def __init__(self, cause: str) -> None:
        super().__init__("The database is not answering; nothing was lost, so try again in a minute.")
        self.cause = cause


class Backend(Protocol):
    display_name: str
    """Where the database is, without a password."""

    def reading(self) -> AbstractAsyncContextManager[AsyncConnection]: ...

    def writing(self) -> AbstractAsyncContextManager[AsyncConnection]: ...

    async def write_version(self) -> Hashable:
        """Return something that changes with every committed write, and is much cheaper than a read.

        None if unknown.
        """

    def lock(self, name: str) -> AbstractAsyncContextManager[None]: ...

    async def back_up(self, target: Path) -> None: ...

    async def compact(self) -> None: ...

    async def close(self) -> None: ...
