"""Asks for look-ups, and says how they stand. However many people ask, a login has one."""

import math
import re
from datetime import timedelta

from bot.access import OPERATOR, Audience, Viewer
from bot.clock import Clock
from bot.errors import CommitcardError
from bot.records import LookUp, Person
from bot.services.people import People
from bot.store import look_ups as store
from bot.store.database import Database
from bot.writing.prose import counted
from config.settings import Settings

_LOGIN = re.compile(r"[A-Za-z\d][\w-]{0,38}", re.ASCII)
_FRESH_FOR = timedelta(hours=1)
_BETWEEN_RETRIES = timedelta(minutes=1)


class NothingPublic(CommitcardError):
    def __init__(self, login: str) -> None:
        super().__init__(f"I have no public work to show for {login}; check the spelling, or track their repository.")


def can_look_up(login: str, settings: Settings) -> bool:
    return settings.reads_github and bool(_LOGIN.fullmatch(login))


class LookUps:
    def __init__(self, settings: Settings, database: Database, people: People, clock: Clock) -> None:
        self._settings = settings
        self._database = database
        self._people = people
        self._clock = clock

    def can_look_up(self, login: str) -> bool:
        return can_look_up(login, self._settings)

    async def start(self, viewer: Viewer, login: str) -> LookUp:
        """A new login spends the budget that everyone shares, so one person can start only so many."""
        if viewer is not OPERATOR and self.can_look_up(login) and await self.state(login) is None:
            await self._spend(viewer)
        return await self.request(login)

    async def request(self, login: str, *, whole: bool = True) -> LookUp:
        """Makes it due, unless it is under way or was done lately."""
        if not self.can_look_up(login):
            raise CommitcardError(f"I cannot look “{login}” up: it takes a GitHub login, and GitHub within reach.")
        known = await self.state(login)
        if known and (known.whole or not whole) and (known.wanted or self._is_recent(known)):
            return known
        async with self._database.writing() as connection:
            await store.want_look_up(connection, login, whole=whole)
            wanted = await store.find_look_up(connection, login)
        assert wanted
        return wanted

    async def renew(self, person: Person, asked_for_as: str) -> LookUp | None:
        """Refreshes a looked-up card, and checks that a login is still theirs. Returns the look-up if one is due."""
        account = person.account
        if not (account and account.login and self.can_look_up(account.login)):
            return None
        asked_by_login = account.login.lower() in re.findall(r"[\w-]+", asked_for_as.lower())
        if not person.was_looked_up and not (asked_by_login and self._clock() - account.checked_at > _FRESH_FOR):
            return None
        look_up = await self.request(account.login, whole=person.was_looked_up)
        return look_up if look_up.wanted else None

    async def state(self, login: str) -> LookUp | None:
        async with self._database.reading() as connection:
            return await store.find_look_up(connection, login)

    async def person_found(self, look_up: LookUp, audience: Audience) -> Person | None:
        async with self._database.reading() as connection:
            directory = await self._people.directory(connection, audience)
        if look_up.account_id:
            return directory.by_account(look_up.account_id)
        # GitHub has not answered yet, so the login is whose it was.
        return next((person for person in directory.exactly(f"github:{look_up.login}") if person.account), None)

    async def due(self) -> list[int]:
        async with self._database.reading() as connection:
            return await store.due_look_ups(connection, self._clock())

    async def _spend(self, viewer: Viewer) -> None:
        an_hour_ago, most = self._clock() - timedelta(hours=1), self._settings.look_ups_per_hour
        async with self._database.writing() as connection:
            if len(recent := await store.starts_by(connection, viewer.id, since=an_hour_ago)) >= most:
                wait = counted(math.ceil((recent[-most] - an_hour_ago) / timedelta(minutes=1)), "minute")
                raise CommitcardError(
                    f"You have reached the limit of {most} new look-ups an hour; try again in {wait}."
                )
            await store.add_start(connection, viewer.id, self._clock())

    def _is_recent(self, look_up: LookUp) -> bool:
        gained_a_token = look_up.finished_at and self._settings.has_github_credentials and not look_up.had_token
        keeps_for = _BETWEEN_RETRIES if look_up.error or look_up.incomplete else _FRESH_FOR
        return bool(look_up.attempted_at and self._clock() - look_up.attempted_at < keeps_for and not gained_a_token)
