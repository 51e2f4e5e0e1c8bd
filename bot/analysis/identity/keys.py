"""The keys through which one alias can affect how another is grouped. Aliases that share none are grouped apart."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from bot.analysis.identity.emails import canonical
from bot.analysis.identity.grouping import Decisions
from bot.analysis.identity.groups import alias_features
from bot.analysis.identity.mailmap import Mailmap, corrections
from bot.analysis.identity.name_matching import name_keys
from bot.analysis.identity.names import name_words
from bot.records import Alias


class AliasKey(NamedTuple):
    key: int
    joins: bool
    """False for a word of a name or a domain, which joins nobody but can stop a handle spelt like it from joining."""


def keys_of_alias(alias: Alias, mailmaps: Mapping[int, Mailmap], decisions: Decisions) -> set[AliasKey]:
    features = alias_features(alias)
    joining = {features.address, *features.logins, *name_keys(features)}
    words = {*features.words, *features.domain.split(".")}
    for proper in corrections(alias, mailmaps).values():
        features.name, features.words = proper.name, name_words(proper.name)
        joining |= {canonical(proper.email), proper.name.lower(), *name_keys(features)}
        words.update(features.words)
    if features.account_id:
        joining.add(account_key(features.account_id))
    if label := decisions.merged_as.get(alias.id):
        joining.add(f"merged {label}")
    return {AliasKey(key, joins) for texts, joins in ((joining, True), (words, False)) for key in hashed(texts)}


def account_key(account_id: int) -> str:
    return f"account {account_id}"


def hashed(texts: Iterable[str]) -> set[int]:
    """Hash keys for storing. Two that collide only have more aliases grouped again."""
    return {int.from_bytes(hashlib.blake2b(text.encode(), digest_size=6).digest()) for text in texts if text}
