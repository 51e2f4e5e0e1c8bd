"""Join aliases into people, from the strongest evidence to the weakest. Users' decisions outrank all evidence."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from bot.analysis.identity.emails import canonical, is_machine, is_placeholder
from bot.analysis.identity.groups import AliasFeatures, AliasGroups, alias_features
from bot.analysis.identity.mailmap import Mailmap, corrections
from bot.analysis.identity.name_matching import join_by_name
from bot.analysis.identity.names import Words, could_be_same, name_words, resemble
from bot.records import Alias, JoinReason, Membership
from config.vocabulary.mail import TEAM_MAILBOXES

# More unrelated names than this on one address are a crowd, even if all are handles.
_MAX_NICKNAMES = 4
# Past this many spellings, an address is taken for a relay without comparing them.
_MAX_SPELLINGS = 20


def group_aliases(
    aliases: Sequence[Alias], mailmaps: Mapping[int, Mailmap], *, by_name: bool = True
) -> dict[int, Membership]:
    """Group aliases into people, and return each one's membership by alias id. `mailmaps` is by repository id.

    A reason says how firmly an alias is tied to its person's oldest alias. To learn what is firmly tied to any other
    alias, group again with `by_name` off.
    """
    everyone = [alias_features(alias) for alias in sorted(aliases, key=lambda alias: alias.id)]
    people = [features for features in everyone if not features.bot]
    bots = [features for features in everyone if features.bot]
    return _group(people, mailmaps, by_name) | _group(bots, mailmaps, by_name)


def _group(everyone: list[AliasFeatures], mailmaps: Mapping[int, Mailmap], by_name: bool) -> dict[int, Membership]:
    groups = AliasGroups(everyone)
    if mailmaps:
        _join_by_mailmap(groups, everyone, mailmaps)
    _join_by_account(groups, everyone)
    _join_by_address(groups, everyone)
    if by_name:
        join_by_name(groups, everyone)
    return groups.memberships()


def _join_by_mailmap(groups: AliasGroups, everyone: list[AliasFeatures], mailmaps: Mapping[int, Mailmap]) -> None:
    """Join what the mailmaps give one address or one name. Their names replace the commits' own from here on."""
    by_address: list[tuple[str, AliasFeatures]] = []
    by_name: list[tuple[tuple[int, str], AliasFeatures]] = []
    renamed: set[AliasFeatures] = set()
    for features in everyone:
        for repository, proper in corrections(features.alias, mailmaps).items():
            if proper.email and not is_placeholder(proper.email.lower()):
                by_address.append((canonical(proper.email), features))
            elif proper.name:
                by_name.append(((repository, proper.name.lower()), features))
            if words := name_words(proper.name):
                features.name, features.words = proper.name, words
                renamed.add(features)
    # An alias that is already right has no entry of its own.
    redirected = {features for _, features in by_address}
    targets = {address for address, _ in by_address}
    by_address += [
        (features.address, features)
        for features in everyone
        if features.address in targets and features not in redirected
    ]

    for address, bucket in groups.unsettled(by_address):
        shared = is_shared(
            address, [features for features in bucket if features in renamed or features not in redirected]
        )
        for person in split_by_name(bucket) if shared else [bucket]:
            groups.join(person, JoinReason.MAILMAP)
    for _, bucket in groups.unsettled(by_name):
        if bucket[0] in renamed and not groups.accounts_differ(bucket):
            groups.join(bucket, JoinReason.MAILMAP)


def _join_by_account(groups: AliasGroups, everyone: list[AliasFeatures]) -> None:
    for _, bucket in groups.unsettled((features.account_id, features) for features in everyone if features.account_id):
        for account in _split_by_host(bucket):
            groups.join(account, JoinReason.ACCOUNT)
    # The oldest noreply addresses have only a login, which may since have passed to someone else.
    for _, bucket in groups.unsettled((login, features) for features in everyone for login in features.logins):
        for account in _split_by_host(bucket):
            if not groups.accounts_differ(account):
                groups.join(account, JoinReason.ACCOUNT)


