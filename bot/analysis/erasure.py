"""Recognise erased people by hashes, and keep them out of whatever is stored afterwards."""

import hashlib
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from bot.analysis.identity.emails import is_placeholder, parse_noreply
from bot.analysis.identity.person import account_address
from bot.records import Alias, Signature

_SIGNATURE = re.compile(r"([^<>:\n]{0,200})<([^<>\n]{0,200})>")


def hashes_of(aliases: Iterable[Alias], others_addresses: Collection[str]) -> set[str]:
    """Hash the aliases' addresses and accounts.

    An address that someone else uses too stands for the erased person only together with their name.
    """
    keys = set()
    for alias in aliases:
        address = alias.email.lower()
        is_theirs_alone = not is_placeholder(address) and address not in others_addresses
        keys |= {address if is_theirs_alone else _with_name(Signature(alias.name, address))}
        keys |= {account_address(account) for account in (alias.account_id, _noreply_account(address)) if account}
    return set(map(_hash, keys))


def account_hash(account_id: int) -> str:
    return _hash(account_address(account_id))


@dataclass(frozen=True, slots=True)
class Erased:
    hashes: Collection[str] = ()

    def matches(self, signature: Signature) -> bool:
        if not self.hashes:
            return False
        address = signature.email.lower()
        keys = (address, _with_name(signature))
        return any(_hash(key) in self.hashes for key in keys) or self.owns(_noreply_account(address))

    def owns(self, account_id: int | None) -> bool:
        return account_id is not None and account_hash(account_id) in self.hashes

    def redact(self, text: str) -> str:
        """Return the text without the lines that hold their signature, as trailers and mailmaps do."""
        if not self.hashes or "<" not in text:
            return text
        return "\n".join(line for line in text.split("\n") if not self._is_in(line))

    def _is_in(self, line: str) -> bool:
        return "<" in line and any(
            self.matches(Signature(name.strip(), email)) for name, email in _SIGNATURE.findall(line)
        )


def _noreply_account(address: str) -> int | None:
    noreply = parse_noreply(address)
    return noreply.account_id if noreply else None


def _with_name(signature: Signature) -> str:
    return f"{signature.name} <{signature.email}>".lower()


def _hash(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()
