"""Group aliases into people: those that a write can have affected, with the result that grouping all would give."""

import asyncio
from collections.abc import Collection, Iterable, Sequence

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import EVERYTHING
from bot.analysis.identity.grouping import Decisions, group_with_decisions, strongly_linked
from bot.analysis.identity.keys import keys_of_alias
from bot.records import Alias
from bot.store import grouping as store
from bot.store.people import load_evidence, load_hidden, load_mailmaps
from bot.store.privacy import load_decisions
from bot.store.revisions import outdate_aliases, outdate_everything


async def regroup(connection: AsyncConnection) -> None:
    """Group the aliases whose evidence has changed, and all that this can affect.

    Call it in the transaction that changed the evidence, so no reader sees them ungrouped.
    """
    changed = await store.load_ungrouped(connection)
    if changed is not None and not changed:
        return
    decisions = await load_decisions(connection)
    former_keys = await _renew_keys(connection, changed, decisions)
    if changed is None:
        await _group(connection, None, None, decisions)
    else:
        linked = await _linked(connection, changed | await store.load_holders(connection, former_keys))
        # A new name can make a stranger's handle a mere word, and whether it is one depends on who else bears it.
        words = await _keys(connection, linked, joins=False)
        affected = await _linked(connection, linked | await store.load_holders(connection, words))
        bearers = await store.load_holders(connection, await _keys(connection, affected), joins=False)
        await _group(connection, affected, await _linked(connection, affected | bearers), decisions)
    await store.mark_grouped(connection)


async def _renew_keys(connection: AsyncConnection, changed: Collection[int] | None, decisions: Decisions) -> set[int]:
    """Store the present keys of some aliases, and return those that they had."""
    evidence, mailmaps = await load_evidence(connection, changed)
    keys = await asyncio.to_thread(lambda: {each.id: keys_of_alias(each, mailmaps, decisions) for each, _ in evidence})
    former = await store.load_keys(connection, changed)
    await store.save_keys(connection, keys, instead_of=former)
    return {key for key, _, _ in former}


async def _keys(connection: AsyncConnection, alias_ids: Collection[int], *, joins: bool = True) -> set[int]:
    return {key for key, kind, _ in await store.load_keys(connection, alias_ids) if kind == joins}


async def _linked(connection: AsyncConnection, alias_ids: Iterable[int]) -> set[int]:
    """Return these aliases, and all to which a chain of keys leads from them."""
    found, frontier = set[int](), set(alias_ids)
    while frontier:
        found |= frontier
        frontier = await store.load_holders(connection, await _keys(connection, frontier)) - found
    return found


async def _group(
    connection: AsyncConnection, affected: set[int] | None, compared: set[int] | None, decisions: Decisions
) -> None:
    """Group the `compared` aliases, and store the result for the `affected` among them. None means everyone."""
    stored, mailmaps = await load_evidence(connection, compared)
    grouped = await asyncio.to_thread(group_with_decisions, [alias for alias, _ in stored], mailmaps, decisions)
    hidden_people = {grouped[alias_id].person_id for alias_id in decisions.hidden if alias_id in grouped}
    flipped = await load_hidden(connection) ^ {key for key, own in grouped.items() if own.person_id in hidden_people}
    before = {alias.id: was for alias, was in stored if grouped[alias.id] != was}
    if affected is not None:
        flipped, before = flipped & affected, {key: was for key, was in before.items() if key in affected}
    await store.flip_hidden(connection, flipped)
    await store.save_memberships(connection, {key: grouped[key] for key in before})
    changed_hands = any(was.person_id not in (None, grouped[key].person_id) for key, was in before.items())
    if affected is None or flipped or changed_hands:
        await outdate_everything(connection)
    else:
        await outdate_aliases(connection, before)


async def strongly_linked_aliases(
    connection: AsyncConnection, anchors: Collection[int], aliases: Sequence[Alias]
) -> frozenset[int]:
    """Return those of the aliases that more than a name joins to the anchors."""
    mailmaps, decisions = await load_mailmaps(connection, EVERYTHING), await load_decisions(connection)
    return await asyncio.to_thread(strongly_linked, anchors, aliases, mailmaps, decisions)
