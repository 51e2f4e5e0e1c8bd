"""Who may see and do what. Every read of the store takes an `Audience` made here."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Self

from bot.errors import CommitcardError
from bot.records import Person


class NotAllowed(CommitcardError):
    pass


@dataclass(frozen=True, slots=True)
class Audience:
    sees_private: bool
    looked_up: int | None = None
    """The person whose looked-up repositories are in view too."""

    def about(self, person: Person) -> Self:
        """Widen the audience to what a lookup of this person found. That joins their card and nobody else's."""
        return replace(self, looked_up=person.id) if person.was_looked_up else self


MEMBERS = Audience(sees_private=True)
PUBLIC = Audience(sees_private=False)


@dataclass(frozen=True, slots=True)
class Viewer:
    """Whoever is asking. Guests, outsiders and anyone whom Slack cannot identify are not members."""

    id: str
    member: bool = False
    admin: bool = False
    email: str | None = field(default=None, repr=False)
    """An address that they have proved to be theirs."""
    identified: bool = True
    """False when we could not find out who this is."""

    @property
    def audience(self) -> Audience:
        return MEMBERS if self.member else PUBLIC

    def require_admin(self, action: str) -> None:
        if not (self.member and self.admin):
            raise NotAllowed(f"Only admins can {action}; ask a workspace admin to do it.")


# Someone at the terminal can open the database anyway.
OPERATOR = Viewer("terminal", member=True, admin=True)


def audience_of(readers: Iterable[Viewer]) -> Audience:
    """Return the audience of the least trusted reader."""
    return MEMBERS if all(reader.member for reader in readers) else PUBLIC
