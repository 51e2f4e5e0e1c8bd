"""An alias, reduced to what it can be compared by."""

from dataclasses import dataclass

from bot.analysis.identity.accounts import logins_of, parse_noreply
from bot.analysis.identity.addresses import canonical, is_placeholder
from bot.analysis.identity.automation import is_bot
from bot.analysis.identity.names import Words, is_full, letters_of, name_words
from bot.records import Alias


@dataclass(slots=True, eq=False)
class Clues:
    """All text but the name is in lower case, and is empty where it is missing or a placeholder."""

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


def read_clues(alias: Alias) -> Clues:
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
    return Clues(alias, is_bot(alias), account_id, host, logins, address, letters_of(mailbox), alias.name, words)
