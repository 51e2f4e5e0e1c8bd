"""Hiding and erasing."""

from bot.access import Viewer
from bot.analysis.erasure import hashes_of
from bot.services.github.fetching import Fetcher
from bot.services.people import proven_by
from bot.services.privacy.records import Grant, Records
from bot.services.profiles import Profiles
from bot.store.decisions import hide_aliases, unhide_aliases
from bot.store.erasing import erase_aliases
from bot.store.people import load_evidence


class Withdrawing:
    def __init__(self, records: Records, profiles: Profiles, fetcher: Fetcher) -> None:
        self._fetcher = fetcher
        self._records = records
        self._profiles = profiles

    async def hide(self, viewer: Viewer, who: str = "") -> Grant:
        grant = await self._records.grant(viewer, who, "hide")
        async with self._records.changing(viewer, "hid", min(grant.aliases)) as connection:
            await hide_aliases(connection, grant.aliases, by_admin=viewer.admin)
        return grant

    async def unhide(self, viewer: Viewer, who: str = "") -> Grant:
        grant = await self._records.grant(viewer, who, "unhide")
        async with self._records.changing(viewer, "unhid", min(grant.aliases)) as connection:
            await unhide_aliases(connection, grant.aliases)
        return grant

    async def erase(self, viewer: Viewer, who: str = "") -> Grant:
        grant = await self._records.grant(viewer, who, "erase")
        async with self._records.changing(viewer, "erased", min(grant.aliases)) as connection:
            evidence, _ = await load_evidence(connection)
            everyone = [alias for alias, _ in evidence]
            # Some of their aliases may be in use only in what a look-up of someone else found.
            ids = grant.aliases | await proven_by(connection, grant.aliases, everyone)
            theirs = [alias for alias in everyone if alias.id in ids]
            in_use = {alias.email.lower() for alias in everyone if alias.id not in ids}
            await erase_aliases(connection, theirs, hashes_of(theirs, in_use))
        await self._fetcher.tidy()
        await self._profiles.forget_cached()
        await self._records.database.compact()
        return grant
