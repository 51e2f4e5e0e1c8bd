"""Link Slack users to contributors, and work out which aliases a user has proved to be theirs."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import EVERYTHING, NotAllowed, Viewer
from bot.analysis.directory import Directory, explicit_login
from bot.analysis.identity import logins_of
from bot.analysis.identity.emails import is_placeholder
from bot.analysis.text import fold
from bot.clock import Clock
from bot.errors import CommitcardError
from bot.records import Alias, Person
from bot.services.grouping import strongly_linked_aliases
from bot.services.people import People
from bot.store.database import Database
from bot.store.privacy import (
    AuditEntry,
    UserLink,
    add_audit_entry,
    load_link,
    load_links,
    load_verified_users,
    save_link,
)
from bot.store.teams import request_team_syncs


class ChatUser(NamedTuple):
    viewer: Viewer
    names: tuple[str, ...]
    """Their full name, and the one that is shown."""
    is_a_person: bool
    """False for a bot, and for someone who has left."""


class Unlinked(NamedTuple):
    user_id: str
    suggestion: Person | None
    is_claimed: bool
    """Whether the suggestion is their own word."""


class Roster(Protocol):
    """Says who is in the workspace. Any call can raise `CommitcardError`."""

    async def everyone(self) -> list[ChatUser]: ...

    async def members_of(self, group_id: str) -> list[ChatUser]: ...

    async def check(self, group_id: str) -> str:
        """Make sure that the members of a user group or a channel can be read. Returns a user group's handle."""


@dataclass(frozen=True, slots=True)
class UserIdentity:
    viewer: Viewer
    me: Person | None = None
    """Whom `me` means. Anyone can claim anyone, so this gives no power."""
    record: Person | None = None
    """The person whom their address or an admin has shown them to be."""
    own: frozenset[int] = frozenset()
    """Those of the record's aliases that more than a name ties to them."""
    hidden: bool = False
    explicit_link: bool = False
    """Whether they or an admin made the link, rather than their address."""

    def owns(self, person_id: int) -> bool:
        return self.record is not None and self.record.id == person_id

    def may_change(self, person_id: int) -> bool:
        return self.viewer.admin or self.owns(person_id)

    def editable_aliases(self, person: Person, action: str) -> frozenset[int]:
        """Return the aliases of a person over which the viewer has power."""
        if self.viewer.admin:
            return person.alias_ids
        if self.owns(person.id):
            return self.own
        raise not_own_record(action)


def not_own_record(action: str) -> NotAllowed:
    return NotAllowed(
        f"You can {action} only your own record, once your Slack address matches it or an admin has linked you."
    )


async def identify_user(connection: AsyncConnection, people: People, viewer: Viewer) -> UserIdentity:
    directory = await people.directory(connection, EVERYTHING)
    everyone = directory.with_hidden
    link = await load_link(connection, viewer.id)
    linked = everyone.by_id(link.alias_id) if link else None
    address = (viewer.email or "").lower()
    matching = _with_address(everyone, viewer)
    if link and link.by_admin and linked:
        record, anchors = linked, {link.alias_id}
    elif len(matching) == 1:
        record, anchors = matching[0], set()
    else:
        return UserIdentity(viewer, linked if linked and directory.by_id(linked.id) else None, explicit_link=bool(link))
    anchors |= {alias.id for alias in record.aliases if matching == [record] and alias.email.lower() == address}
    own = await strongly_linked_aliases(connection, anchors, record.aliases)
    return UserIdentity(viewer, linked or record, record, own, directory.owner_of(record.id).hidden, bool(link))


async def verified_people(connection: AsyncConnection, people: People, users: Iterable[Viewer]) -> dict[str, Person]:
    """Return, by user id, the person whom an admin or their address has shown each user to be."""
    everyone, links = (await people.directory(connection, EVERYTHING)).with_hidden, await load_links(connection)
    found = {}
    for user in users:
        link, matching = links.get(user.id), _with_address(everyone, user)
        linked = everyone.by_id(link.alias_id) if link and link.by_admin else None
        if person := linked or (matching[0] if len(matching) == 1 else None):
            found[user.id] = person
    return found


