"""What posting a digest needs from a chat service."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple, Protocol

from bot.access import Audience
from bot.errors import CommitcardError
from bot.reports.digest import Credit, Digest


class Refused(CommitcardError):
    """Nothing was sent, and trying again is no use until someone acts."""


class ThreadGone(Refused):
    """Someone deleted the digest, or closed it to replies."""


class NotNow(CommitcardError):
    """A passing failure."""

    def __init__(self, text: str, *, wait: timedelta | None = None, may_have_arrived: bool = False) -> None:
        super().__init__(text)
        self.wait = wait
        self.may_have_arrived = may_have_arrived


class Envelope(NamedTuple):
    channel: str
    thread: str | None
    tag: str
    """Goes with the message, and is enough to find it again."""


class Poster(Protocol):
    """Any call can raise `Refused` or `NotNow`. None may send a message twice by itself."""

    async def check(self, channel: str) -> None:
        """Makes sure that messages can be posted there, and found again."""

    async def readers(self, channel: str) -> Audience: ...

    async def pause(self) -> None:
        """Waits until the channel can take another message."""

    def fitting(self, people: Sequence[Credit]) -> Sequence[Credit]:
        """As many from the start as one reply holds, and at least one."""

    async def post_digest(self, envelope: Envelope, digest: Digest) -> str:
        """Returns the message's `ts`."""

    async def post_credits(self, envelope: Envelope, people: Sequence[Credit]) -> str: ...

    async def find(self, envelope: Envelope, since: datetime) -> str | None:
        """The `ts` of the message, or None if a full reading shows that it is not there."""

    async def tell(self, user: str, channel: str, news: str) -> None:
        """A private word about a channel's digest."""
