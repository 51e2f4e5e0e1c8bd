"""Hide, erase and correct people's records, with permission checks and an audit log."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import EVERYTHING, Viewer
from bot.analysis.directory import Who, find_one
from bot.analysis.erasure import hashes_of
from bot.analysis.text import fold
from bot.clock import Clock
from bot.errors import CommitcardError
from bot.records import Alias, Commit, Kind, Person
from bot.services.feedback import forget_questions_about
from bot.services.grouping import regroup, strongly_linked_aliases
from bot.services.links import identify_user, not_own_record
from bot.services.lookups.runner import LookupRunner
from bot.services.people import People
from bot.services.profiles import Profiles
from bot.services.sync.changes import refresh_changes
from bot.store.commits import find_commits
from bot.store.database import Database
from bot.store.people import load_evidence
from bot.store.privacy import (
    AliasClaim,
    AuditEntry,
    add_audit_entry,
    add_claim,
    detach_aliases,
    drop_claims,
    erase_aliases,
    hide_aliases,
    latest_audit_entries,
    load_claims,
    merge_aliases,
    save_correction,
    undo_detaching,
    unhide_aliases,
)


@dataclass(frozen=True, slots=True)
class EditPermission:
    """Permission to change some of a person's aliases."""

    viewer: Viewer
    person: Person
    aliases: frozenset[int]

    @property
    def unverified_aliases(self) -> int:
        return len(self.person.aliases) - len(self.aliases)


class LogLine(NamedTuple):
    at: datetime
    actor: str
    action: str
    name: str
    """Of the person concerned, if there is one."""


class OpenClaim(NamedTuple):
    user_id: str
    claimant: Person
    claimed: Person


