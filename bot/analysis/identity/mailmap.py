"""A repository's own word on who is who, read as in https://git-scm.com/docs/gitmailmap."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from bot.records import Alias, Signature

_ENTRY = re.compile(r"([^<]*)<([^>]+)>(?:([^<]*)<([^>]*)>)?")


@dataclass(frozen=True, slots=True)
class Mailmap:
    """Corrections by lower-cased name and address. An entry with no name is for everyone at that address."""

    entries: Mapping[tuple[str, str], Signature]

    @classmethod
    def parse(cls, text: str) -> Self:
        entries: dict[tuple[str, str], Signature] = {}
        for line in text.removeprefix("\ufeff").split("\n"):
            if line.startswith("#") or not (match := _ENTRY.match(line)):
                continue
            name, email, old_name, old_email = (part.strip() for part in match.groups(""))
            if match[4] is None:
                email, old_email = "", email
            key = old_name.lower(), old_email.lower()
            if not old_name and (earlier := entries.get(key)):
                name, email = name or earlier.name, email or earlier.email
            entries[key] = Signature(name, email)
        return cls(entries)

    def correction(self, name: str, email: str) -> Signature | None:
        """Return the proper name and address. Either is empty where the commit's own stands."""
        email = email.lower()
        return self.entries.get((name.lower(), email)) or self.entries.get(("", email))


def corrections(alias: Alias, mailmaps: Mapping[int, Mailmap]) -> dict[int, Signature]:
    """Return what the repositories in which an alias was seen say of it, oldest repository first."""
    found = {}
    for repository in sorted(alias.repositories):
        if (mailmap := mailmaps.get(repository)) and (proper := mailmap.correction(alias.name, alias.email)):
            found[repository] = proper
    return found
