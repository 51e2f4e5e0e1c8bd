"""Join aliases by name. This is the weakest evidence, so the commoner a name, the more else has to agree."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, product

from bot.analysis.identity.emails import is_public, organization_of
from bot.analysis.identity.groups import AliasFeatures, AliasGroups
from bot.analysis.identity.names import (
    Rarity,
    could_be_same,
    handle_rarity,
    is_distinctive,
    is_full,
    may_be_one_word,
    name_rarity,
    with_initials,
)
from bot.records import JoinReason
from config.vocabulary.mail import PERSONAL_MAILBOXES, TEAM_MAILBOXES

# A name borne by more aliases than this is some default, and too costly to compare pair by pair.
_MAX_BUCKET_SIZE = 60
# A domain with this many aliases is a company's, not one person's.
_MIN_COMPANY_ALIASES = 5


def join_by_name(groups: AliasGroups, everyone: Sequence[AliasFeatures]) -> None:
    for _, bucket in groups.unsettled(_by_full_name(everyone)):
        if len(bucket) <= _MAX_BUCKET_SIZE:
            _join_full_names(groups, bucket)
    shared_words = _shared_words(everyone)
    for handle, bucket in groups.unsettled(_by_handle(everyone)):
        if len(bucket) <= _MAX_BUCKET_SIZE and handle not in shared_words:
            _join_handles(groups, handle, bucket)
            _join_identical_handles(groups, handle, bucket)
    for handle, bucket in groups.unsettled(_by_initials(everyone)):
        if len(bucket) <= _MAX_BUCKET_SIZE and handle not in shared_words:
            _join_initials(groups, handle, bucket)


def name_keys(features: AliasFeatures) -> set[str]:
    """Return every key under which an alias is compared by name."""
    full_names = {" ".join(key) for key, _ in _by_full_name([features])}
    return full_names | {handle for handle, _ in (*_by_handle([features]), *_by_initials([features]))}


def _by_full_name(everyone: Sequence[AliasFeatures]) -> Iterator[tuple[tuple[str, str], AliasFeatures]]:
    """Key each full name by its first and last word in either order, as either may be the family name."""
    for features in everyone:
        if is_full(features.words):
            first, last = features.words[0], features.words[-1]
            yield (first, last) if first < last else (last, first), features


def _by_handle(everyone: Sequence[AliasFeatures]) -> Iterator[tuple[str, AliasFeatures]]:
    for features in everyone:
        handles = _name_as_handles(features)
        for handle in handles:
            yield handle, features
        if features.mailbox and features.mailbox not in handles:
            yield features.mailbox, features


def _by_initials(everyone: Sequence[AliasFeatures]) -> Iterator[tuple[str, AliasFeatures]]:
    """Key full names by their short forms, and other aliases by their name and login."""
    for features in everyone:
        for handle in (
            with_initials(features.words) if features.is_named else {"".join(features.words), *features.logins}
        ):
            yield handle, features


def _name_as_handles(features: AliasFeatures) -> Sequence[str]:
    """Spell a name as handles: `Ada B. Lindqvist` gives `adablindqvist`, `adalindqvist` and `lindqvistada`."""
    words = features.words
    if len(words) < 2:
        return words
    forwards, backwards = words[0] + words[-1], words[-1] + words[0]
    return (forwards, backwards) if len(words) == 2 else ("".join(words), forwards, backwards)


def _shared_words(everyone: Sequence[AliasFeatures]) -> set[str]:
    """Return words that are nobody's own: given and family names in use here, and employers, a laptop's default."""
    domains = Counter(features.domain for features in everyone)
    employers = {
        label for domain, aliases in domains.items() if aliases >= _MIN_COMPANY_ALIASES for label in domain.split(".")
    }
    name_parts = {word for features in everyone if " " in features.name for word in features.words}
    return employers | name_parts | PERSONAL_MAILBOXES | TEAM_MAILBOXES


def _join_full_names(groups: AliasGroups, bucket: list[AliasFeatures]) -> None:
    rarity = min(name_rarity(features.words) for features in bucket)
    if rarity is Rarity.VAGUE or _contested(groups, bucket):
        return
    if rarity is Rarity.RARE and any(features.is_named for features in bucket):
        groups.join(bucket, JoinReason.NAME)
    elif not _colleagues(groups, bucket):
        _join_pairs(groups, bucket, _share_a_repository)


def _join_handles(groups: AliasGroups, handle: str, bucket: list[AliasFeatures]) -> None:
    rarity = handle_rarity(handle)
    if rarity is Rarity.VAGUE or _contested(groups, bucket) or _colleagues(groups, bucket):
        return
    if may_be_one_word(handle) and not any(_has_registered(features, handle) for features in bucket):
        return

    def claims(features: AliasFeatures) -> bool:
        return _has_login(features, handle) or handle in _name_as_handles(features)

    def agree(one: AliasFeatures, other: AliasFeatures) -> bool:
        if rarity is Rarity.COMMON and not _share_a_repository(one, other):
            return False
        if (claims(one) and claims(other)) or _mailbox_is_confirmed(handle, one, other):
            return True
        signed = _signs_as(one, handle) or _signs_as(other, handle)
        return signed and _share_a_repository(one, other)

    _join_pairs(groups, bucket, agree)


def _join_identical_handles(groups: AliasGroups, handle: str, bucket: list[AliasFeatures]) -> None:
    """Join those who sign with one handle in one repository. Among so few people, even a plain word is rare."""
    if not is_distinctive(handle) or _contested(groups, bucket) or _colleagues(groups, bucket):
        return

    def agree(one: AliasFeatures, other: AliasFeatures) -> bool:
        if one.name != other.name or (one.noreply_host and other.noreply_host):
            return False
        # Written like a given name, it must be the login of one and the mailbox of the other.
        is_held = one.mailbox == other.mailbox == handle and bool(one.noreply_host or other.noreply_host)
        return (_signs_as(one, handle) or is_held) and _share_a_repository(one, other)

    _join_pairs(groups, [each for each in bucket if " " not in each.name], agree)


def _join_initials(groups: AliasGroups, handle: str, bucket: list[AliasFeatures]) -> None:
    """Join a handle such as `alindqvist` to the only full name that it could stand for."""
    named = [features for features in bucket if features.is_named]
    if not named or not groups.together(named) or handle_rarity(handle) is Rarity.VAGUE:
        return
    if not _contested(groups, bucket) and not _colleagues(groups, bucket):
        _join_pairs(groups, bucket, _share_a_repository)


def _signs_as(features: AliasFeatures, handle: str) -> bool:
    """Whether the handle stands in place of a name, and is not written like a given name."""
    written_as_name = features.is_named or (features.name.isalpha() and features.name.istitle())
    return not written_as_name and "".join(features.words) == handle


def _has_login(features: AliasFeatures, handle: str) -> bool:
    return bool(features.noreply_host) and features.mailbox == handle


def _has_registered(features: AliasFeatures, handle: str) -> bool:
    """Whether the alias holds the handle as a login or a public mailbox.

    Plain words were taken long ago on GitHub and public mail hosts, so one held there is likely a coinage.
    """
    return features.mailbox == handle and (bool(features.noreply_host) or is_public(features.domain))


def _mailbox_is_confirmed(handle: str, one: AliasFeatures, other: AliasFeatures) -> bool:
    """Whether the employer, login or name agrees too, since a mailbox is unique only on its own host."""
    organization = organization_of(one.address)
    if organization and organization == organization_of(other.address):
        return True
    if one.mailbox != other.mailbox:
        return False
    if _has_login(one, handle) or _has_login(other, handle):
        return True
    return bool(one.words and other.words) and could_be_same(one.words, other.words)


def _share_a_repository(one: AliasFeatures, other: AliasFeatures) -> bool:
    return not one.alias.repositories.isdisjoint(other.alias.repositories)


def _join_pairs(
    groups: AliasGroups, bucket: list[AliasFeatures], agree: Callable[[AliasFeatures, AliasFeatures], bool]
) -> None:
    for pair in combinations(bucket, 2):
        if not groups.together(pair) and agree(*pair):
            groups.join(pair, JoinReason.NAME)


def _contested(groups: AliasGroups, bucket: list[AliasFeatures]) -> bool:
    """Whether accounts or full names show more than one person here. Then nobody can tell whose the rest are."""
    if groups.accounts_differ(bucket):
        return True
    names = [{features.words for features in group if features.is_named} for group in groups.holding(bucket)]
    return any(
        not any(could_be_same(*pair) for pair in product(ones, others))
        for ones, others in combinations(filter(None, names), 2)
    )


def _colleagues(groups: AliasGroups, bucket: list[AliasFeatures]) -> bool:
    """Whether one employer gave these different mailboxes, as it does to namesakes: `lina3@` and `lina27@`."""
    users: defaultdict[str, list[AliasFeatures]] = defaultdict(list)
    for features in bucket:
        users[features.domain].append(features)
    return any(
        len({features.mailbox for features in staff}) > 1
        and organization_of(staff[0].address)
        and not groups.together(staff)
        for staff in users.values()
    )
