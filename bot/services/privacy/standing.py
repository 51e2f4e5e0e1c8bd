"""Who a viewer is among the contributors, and which aliases they have proved to be theirs."""

from dataclasses import dataclass

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import MEMBERS, NotAllowed, Viewer
from bot.analysis.identity.addresses import is_placeholder
from bot.records import Person
from bot.services.people import People, proven_by
from bot.store.decisions import load_link


@dataclass(frozen=True, slots=True)
class Standing:
    viewer: Viewer
    me: Person | None = None
    """Whom `me` means. Anyone can claim anyone, so this gives no power."""
    record: Person | None = None
    """The person whom their address or an admin has shown them to be."""
    own: frozenset[int] = frozenset()
    """Those of the record's aliases that more than a name ties to them."""
    hidden: bool = False
    chosen: bool = False
    """Whether they or an admin made the link, rather than their address."""

    def owns(self, person_id: int) -> bool:
        return self.record is not None and self.record.id == person_id

    def may_change(self, person_id: int) -> bool:
        return self.viewer.admin or self.owns(person_id)

    def reach(self, person: Person, action: str) -> frozenset[int]:
        """The aliases of a person over which the viewer has power."""
        if self.viewer.admin:
            return person.alias_ids
        if self.owns(person.id):
            return self.own
        raise not_theirs(action)


def not_theirs(action: str) -> NotAllowed:
    return NotAllowed(
        f"You can {action} only your own record, once your Slack address matches it or an admin has linked you."
    )


async def standing_of(connection: AsyncConnection, people: People, viewer: Viewer) -> Standing:
    directory = await people.directory(connection, MEMBERS)
    everyone = directory.with_hidden
    link = await load_link(connection, viewer.id)
    linked = everyone.by_id(link.alias_id) if link else None
    address = (viewer.email or "").lower()
    matching = everyone.by_address(address) if not is_placeholder(address) else []
    if link and link.by_admin and linked:
        record, anchors = linked, {link.alias_id}
    elif len(matching) == 1:
        record, anchors = matching[0], set()
    else:
        return Standing(viewer, linked if linked and directory.by_id(linked.id) else None, chosen=bool(link))
    anchors |= {alias.id for alias in record.aliases if matching == [record] and alias.email.lower() == address}
    own = await proven_by(connection, anchors, record.aliases)
    return Standing(viewer, linked or record, record, own, directory.owner_of(record.id).hidden, bool(link))
