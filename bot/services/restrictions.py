"""Limit repositories to the members of a user group or a channel."""

import re
from difflib import get_close_matches
from typing import NamedTuple

from bot.access import EVERYTHING, Viewer
from bot.analysis.scopes import matches
from bot.clock import Clock
from bot.errors import CommitcardError, StoreUnavailable
from bot.store import restrictions as store
from bot.store.database import Database
from bot.store.privacy import AuditEntry, add_audit_entry
from bot.store.repositories import list_repositories
from bot.store.restrictions import Restriction

__all__ = ["Restriction", "Restrictions"]

_SOURCE = re.compile(r"[\w.*-]+(?:/[\w.*-]+)*")


class Restricted(NamedTuple):
    pattern: str
    matched: int
    """The number of tracked repositories."""
    nearest: str | None


class Restrictions:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock

    async def groups(self) -> set[str]:
        """Return the groups to which anything is restricted. If that cannot be read, nobody is in one."""
        try:
            return {rule.group_id for rule in await self._database.cached_read(store.load_restrictions)}
        except StoreUnavailable:
            return set()

    async def all(self, viewer: Viewer) -> dict[Restriction, bool]:
        """List the rules, and whether each matches a tracked repository."""
        viewer.require_admin("see restrictions")
        names, rules = await self._names(), await self._database.cached_read(store.load_restrictions)
        return {rule: any(matches(name, rule.pattern) for name in names) for rule in rules}

    async def restrict(self, viewer: Viewer, source: str, group_id: str) -> Restricted:
        """Add a rule, which may come before any repository that it matches."""
        viewer.require_admin("restrict repositories")
        pattern, names = await self._pattern(source)
        async with self._database.invalidating() as connection:
            await store.save_restriction(connection, pattern, group_id)
            action = f"restricted {pattern} to <#{group_id}>"
            await add_audit_entry(connection, AuditEntry(self._clock(), viewer.id, action))
        near = get_close_matches(pattern, names, n=1, cutoff=0.85)
        return Restricted(pattern, sum(matches(name, pattern) for name in names), next(iter(near), None))

    async def unrestrict(self, viewer: Viewer, source: str) -> tuple[Restriction, Restriction | None]:
        """Remove a rule, and return it with any other that the source is still under."""
        viewer.require_admin("lift restrictions")
        pattern, _ = await self._pattern(source)
        async with self._database.invalidating() as connection:
            rules = {rule.id: rule for rule in await store.load_restrictions(connection)}
            held = rules.get(await store.restriction_of(connection, pattern) or 0)
            rule = next((each for each in rules.values() if each.pattern == pattern), held)
            if rule is None:
                raise CommitcardError(f"{pattern} is not restricted; `restrict` alone lists what is.")
            if "*" in rule.pattern and rule.pattern != pattern:
                raise CommitcardError(f"{pattern} is restricted as part of {rule.pattern}; unrestrict that instead.")
            await store.remove_restriction(connection, rule.id)
            await add_audit_entry(connection, AuditEntry(self._clock(), viewer.id, f"unrestricted {rule.pattern}"))
            return rule, rules.get(await store.restriction_of(connection, pattern) or 0)

    async def _names(self) -> list[str]:
        return [each.name.lower() for each in await self._database.cached_read(list_repositories, EVERYTHING)]

    async def _pattern(self, source: str) -> tuple[str, list[str]]:
        """Read a repository's name, an organisation or a pattern. Returns it with the names of all repositories."""
        names = await self._names()
        typed = source.lower().removesuffix(".git").strip("/")
        if not _SOURCE.fullmatch(typed):
            raise CommitcardError("Give a repository as owner/name, or a pattern such as acme/payroll-*.")
        if "/" in typed or typed in names:
            return typed, names
        if not any(name.startswith(f"{typed}/") for name in names):
            raise CommitcardError(f"I track no organisation called “{source}”; give owner/name, or {typed}/*.")
        return f"{typed}/*", names
