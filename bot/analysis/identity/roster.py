"""Describes people with what GitHub has said of their accounts, which outranks what their commits suggest."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from bot.analysis.identity.accounts import parse_noreply
from bot.analysis.identity.mailmap import Mailmap
from bot.analysis.identity.person import describe_person
from bot.records import Alias, KnownAccount, Membership, Person


def account_address(account_id: int) -> str:
    """Stands where an address would, in the alias that is an account itself."""
    return f"github:{account_id}"


@dataclass(frozen=True, slots=True)
class AddressBook:
    accounts: Mapping[int, KnownAccount]
    owners: Mapping[str, int]
    """Account ids by address, in lower case."""

    def identify(self, alias: Alias) -> Alias:
        if not self.accounts:
            return alias
        noreply = parse_noreply(alias.email)
        account = self.accounts.get((noreply and noreply.account_id) or self.owners.get(alias.email.lower(), 0))
        if account is None:
            return alias
        if alias.email == account_address(account.id):
            alias = replace(
                alias, name=(account.login if account.bot else account.name or account.login) or "", email=""
            )
        return replace(alias, account_id=account.id, login=account.login)


def describe_people(
    aliases: Iterable[tuple[Alias, Membership]],
    mailmaps: Mapping[int, Mailmap],
    extra_bots: Collection[str],
    accounts: Mapping[int, KnownAccount],
    looked_up: Collection[int],
) -> Iterator[Person]:
    groups = defaultdict(list)
    for alias, membership in aliases:
        groups[membership.person_id].append(alias)
    claimed = {account.login.lower() for account in accounts.values() if account.login}
    for person_id, group in groups.items():
        person = describe_person(person_id, group, mailmaps, extra_bots)
        if account := accounts.get(person.account_id or 0):
            was_looked_up = any(alias.account_id in looked_up for alias in group)
            person = replace(person, login=account.login, account=account, was_looked_up=was_looked_up)
            yield replace(person, bot=True) if account.bot else person
        else:
            yield replace(person, login=None) if (person.login or "").lower() in claimed else person