class Privacy:
    def __init__(
        self, database: Database, people: People, profiles: Profiles, lookup_runner: LookupRunner, clock: Clock
    ) -> None:
        self._profiles = profiles
        self._lookup_runner = lookup_runner
        self._database = database
        self._people = people
        self._clock = clock

    async def permission(self, viewer: Viewer, who: Who, action: str) -> EditPermission:
        """Check that the viewer may change a record: with no `who`, their own.

        Only an admin learns whether another exists.
        """
        async with self._database.reading() as connection:
            identity = await identify_user(connection, self._people, viewer)
            everyone = (await self._people.directory(connection, EVERYTHING)).with_hidden
        if who and viewer.admin:
            person = find_one(who, everyone)
        elif identity.record and (not who or identity.record in everyone.exactly(who)):
            person = identity.record
        else:
            raise not_own_record(action)
        return EditPermission(viewer, person, identity.editable_aliases(person, action))

    @asynccontextmanager
    async def _logged_change(self, viewer: Viewer, action: str, alias_id: int) -> AsyncIterator[AsyncConnection]:
        async with self._database.invalidating() as connection:
            yield connection
            await regroup(connection)
            await add_audit_entry(connection, AuditEntry(self._clock(), viewer.id, action, alias_id))
        await refresh_changes(self._database)

    async def log(self, viewer: Viewer, most: int | None = None) -> list[LogLine]:
        """Return the audit log, newest first."""
        viewer.require_admin("read the log")
        async with self._database.reading() as connection:
            entries = await latest_audit_entries(connection, most)
            everyone = (await self._people.directory(connection, EVERYTHING)).with_hidden

        def name(alias_id: int) -> str:
            person = everyone.by_id(alias_id)
            return person.name if person else f"a person no longer stored ({alias_id})"

        return [LogLine(at, actor, action, name(alias) if alias else "") for at, actor, action, alias in entries]

    async def hide(self, viewer: Viewer, who: Who = "") -> EditPermission:
        permission = await self.permission(viewer, who, "hide")
        async with self._logged_change(viewer, "hid", min(permission.aliases)) as connection:
            await hide_aliases(connection, permission.aliases, by_admin=viewer.admin)
        return permission

    async def unhide(self, viewer: Viewer, who: Who = "") -> EditPermission:
        permission = await self.permission(viewer, who, "unhide")
        async with self._logged_change(viewer, "unhid", min(permission.aliases)) as connection:
            await unhide_aliases(connection, permission.aliases)
        return permission

    async def erase(self, viewer: Viewer, who: Who = "") -> EditPermission:
        permission = await self.permission(viewer, who, "erase")
        async with self._logged_change(viewer, "erased", min(permission.aliases)) as connection:
            evidence, _ = await load_evidence(connection)
            everyone = [alias for alias, _ in evidence]
            # Some of their aliases may be in use only in what a lookup of someone else found.
            ids = permission.aliases | await strongly_linked_aliases(connection, permission.aliases, everyone)
            theirs = [alias for alias in everyone if alias.id in ids]
            in_use = {alias.email.lower() for alias in everyone if alias.id not in ids}
            await forget_questions_about(connection, permission.person)
            await erase_aliases(connection, theirs, hashes_of(theirs, in_use))
        await self._lookup_runner.prune()
        await self._profiles.forget_cached()
        await self._database.compact()
        return permission

    async def merge(self, viewer: Viewer, who: Who, other: Who) -> Person:
        viewer.require_admin("merge people")
        one, two = [(await self.permission(viewer, name, "merge")).person for name in (who, other)]
        if one.id == two.id:
            raise CommitcardError(f"Both of those are {one.name} already, so there is nothing to merge.")
        async with self._logged_change(
            viewer, f"merged person {max(one.id, two.id)} into", min(one.id, two.id)
        ) as connection:
            await merge_aliases(connection, one.alias_ids | two.alias_ids)
        return min(one, two, key=lambda person: person.id)

    async def claim(self, viewer: Viewer, who: Who) -> bool:
        """Say that another record is the viewer's too. Returns whether that is settled, or waits for an admin."""
        own = (await self.permission(viewer, "", "add to")).person
        async with self._database.reading() as connection:
            other = find_one(who, await self._people.directory(connection, viewer.audience))
        if other.id == own.id:
            return True
        if viewer.admin:
            await self.merge(viewer, own.id, other.id)
            return True
        async with self._logged_change(viewer, "claimed the record of", other.id) as connection:
            if await undo_detaching(connection, other.alias_ids, viewer.id):
                return True
            await add_claim(connection, AliasClaim(viewer.id, other.id, own.id))
        return False

    async def open_claims(self, viewer: Viewer) -> list[OpenClaim]:
        viewer.require_admin("see claims")
        async with self._database.reading() as connection:
            everyone = await self._people.directory(connection, EVERYTHING)
            claims = await load_claims(connection)
        found = (
            (claim.user_id, everyone.by_id(claim.own_alias_id), everyone.by_id(claim.alias_id)) for claim in claims
        )
        return [OpenClaim(user, own, other) for user, own, other in found if own and other and own.id != other.id]

    async def refuse_claim(self, viewer: Viewer, person_id: int) -> None:
        viewer.require_admin("refuse a claim")
        async with self._logged_change(viewer, "refused a claim to the record of", person_id) as connection:
            await drop_claims(connection, person_id)

    async def split(self, viewer: Viewer, who: Who, alias: str | int) -> EditPermission:
        """Make a person of their own from an alias: `alias:ID`, an address, or a name as it was signed."""
        permission = await self.permission(viewer, who, "correct")
        person = permission.person
        leaving = {each.id for each in person.aliases if _is_alias(each, alias)}
        if not leaving or leaving == person.alias_ids:
            problem = "is all that there is of" if leaving else "is no name or address of"
            raise CommitcardError(f"That {problem} {person.name}; give one of several that were joined.")
        # Disowning a doubtful alias is for anyone. Disowning the proof of who one is would take the record along.
        if not viewer.admin and any(
            fold(each.email) == fold(viewer.email or " ") for each in person.aliases if each.id in leaving
        ):
            raise CommitcardError("That is the address by which I know you; disown the other aliases instead.")
        async with self._logged_change(viewer, "split an alias from", min(person.alias_ids - leaving)) as connection:
            if leaving.isdisjoint(permission.aliases):
                # They are a namesake's, whose own record must stay whole.
                leaving |= await strongly_linked_aliases(connection, leaving, person.aliases)
            await detach_aliases(connection, leaving, viewer.id)
        return permission

    async def commit(self, viewer: Viewer, sha: str) -> Commit:
        """Return a commit that the viewer may correct, by the start of its hash."""
        own: Collection[int] = () if viewer.admin else (await self.permission(viewer, "", "correct")).aliases
        async with self._database.reading() as connection:
            looked_up = [
                each
                for each in (await self._people.directory(connection, viewer.audience)).people
                if each.was_looked_up
            ]
            for audience in (viewer.audience, *map(viewer.audience.about, looked_up)):
                if found := await find_commits(connection, audience, sha):
                    break
        if len(found) != 1:
            raise CommitcardError(f"“{sha}” is not the hash of one commit that I know; give at least seven characters.")
        if not viewer.admin and found[0].author not in own:
            raise not_own_record("correct")
        return found[0]

    async def set_kind(self, viewer: Viewer, sha: str, kind: Kind) -> Commit:
        return await self._correct(viewer, sha, f"set the kind of a commit to {kind} for", kind=kind)

    async def set_ai_mark(self, viewer: Viewer, sha: str, *, marked: bool) -> Commit:
        return await self._correct(viewer, sha, f"{'added' if marked else 'removed'} an AI mark for", ai_marked=marked)

    async def _correct(self, viewer: Viewer, sha: str, action: str, **values: Any) -> Commit:
        commit = await self.commit(viewer, sha)
        async with self._logged_change(viewer, action, commit.author) as connection:
            await save_correction(connection, commit.sha, **values)
        return await self.commit(viewer, commit.sha)


def _is_alias(alias: Alias, given: str | int) -> bool:
    if isinstance(given, int):
        return alias.id == given
    return fold(given) in (f"alias:{alias.id}", fold(alias.email), fold(alias.name))
