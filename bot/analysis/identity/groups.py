"""People in the making: disjoint sets of aliases that remember what joined them."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

from bot.analysis.identity.clues import Clues
from bot.records import JoinReason, Membership

Key = TypeVar("Key", bound=Hashable)


class Groups:
    """Joins must be made from the strongest reason to the weakest.

    An alias then ends with the reason of the join that first brought it together with its person's oldest alias: the
    weakest link of the strongest chain between the two.
    """

    def __init__(self, everyone: Iterable[Clues]) -> None:
        self._members = {clues: [clues] for clues in everyone}
        self._reasons: dict[Clues, JoinReason] = {}

    def holding(self, bucket: Iterable[Clues]) -> list[list[Clues]]:
        """The groups that these aliases are in, oldest first. Each is led by its oldest alias."""
        groups = {self._members[clues][0].alias.id: self._members[clues] for clues in bucket}
        return [groups[person_id] for person_id in sorted(groups)]

    def together(self, bucket: Sequence[Clues]) -> bool:
        group = self._members[bucket[0]]
        return all(self._members[clues] is group for clues in bucket)

    def accounts_differ(self, bucket: Iterable[Clues]) -> bool:
        """Whether joining these would bring different GitHub accounts together."""
        accounts = {
            frozenset(clues.account_id for clues in group if clues.account_id) for group in self.holding(bucket)
        }
        return len(accounts - {frozenset()}) > 1

    def join(self, bucket: Iterable[Clues], reason: JoinReason) -> None:
        group, *others = self.holding(bucket)
        for newcomers in others:
            group += newcomers
            for clues in newcomers:
                self._members[clues] = group
                self._reasons[clues] = reason

    def unsettled(self, keyed: Iterable[tuple[Key, Clues]]) -> Iterator[tuple[Key, list[Clues]]]:
        """The aliases under each key, where they are not yet one group when their turn comes."""
        buckets: defaultdict[Key, list[Clues]] = defaultdict(list)
        for key, clues in keyed:
            buckets[key].append(clues)
        return ((key, bucket) for key, bucket in buckets.items() if len(bucket) > 1 and not self.together(bucket))

    def memberships(self) -> dict[int, Membership]:
        return {
            clues.alias.id: Membership(group[0].alias.id, self._reasons.get(clues))
            for clues, group in self._members.items()
        }
