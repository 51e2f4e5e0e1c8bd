"""Request lookups, within each user's limit, and say how they stand."""

import math
import re
from datetime import timedelta

from bot.access import OPERATOR, Audience, Viewer
from bot.clock import Clock
from bot.errors import CommitcardError
from bot.records import Lookup, Person
from bot.services.people import People
from bot.store.database import Database
from bot.store.lookups import due_lookups, find_lookup, lookups_started_by, record_lookup_start, request_lookup
from bot.writing.prose import pluralize
from config.settings import Settings

_LOGIN = re.compile(r"[A-Za-z\d][\w-]{0,38}", re.ASCII)
FRESH_FOR = timedelta(hours=1)
_BETWEEN_RETRIES = timedelta(minutes=1)


class NothingPublic(CommitcardError):
    def __init__(self, login: str) -> None:
        super().__init__(f"I have no public work to show for {login}; check the spelling, or track their repository.")


class Lookups:
    def __init__(self, settings: Settings, database: Database, people: People, clock: Clock) -> None:
        self._settings = settings
        self._database = database
        self._people = people
        self._clock = clock

    def can_look_up(self, login: str) -> bool:
        return self._settings.reads_github and bool(_LOGIN.fullmatch(login))

    async def start(self, viewer: Viewer, login: str) -> Lookup:
        """Request a lookup for a viewer.

        A new login spends the budget that everyone shares, so one person can start only so many.
        """
        if viewer is not OPERATOR and self.can_look_up(login) and await self.state(login) is None:
            await self._count_against_limit(viewer)
        return await self.request(login)

    async def request(self, login: str, *, full: bool = True) -> Lookup:
        """Make a lookup due, unless it is under way or was done lately."""
        if not self.can_look_up(login):
            raise CommitcardError(f"I cannot look “{login}” up: it takes a GitHub login, and GitHub within reach.")
        known = await self.state(login)
        if known and (known.full or not full) and (known.pending or self._is_recent(known)):
            return known
        async with self._database.writing() as connection:
            await request_lookup(connection, login, full=full)
            wanted = await find_lookup(connection, login)
        assert wanted
        return wanted

    async def renew(self, person: Person, asked_for_as: str) -> Lookup | None:
        """Refresh a looked-up card, and check that a login is still theirs. Returns the lookup if one is due."""
        account = person.account
        if not (account and account.login and self.can_look_up(account.login)):
            return None
        asked_by_login = account.login.lower() in re.findall(r"[\w-]+", asked_for_as.lower())
        if not person.was_looked_up and not (asked_by_login and self._clock() - account.checked_at > FRESH_FOR):
            return None
        lookup = await self.request(account.login, full=person.was_looked_up)
        return lookup if lookup.pending else None

    async def state(self, login: str) -> Lookup | None:
        async with self._database.reading() as connection:
            return await find_lookup(connection, login)

    async def person_found(self, lookup: Lookup, audience: Audience) -> Person | None:
        async with self._database.reading() as connection:
            directory = await self._people.directory(connection, audience)
        if lookup.account_id:
            return directory.by_account(lookup.account_id)
        # GitHub has not answered yet, so the login is whose it was.
        return next((person for person in directory.exactly(f"github:{lookup.login}") if person.account), None)

    async def due(self) -> list[int]:
        async with self._database.reading() as connection:
            return await due_lookups(connection, self._clock())

    async def _count_against_limit(self, viewer: Viewer) -> None:
        an_hour_ago, most = self._clock() - timedelta(hours=1), self._settings.look_ups_per_hour
        async with self._database.writing() as connection:
            if len(recent := await lookups_started_by(connection, viewer.id, since=an_hour_ago)) >= most:
                wait = pluralize(math.ceil((recent[-most] - an_hour_ago) / timedelta(minutes=1)), "minute")
                raise CommitcardError(
                    f"You have reached the limit of {most} new look-ups an hour; try again in {wait}."
                )
            await record_lookup_start(connection, viewer.id, self._clock())

    def _is_recent(self, lookup: Lookup) -> bool:
        gained_a_token = lookup.finished_at and self._settings.has_github_credentials and not lookup.had_token
        keeps_for = _BETWEEN_RETRIES if lookup.error or lookup.incomplete else FRESH_FOR
        return bool(lookup.attempted_at and self._clock() - lookup.attempted_at < keeps_for and not gained_a_token)