def _with_address(everyone: Directory, user: Viewer) -> list[Person]:
    address = (user.email or "").lower()
    return [] if is_placeholder(address) else everyone.by_address(address)


def _namesake(user: ChatUser, directory: Directory) -> Person | None:
    """Return the one contributor who has a user's full name, else their shown name, else their mailbox's."""
    for name in filter(None, (*user.names, (user.viewer.email or "").partition("@")[0])):
        if len(matches := directory.exactly(name) or directory.exactly(name.replace(".", " "))) == 1:
            return matches[0]
    return None


class Links:
    def __init__(self, database: Database, people: People, clock: Clock) -> None:
        self._database = database
        self._people = people
        self._clock = clock

    async def identity(self, viewer: Viewer) -> UserIdentity:
        async with self._database.reading() as connection:
            return await identify_user(connection, self._people, viewer)

    async def verified_users(self, person: Person) -> list[str]:
        async with self._database.reading() as connection:
            return await load_verified_users(connection, person.alias_ids)

    async def unlinked(self, viewer: Viewer, users: Iterable[ChatUser]) -> list[Unlinked]:
        """List the full members with no verified link: those who claim one first, then those with a likely match."""
        viewer.require_admin("link people")
        members = [user for user in users if user.is_a_person and user.viewer.member]
        async with self._database.reading() as connection:
            directory, links = await self._people.directory(connection, viewer.audience), await load_links(connection)
            verified = await verified_people(connection, self._people, (user.viewer for user in members))
        taken = {person.id for person in verified.values()}

        def describe(user: ChatUser) -> Unlinked:
            claimed = directory.by_id(link.alias_id) if (link := links.get(user.viewer.id)) else None
            person = claimed or _namesake(user, directory)
            return Unlinked(user.viewer.id, person if person and person.id not in taken else None, bool(claimed))

        found = await asyncio.to_thread(lambda: [describe(user) for user in members if user.viewer.id not in verified])
        return sorted(found, key=lambda each: (each.suggestion is None, not each.is_claimed))

    async def link(self, viewer: Viewer, person: Person, named_as: str, user_id: str | None = None) -> None:
        """Link a user to a person. A link that an admin makes, for themself or for `user_id`, is verified."""
        user_id = user_id or viewer.id
        if user_id != viewer.id:
            viewer.require_admin("link someone else")
        anchor = _named_alias(person, named_as).id
        async with self._database.writing() as connection:
            before = await load_link(connection, user_id)
            if before and before.by_admin and not viewer.admin:
                if before.alias_id in person.alias_ids:
                    return
                raise CommitcardError("An admin linked you to someone else; `unlink` first if that is wrong.")
            await save_link(connection, user_id, UserLink(anchor, viewer.admin))
            if viewer.admin:
                await request_team_syncs(connection)
                await add_audit_entry(
                    connection, AuditEntry(self._clock(), viewer.id, f"linked <@{user_id}> to", anchor)
                )

    async def unlink(self, viewer: Viewer, user_id: str | None = None) -> None:
        async with self._database.writing() as connection:
            if user_id and user_id != viewer.id:
                viewer.require_admin("unlink someone else")
                await add_audit_entry(connection, AuditEntry(self._clock(), viewer.id, f"unlinked <@{user_id}>"))
            await save_link(connection, user_id or viewer.id, None)
            await request_team_syncs(connection)


def _named_alias(person: Person, named_as: str) -> Alias:
    """Return the alias that was meant, since a namesake's may have been joined to it."""
    key = fold(explicit_login(named_as) or named_as)
    return max(
        person.aliases,
        key=lambda alias: (key in (fold(alias.email), *logins_of(alias)), key == fold(alias.name), alias.commits),
    )