def _split_by_host(bucket: list[AliasFeatures]) -> list[list[AliasFeatures]]:
    """Split aliases by noreply host. Each Enterprise host numbers and names its own accounts."""
    hosts = dict.fromkeys(features.noreply_host for features in bucket)
    if len(hosts.keys() - {""}) < 2:
        return [bucket]
    return [[features for features in bucket if features.noreply_host == host] for host in hosts]


def _join_by_address(groups: AliasGroups, everyone: list[AliasFeatures]) -> None:
    for address, bucket in groups.unsettled((features.address, features) for features in everyone if features.address):
        if shared := is_shared(address, bucket):
            # It is no evidence for joining by name either.
            for features in bucket:
                features.address = features.mailbox = ""
        for person in split_by_name(bucket) if shared else [bucket]:
            if not groups.accounts_differ(person):
                groups.join(person, JoinReason.ADDRESS)


def is_shared(address: str, users: Sequence[AliasFeatures]) -> bool:
    """Whether clearly different people use an address. A handle beside a name is usually a nickname."""
    spellings = list(dict.fromkeys(features.words for features in users if features.words))
    if len(spellings) < 2:
        return False
    if len(spellings) > _MAX_SPELLINGS:
        return True
    unrelated = [words for n, words in enumerate(spellings) if not any(resemble(words, seen) for seen in spellings[:n])]
    pairs = combinations(_latin_full_names(users), 2)
    mailbox, _, domain = address.rpartition("@")
    if mailbox in TEAM_MAILBOXES or is_machine(domain):
        return len(unrelated) > 1 or not all(could_be_same(*pair) for pair in pairs)
    # A name in another script may be the same name, so each script is counted by itself.
    in_one_script = Counter("".join(words).isascii() for words in unrelated)
    return max(in_one_script.values()) > _MAX_NICKNAMES or not all(resemble(*pair) for pair in pairs)


def split_by_name(users: Sequence[AliasFeatures]) -> Iterable[list[AliasFeatures]]:
    """Return the people on a shared address. A short form goes with the full name it abridges, if there is just one."""
    full_names = _latin_full_names(users) if len(users) <= _MAX_SPELLINGS else set()
    people: defaultdict[str, list[AliasFeatures]] = defaultdict(list)
    for features in users:
        if features.words:
            fitting = [name for name in full_names if could_be_same(features.words, name)]
            people["".join(sorted(fitting[0] if len(fitting) == 1 else features.words))].append(features)
    return people.values()


def _latin_full_names(users: Sequence[AliasFeatures]) -> set[Words]:
    """Return those in Latin letters, since a name in another script may be the same name."""
    return {features.words for features in users if features.is_named and "".join(features.words).isascii()}


@dataclass(frozen=True, slots=True)
class Decisions:
    detached: Collection[int] = ()
    merged_as: Mapping[int, int] = field(default_factory=dict)
    hidden: Collection[int] = ()
    hidden_by_themselves: Collection[int] = ()


def group_with_decisions(
    aliases: Sequence[Alias], mailmaps: Mapping[int, Mailmap], decisions: Decisions
) -> dict[int, Membership]:
    """Group aliases as users have decided.

    Someone who hides themself takes no alias with them that only a name suggests is theirs.
    """
    secluded = strongly_linked(decisions.hidden_by_themselves, aliases, mailmaps, decisions)
    sides = ([each for each in aliases if each.id in secluded], [each for each in aliases if each.id not in secluded])
    return _apply_decisions(sides[0], mailmaps, decisions, by_name=True) | _apply_decisions(
        sides[1], mailmaps, decisions, by_name=True
    )


def strongly_linked(
    anchors: Collection[int], aliases: Sequence[Alias], mailmaps: Mapping[int, Mailmap], decisions: Decisions
) -> frozenset[int]:
    """Return the anchors, and every alias that more than a name joins to one of them."""
    if not anchors:
        return frozenset()
    firm = _apply_decisions(aliases, mailmaps, decisions, by_name=False)
    people = {firm[anchor].person_id for anchor in anchors if anchor in firm}
    return frozenset(alias_id for alias_id, membership in firm.items() if membership.person_id in people)


def _apply_decisions(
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
