"""Joins aliases into people, from the strongest evidence to the weakest."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence

from bot.analysis.identity.accounts import parse_noreply
from bot.analysis.identity.addresses import is_placeholder
from bot.analysis.identity.automation import is_bot
from bot.analysis.identity.mailmap import Mailmap, corrections
from bot.analysis.identity.names import is_distinctive, name_words
from bot.records import Alias, JoinReason, Membership


def group_aliases(aliases: Sequence[Alias], mailmaps: Mapping[int, Mailmap]) -> dict[int, Membership]:
    """Whose each alias is, by alias id."""
    keyed: dict[JoinReason, dict[Hashable, list[int]]] = {reason: defaultdict(list) for reason in JoinReason}
    accounts: dict[int, set[int]] = {}
    for alias in sorted(aliases, key=lambda alias: alias.id):
        bot, address, noreply = is_bot(alias), alias.email.lower(), parse_noreply(alias.email)
        account = alias.account_id or (noreply and noreply.account_id)
        accounts[alias.id] = {account} if account else set()
        for proper in corrections(alias, mailmaps).values():
            keyed[JoinReason.MAILMAP][bot, proper.email.lower() or proper.name].append(alias.id)
            if proper.email:
                keyed[JoinReason.ADDRESS][bot, proper.email.lower()].append(alias.id)
        if account:
            keyed[JoinReason.ACCOUNT][bot, account].append(alias.id)
        if not is_placeholder(address):
            keyed[JoinReason.ADDRESS][bot, address].append(alias.id)
        if is_distinctive(words := name_words(alias.name)):
            keyed[JoinReason.NAME][bot, frozenset(words)].append(alias.id)
    result = {alias_id: Membership(alias_id, None) for alias_id in accounts}
    members = {alias_id: [alias_id] for alias_id in accounts}
    for reason, buckets in keyed.items():
        for first, *others in buckets.values():
            for other in others:
                older, newer = sorted((result[first].person_id, result[other].person_id))
                if older == newer or (reason is JoinReason.NAME and accounts[older] and accounts[newer]):
                    continue
                accounts[older] |= accounts[newer]
                result.update(dict.fromkeys(members[newer], Membership(older, reason)))
                members[older] += members.pop(newer)
    return result
