"""Corrections of whose an alias is and of what a commit was."""

from collections.abc import Collection
from typing import Any, NamedTuple

from bot.access import MEMBERS, Viewer
from bot.analysis.text import fold
from bot.analysis.who import find_one
from bot.errors import CommitcardError
from bot.records import Commit, Kind, Person
from bot.services.people import proven_by
from bot.services.privacy.records import Grant, Records
from bot.services.privacy.standing import not_theirs
from bot.store import decisions as store
from bot.store.commits import find_commits
from bot.store.corrections import save_correction


class OpenClaim(NamedTuple):
    user_id: str
    claimant: Person
    claimed: Person


class Correcting:
    def __init__(self, records: Records) -> None:
        self._records = records

    async def merge(self, viewer: Viewer, who: str, other: str) -> Person:
        viewer.require_admin("merge people")
        one, two = [(await self._records.grant(viewer, name, "merge")).person for name in (who, other)]
        if one.id == two.id:
            raise CommitcardError(f"Both of those are {one.name} already, so there is nothing to merge.")
        async with self._records.changing(
            viewer, f"merged person {max(one.id, two.id)} into", min(one.id, two.id)
        ) as connection:
            await store.merge_aliases(connection, one.alias_ids | two.alias_ids)
        return min(one, two, key=lambda person: person.id)

    async def claim(self, viewer: Viewer, who: str) -> bool:
        """Says that another record is the viewer's too. Returns whether that is settled, or waits for an admin."""
        own = (await self._records.grant(viewer, "", "add to")).person
        async with self._records.database.reading() as connection:
            other = find_one(who, await self._records.people.directory(connection, viewer.audience))
        if other.id == own.id:
            return True
        if viewer.admin:
            await self.merge(viewer, f"person:{own.id}", f"person:{other.id}")
            return True
        async with self._records.changing(viewer, "claimed the record of", other.id) as connection:
            if await store.undo_detaching(connection, other.alias_ids, viewer.id):
                return True
            await store.add_claim(connection, store.Claim(viewer.id, other.id, own.id))
        return False

    async def open_claims(self, viewer: Viewer) -> list[OpenClaim]:
        viewer.require_admin("see claims")
        async with self._records.database.reading() as connection:
            everyone = await self._records.people.directory(connection, MEMBERS)
            claims = await store.load_claims(connection)
        found = (
            (claim.user_id, everyone.by_id(claim.own_alias_id), everyone.by_id(claim.alias_id)) for claim in claims
        )
        return [OpenClaim(user, own, other) for user, own, other in found if own and other and own.id != other.id]

    async def refuse_claim(self, viewer: Viewer, person_id: int) -> None:
        viewer.require_admin("refuse a claim")
        async with self._records.changing(viewer, "refused a claim to the record of", person_id) as connection:
            await store.drop_claims(connection, person_id)

    async def split(self, viewer: Viewer, who: str, alias: str) -> Grant:
        """Makes a person of their own from an alias: `alias:ID`, an address, or a name as it was signed."""
        grant = await self._records.grant(viewer, who, "correct")
        person = grant.person
        leaving = {
            each.id for each in person.aliases if fold(alias) in (f"alias:{each.id}", fold(each.email), fold(each.name))
        }
        if not leaving or leaving == person.alias_ids:
            problem = "is all that there is of" if leaving else "is no name or address of"
            raise CommitcardError(f"That {problem} {person.name}; give one of several that were joined.")
        # Disowning a doubtful alias is for anyone. Disowning the proof of who one is would take the record along.
        if not viewer.admin and any(
            fold(each.email) == fold(viewer.email or " ") for each in person.aliases if each.id in leaving
        ):
            raise CommitcardError("That is the address by which I know you; disown the other aliases instead.")
        async with self._records.changing(viewer, "split an alias from", min(person.alias_ids - leaving)) as connection:
            if leaving.isdisjoint(grant.aliases):
                # They are a namesake's, whose own record must stay whole.
                leaving |= await proven_by(connection, leaving, person.aliases)
            await store.detach_aliases(connection, leaving, viewer.id)
        return grant

    async def commit(self, viewer: Viewer, sha: str) -> Commit:
        """A commit that the viewer may correct, by the start of its hash."""
        own: Collection[int] = () if viewer.admin else (await self._records.grant(viewer, "", "correct")).aliases
        async with self._records.database.reading() as connection:
            looked_up = [
                each
                for each in (await self._records.people.directory(connection, viewer.audience)).people
                if each.was_looked_up
            ]
            for audience in (viewer.audience, *map(viewer.audience.about, looked_up)):
                if found := await find_commits(connection, audience, sha):
                    break
        if len(found) != 1:
            raise CommitcardError(f"“{sha}” is not the hash of one commit that I know; give at least seven characters.")
        if not viewer.admin and found[0].author not in own:
            raise not_theirs("correct")
        return found[0]

    async def set_kind(self, viewer: Viewer, sha: str, kind: Kind) -> Commit:
        return await self._correct(viewer, sha, f"set the kind of a commit to {kind} for", kind=kind)

    async def set_ai_mark(self, viewer: Viewer, sha: str, *, marked: bool) -> Commit:
        return await self._correct(viewer, sha, f"{'added' if marked else 'removed'} an AI mark for", ai_marked=marked)

    async def _correct(self, viewer: Viewer, sha: str, action: str, **values: Any) -> Commit:
        commit = await self.commit(viewer, sha)
        async with self._records.changing(viewer, action, commit.author) as connection:
            await save_correction(connection, commit.sha, **values)
        return await self.commit(viewer, commit.sha)
