"""Joins aliases into people, from the strongest evidence to the weakest."""

from collections.abc import Mapping, Sequence

from bot.analysis.identity.addresses import canonical, is_placeholder
from bot.analysis.identity.clues import Clues, read_clues
from bot.analysis.identity.groups import Groups
from bot.analysis.identity.mailmap import Mailmap, corrections
from bot.analysis.identity.names import name_words
from bot.analysis.identity.namesakes import join_namesakes
from bot.analysis.identity.sharing import is_shared, split_by_name
from bot.records import Alias, JoinReason, Membership


def group_aliases(
    aliases: Sequence[Alias], mailmaps: Mapping[int, Mailmap], *, by_name: bool = True
) -> dict[int, Membership]:
    """Whose each alias is, by alias id. `mailmaps` is by repository id.

    A reason says how firmly an alias is tied to its person's oldest alias. To learn what is firmly tied to any other
    alias, group again with `by_name` off.
    """
    everyone = [read_clues(alias) for alias in sorted(aliases, key=lambda alias: alias.id)]
    people = [clues for clues in everyone if not clues.bot]
    bots = [clues for clues in everyone if clues.bot]
    return _group(people, mailmaps, by_name) | _group(bots, mailmaps, by_name)


def _group(everyone: list[Clues], mailmaps: Mapping[int, Mailmap], by_name: bool) -> dict[int, Membership]:
    groups = Groups(everyone)
    if mailmaps:
        _join_by_mailmap(groups, everyone, mailmaps)
    _join_by_account(groups, everyone)
    _join_by_address(groups, everyone)
    if by_name:
        join_namesakes(groups, everyone)
    return groups.memberships()


def _join_by_mailmap(groups: Groups, everyone: list[Clues], mailmaps: Mapping[int, Mailmap]) -> None:
    """Joins what the mailmaps give one address or one name. Their names replace the commits' own from here on."""
    by_address: list[tuple[str, Clues]] = []
    by_name: list[tuple[tuple[int, str], Clues]] = []
    renamed: set[Clues] = set()
    for clues in everyone:
        for repository, proper in corrections(clues.alias, mailmaps).items():
            if proper.email and not is_placeholder(proper.email.lower()):
                by_address.append((canonical(proper.email), clues))
            elif proper.name:
                by_name.append(((repository, proper.name.lower()), clues))
            if words := name_words(proper.name):
                clues.name, clues.words = proper.name, words
                renamed.add(clues)
    # An alias that is already right has no entry of its own.
    redirected = {clues for _, clues in by_address}
    targets = {address for address, _ in by_address}
    by_address += [(clues.address, clues) for clues in everyone if clues.address in targets and clues not in redirected]

    for address, bucket in groups.unsettled(by_address):
        shared = is_shared(address, [clues for clues in bucket if clues in renamed or clues not in redirected])
        for person in split_by_name(bucket) if shared else [bucket]:
            groups.join(person, JoinReason.MAILMAP)
    for _, bucket in groups.unsettled(by_name):
        if bucket[0] in renamed and not groups.accounts_differ(bucket):
            groups.join(bucket, JoinReason.MAILMAP)


def _join_by_account(groups: Groups, everyone: list[Clues]) -> None:
    for _, bucket in groups.unsettled((clues.account_id, clues) for clues in everyone if clues.account_id):
        for account in _split_by_host(bucket):
            groups.join(account, JoinReason.ACCOUNT)
    # The oldest noreply addresses have only a login, which may since have passed to someone else.
    for _, bucket in groups.unsettled((login, clues) for clues in everyone for login in clues.logins):
        for account in _split_by_host(bucket):
            if not groups.accounts_differ(account):
                groups.join(account, JoinReason.ACCOUNT)


def _split_by_host(bucket: list[Clues]) -> list[list[Clues]]:
    """Each Enterprise host numbers and names its own accounts."""
    hosts = dict.fromkeys(clues.noreply_host for clues in bucket)
    if len(hosts.keys() - {""}) < 2:
        return [bucket]
    return [[clues for clues in bucket if clues.noreply_host == host] for host in hosts]


def _join_by_address(groups: Groups, everyone: list[Clues]) -> None:
    for address, bucket in groups.unsettled((clues.address, clues) for clues in everyone if clues.address):
        if shared := is_shared(address, bucket):
            # It is no evidence for joining by name either.
            for clues in bucket:
                clues.address = clues.mailbox = ""
        for person in split_by_name(bucket) if shared else [bucket]:
            if not groups.accounts_differ(person):
                groups.join(person, JoinReason.ADDRESS)
