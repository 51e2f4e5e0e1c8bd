"""Joining by name: the weakest evidence, so the more people may share a name, the more else has to agree."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, product

from bot.analysis.identity.addresses import is_public, organization_of
from bot.analysis.identity.clues import Clues
from bot.analysis.identity.groups import Groups
from bot.analysis.identity.names import (
    Rarity,
    could_be_same,
    handle_rarity,
    is_full,
    may_be_one_word,
    name_rarity,
    with_initials,
)
from bot.records import JoinReason
from config.vocabulary.mail import PERSONAL_MAILBOXES, TEAM_MAILBOXES

# A name borne by more aliases than this is some default, and too costly to compare pair by pair.
_CROWD = 60
# A domain with this many aliases is a company's, not one person's.
_STAFF = 5


def join_namesakes(groups: Groups, everyone: Sequence[Clues]) -> None:
    for _, bucket in groups.unsettled(_by_full_name(everyone)):
        if len(bucket) <= _CROWD:
            _join_full_names(groups, bucket)
    shared_words = _shared_words(everyone)
    for handle, bucket in groups.unsettled(_by_handle(everyone)):
        if len(bucket) <= _CROWD and handle not in shared_words:
            _join_handles(groups, handle, bucket)
    for handle, bucket in groups.unsettled(_by_initials(everyone)):
        if len(bucket) <= _CROWD and handle not in shared_words:
            _join_initials(groups, handle, bucket)


def _by_full_name(everyone: Sequence[Clues]) -> Iterator[tuple[tuple[str, str], Clues]]:
    """Keyed by the first and last word in either order, as either may be the family name."""
    for clues in everyone:
        if is_full(clues.words):
            first, last = clues.words[0], clues.words[-1]
            yield (first, last) if first < last else (last, first), clues


def _by_handle(everyone: Sequence[Clues]) -> Iterator[tuple[str, Clues]]:
    for clues in everyone:
        handles = _name_as_handles(clues)
        for handle in handles:
            yield handle, clues
        if clues.mailbox and clues.mailbox not in handles:
            yield clues.mailbox, clues


def _by_initials(everyone: Sequence[Clues]) -> Iterator[tuple[str, Clues]]:
    """Full names by their short forms, and other aliases by their name and login."""
    for clues in everyone:
        for handle in with_initials(clues.words) if clues.is_named else {"".join(clues.words), *clues.logins}:
            yield handle, clues


def _name_as_handles(clues: Clues) -> Sequence[str]:
    """`Ada B. Lindqvist` may also be `adablindqvist`, `adalindqvist` or `lindqvistada`."""
    words = clues.words
    if len(words) < 2:
        return words
    forwards, backwards = words[0] + words[-1], words[-1] + words[0]
    return (forwards, backwards) if len(words) == 2 else ("".join(words), forwards, backwards)


def _shared_words(everyone: Sequence[Clues]) -> set[str]:
    """Words that are nobody's own: the given and family names in use here, and employers, which laptops default to."""
    domains = Counter(clues.domain for clues in everyone)
    employers = {label for domain, aliases in domains.items() if aliases >= _STAFF for label in domain.split(".")}
    name_parts = {word for clues in everyone if " " in clues.name for word in clues.words}
    return employers | name_parts | PERSONAL_MAILBOXES | TEAM_MAILBOXES


def _join_full_names(groups: Groups, bucket: list[Clues]) -> None:
    rarity = min(name_rarity(clues.words) for clues in bucket)
    if rarity is Rarity.VAGUE or _contested(groups, bucket):
        return
    if rarity is Rarity.RARE and any(clues.is_named for clues in bucket):
        groups.join(bucket, JoinReason.NAME)
    elif not _colleagues(groups, bucket):
        _join_pairs(groups, bucket, _share_a_repository)


def _join_handles(groups: Groups, handle: str, bucket: list[Clues]) -> None:
    rarity = handle_rarity(handle)
    if rarity is Rarity.VAGUE or _contested(groups, bucket) or _colleagues(groups, bucket):
        return
    if may_be_one_word(handle) and not any(_has_registered(clues, handle) for clues in bucket):
        return

    def claims(clues: Clues) -> bool:
        return _has_login(clues, handle) or handle in _name_as_handles(clues)

    def agree(one: Clues, other: Clues) -> bool:
        if rarity is Rarity.COMMON and not _share_a_repository(one, other):
            return False
        if (claims(one) and claims(other)) or _mailbox_is_borne_out(handle, one, other):
            return True
        signed = _signs_as(one, handle) or _signs_as(other, handle)
        return signed and rarity is Rarity.RARE and _share_a_repository(one, other)

    _join_pairs(groups, bucket, agree)


def _join_initials(groups: Groups, handle: str, bucket: list[Clues]) -> None:
    """`alindqvist` goes to Ada Lindqvist if she is the only person that it could stand for."""
    named = [clues for clues in bucket if clues.is_named]
    if not named or not groups.together(named) or handle_rarity(handle) is Rarity.VAGUE:
        return
    if not _contested(groups, bucket) and not _colleagues(groups, bucket):
        _join_pairs(groups, bucket, _share_a_repository)


def _signs_as(clues: Clues, handle: str) -> bool:
    """Whether the handle stands in place of a name, and is not written like a given name."""
    written_as_name = clues.is_named or (clues.name.isalpha() and clues.name.istitle())
    return not written_as_name and "".join(clues.words) == handle


def _has_login(clues: Clues, handle: str) -> bool:
    return bool(clues.noreply_host) and clues.mailbox == handle


def _has_registered(clues: Clues, handle: str) -> bool:
    """Plain words were taken long ago on GitHub and public mail hosts, so one held there is likely a coinage."""
    return clues.mailbox == handle and (bool(clues.noreply_host) or is_public(clues.domain))


def _mailbox_is_borne_out(handle: str, one: Clues, other: Clues) -> bool:
    """A mailbox is unique only on its own host, so something else has to agree: employer, login or name."""
    organization = organization_of(one.address)
    if organization and organization == organization_of(other.address):
        return True
    if one.mailbox != other.mailbox:
        return False
    if _has_login(one, handle) or _has_login(other, handle):
        return True
    return bool(one.words and other.words) and could_be_same(one.words, other.words)


def _share_a_repository(one: Clues, other: Clues) -> bool:
    return not one.alias.repositories.isdisjoint(other.alias.repositories)


def _join_pairs(groups: Groups, bucket: list[Clues], agree: Callable[[Clues, Clues], bool]) -> None:
    for pair in combinations(bucket, 2):
        if not groups.together(pair) and agree(*pair):
            groups.join(pair, JoinReason.NAME)


def _contested(groups: Groups, bucket: list[Clues]) -> bool:
    """Whether accounts or full names show more than one person here. Then nobody can tell whose the rest are."""
    if groups.accounts_differ(bucket):
        return True
    names = [{clues.words for clues in group if clues.is_named} for group in groups.holding(bucket)]
    return any(
        not any(could_be_same(*pair) for pair in product(ones, others))
        for ones, others in combinations(filter(None, names), 2)
    )


def _colleagues(groups: Groups, bucket: list[Clues]) -> bool:
    """Whether one employer gave these different mailboxes, as it does to namesakes: `lina3@` and `lina27@`."""
    users: defaultdict[str, list[Clues]] = defaultdict(list)
    for clues in bucket:
        users[clues.domain].append(clues)
    return any(
        len({clues.mailbox for clues in staff}) > 1 and organization_of(staff[0].address) and not groups.together(staff)
        for staff in users.values()
    )
