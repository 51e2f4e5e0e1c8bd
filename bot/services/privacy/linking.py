"""Links between Slack users and contributors."""

from bot.access import Viewer
from bot.analysis.directory import explicit_login
from bot.analysis.identity import logins_of
from bot.analysis.text import fold
from bot.clock import Clock
from bot.errors import CommitcardError
from bot.records import Alias, Person
from bot.services.people import People
from bot.services.privacy.standing import Standing, standing_of
from bot.store import audit
from bot.store.database import Database
from bot.store.decisions import Link, load_link, save_link


class Linking:
    def __init__(self, database: Database, people: People, clock: Clock) -> None:
        self._database = database
        self._people = people
        self._clock = clock

    async def standing(self, viewer: Viewer) -> Standing:
        async with self._database.reading() as connection:
            return await standing_of(connection, self._people, viewer)

    async def link(self, viewer: Viewer, person: Person, named_as: str, user_id: str | None = None) -> None:
        """A link that an admin makes, for themself or for `user_id`, is verified."""
        user_id = user_id or viewer.id
        if user_id != viewer.id:
            viewer.require_admin("link someone else")
        anchor = _anchor(person, named_as).id
        async with self._database.writing() as connection:
            before = await load_link(connection, user_id)
            if before and before.by_admin and not viewer.admin:
                if before.alias_id in person.alias_ids:
                    return
                raise CommitcardError("An admin linked you to someone else; `unlink` first if that is wrong.")
            await save_link(connection, user_id, Link(anchor, viewer.admin))
            if viewer.admin:
                await audit.record(connection, audit.Entry(self._clock(), viewer.id, f"linked <@{user_id}> to", anchor))

    async def unlink(self, viewer: Viewer, user_id: str | None = None) -> None:
        async with self._database.writing() as connection:
            if user_id and user_id != viewer.id:
                viewer.require_admin("unlink someone else")
                await audit.record(connection, audit.Entry(self._clock(), viewer.id, f"unlinked <@{user_id}>"))
            await save_link(connection, user_id or viewer.id, None)


def _anchor(person: Person, named_as: str) -> Alias:
    """The alias that was meant, since a namesake's may have been joined to it."""
    key = fold(explicit_login(named_as) or named_as)
    return max(
        person.aliases,
        key=lambda alias: (key in (fold(alias.email), *logins_of(alias)), key == fold(alias.name), alias.commits),
    )
