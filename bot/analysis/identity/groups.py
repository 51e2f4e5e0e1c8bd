"""Aliases reduced to comparable features, and the disjoint sets that they are joined into."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from bot.analysis.identity.bots import is_bot
from bot.analysis.identity.emails import canonical, is_placeholder, logins_of, parse_noreply
from bot.analysis.identity.names import Words, is_full, letters_of, name_words
from bot.records import Alias, JoinReason, Membership

Key = TypeVar("Key", bound=Hashable)


@dataclass(slots=True, eq=False)
class AliasFeatures:
    """An alias, reduced to what it can be compared by.

    All text but the name is in lower case, and is empty where it is missing or a placeholder.
    """

    alias: Alias
    bot: bool
    account_id: int | None
    noreply_host: str
    logins: tuple[str, ...]
    address: str
    # The address's own part, or the login in a noreply address, without punctuation or a `+tag`.
    mailbox: str
    name: str
    words: Words

    @property
    def domain(self) -> str:
        return self.address.rpartition("@")[2]

    @property
    def is_named(self) -> bool:
        """Whether it has a full name, written as names are and not as `dark-star`."""
        return is_full(self.words) and " " in self.name


def alias_features(alias: Alias) -> AliasFeatures:
    address = canonical(alias.email)
    account_id, host = alias.account_id, ""
    if noreply := parse_noreply(address):
        account_id, host, mailbox = account_id or noreply.account_id, noreply.host, noreply.login
    elif is_placeholder(address):
        address = mailbox = ""
    else:
        mailbox = address.partition("@")[0].partition("+")[0]
    logins = logins_of(alias) if alias.login else (mailbox,) if noreply else ()
    words = name_words(alias.name)
    return AliasFeatures(
        alias, is_bot(alias), account_id, host, logins, address, letters_of(mailbox), alias.name, words
    )


class AliasGroups:
    """Disjoint sets of aliases that remember what joined them. Join from the strongest reason to the weakest.

    An alias then ends with the reason of the join that first brought it together with its person's oldest alias: the
    weakest link of the strongest chain between the two.
    """

    def __init__(self, everyone: Iterable[AliasFeatures]) -> None:
        self._members = {features: [features] for features in everyone}
        self._reasons: dict[AliasFeatures, JoinReason] = {}

    def holding(self, bucket: Iterable[AliasFeatures]) -> list[list[AliasFeatures]]:
        """Return the groups that these aliases are in, oldest first. Each is led by its oldest alias."""
        groups = {self._members[features][0].alias.id: self._members[features] for features in bucket}
        return [groups[person_id] for person_id in sorted(groups)]

    def together(self, bucket: Sequence[AliasFeatures]) -> bool:
        group = self._members[bucket[0]]
        return all(self._members[features] is group for features in bucket)

    def accounts_differ(self, bucket: Iterable[AliasFeatures]) -> bool:
        """Whether joining these would bring different GitHub accounts together."""
        accounts = {
            frozenset(features.account_id for features in group if features.account_id)
            for group in self.holding(bucket)
        }
        return len(accounts - {frozenset()}) > 1

    def join(self, bucket: Iterable[AliasFeatures], reason: JoinReason) -> None:
        group, *others = self.holding(bucket)
        for newcomers in others:
            group += newcomers
            for features in newcomers:
                self._members[features] = group
                self._reasons[features] = reason

    def unsettled(self, keyed: Iterable[tuple[Key, AliasFeatures]]) -> Iterator[tuple[Key, list[AliasFeatures]]]:
        """Return the aliases under each key, where they are not yet one group when their turn comes."""
        buckets: defaultdict[Key, list[AliasFeatures]] = defaultdict(list)
        for key, features in keyed:
            buckets[key].append(features)
        return ((key, bucket) for key, bucket in buckets.items() if len(bucket) > 1 and not self.together(bucket))

    def memberships(self) -> dict[int, Membership]:
        return {
            features.alias.id: Membership(group[0].alias.id, self._reasons.get(features))
            for features, group in self._members.items()
        }
