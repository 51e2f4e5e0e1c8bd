"""Who may see and do what. Every read of the store takes an `Audience` made here."""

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
    groups: tuple[str, ...] | None = ()
    """The groups whose restricted repositories are in view, sorted. None means all."""

    def __and__(self, other: "Audience") -> "Audience":
        """Return what both may see."""
        if not (self.sees_private and other.sees_private):
            return PUBLIC
        if self.groups is None or other.groups is None:
            return Audience(sees_private=True, groups=other.groups if self.groups is None else self.groups)
        return Audience(sees_private=True, groups=tuple(group for group in self.groups if group in other.groups))

    def about(self, person: Person) -> Self:
        """Widen the audience to what a lookup of this person found. That joins their card and nobody else's."""
        return replace(self, looked_up=person.id) if person.was_looked_up else self


EVERYTHING = Audience(sees_private=True, groups=None)
"""For the terminal, and for work that shows nobody anything."""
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
    groups: tuple[str, ...] | None = ()
    """Of those to which repositories are restricted, the ones that they are in."""

    @property
    def audience(self) -> Audience:
        return Audience(sees_private=True, groups=self.groups) if self.member else PUBLIC

    def require_admin(self, action: str) -> None:
        if not (self.member and self.admin):
            raise NotAllowed(f"Only admins can {action}; ask a workspace admin to do it.")


# Someone at the terminal can open the database anyway.
OPERATOR = Viewer("terminal", member=True, admin=True, groups=None)
