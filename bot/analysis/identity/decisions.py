"""Groups aliases with what people have decided, which outranks all evidence."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from bot.analysis.identity.grouping import group_aliases
from bot.analysis.identity.mailmap import Mailmap
from bot.records import Alias, JoinReason, Membership


@dataclass(frozen=True, slots=True)
class Decisions:
    detached: Collection[int] = ()
    merged_as: Mapping[int, int] = field(default_factory=dict)
    hidden: Collection[int] = ()
    hidden_by_themselves: Collection[int] = ()


def group_as_decided(
    aliases: Sequence[Alias], mailmaps: Mapping[int, Mailmap], decisions: Decisions
) -> dict[int, Membership]:
    """Someone who hides themself takes no alias with them that only a name suggests is theirs."""
    secluded = firmly_tied(decisions.hidden_by_themselves, aliases, mailmaps, decisions)
    sides = ([each for each in aliases if each.id in secluded], [each for each in aliases if each.id not in secluded])
    return _group(sides[0], mailmaps, decisions, by_name=True) | _group(sides[1], mailmaps, decisions, by_name=True)


def firmly_tied(
    anchors: Collection[int], aliases: Sequence[Alias], mailmaps: Mapping[int, Mailmap], decisions: Decisions
) -> frozenset[int]:
    """The anchors, and every alias that more than a name joins to one of them."""
    if not anchors:
        return frozenset()
    firm = _group(aliases, mailmaps, decisions, by_name=False)
    people = {firm[anchor].person_id for anchor in anchors if anchor in firm}
    return frozenset(alias_id for alias_id, membership in firm.items() if membership.person_id in people)


def _group(
    aliases: Sequence[Alias], mailmaps: Mapping[int, Mailmap], decisions: Decisions, *, by_name: bool
) -> dict[int, Membership]:
    grouped = group_aliases([each for each in aliases if each.id not in decisions.detached], mailmaps, by_name=by_name)
    grouped |= {each.id: Membership(each.id, None) for each in aliases if each.id in decisions.detached}
    for label in set(decisions.merged_as.values()):
        people = {grouped[key].person_id for key, own in decisions.merged_as.items() if own == label and key in grouped}
        for alias_id, (person_id, reason) in grouped.items():
            if person_id in people and person_id != min(people):
                grouped[alias_id] = Membership(min(people), reason or JoinReason.ADMIN)
    return grouped
