"""Describe a group of aliases as a person. GitHub's account data outranks what commits suggest."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from bot.analysis.identity.bots import anonymous_kind, is_bot, is_listed
from bot.analysis.identity.emails import parse_noreply
from bot.analysis.identity.mailmap import Mailmap, corrections
from bot.analysis.identity.names import name_words
from bot.records import Alias, KnownAccount, Membership, Person, Signature

_ADDRESS = re.compile(r"[<(]?[^\s@<(]+@[^\s@]+")
# A full name is preferred to a handle until the handle is used this many times as often.
_FULL_NAME_WEIGHT = 10


def describe_person(
    person_id: int, aliases: Sequence[Alias], mailmaps: Mapping[int, Mailmap], extra_bots: Collection[str] = ()
) -> Person:
    """Describe the person as these aliases alone show them, so that an alias left out gives nothing away."""
    oldest_first = tuple(sorted(aliases, key=lambda alias: alias.id))
    login, account_id = _newest_account(oldest_first)
    name = _proper_name(oldest_first, mailmaps) or _usual_name(oldest_first) or login
    bot = _mostly_bot(oldest_first, tuple(extra_bots))
    return Person(person_id, name or _fallback_name(person_id, oldest_first), login, account_id, bot, oldest_first)


def _uses(alias: Alias) -> int:
    return max(alias.commits + alias.co_authored, 1)


def _newest_account(aliases: Sequence[Alias]) -> tuple[str | None, int | None]:
    """Return the login and id from GitHub's own answer, which is current, or else from the latest noreply address."""
    login = account_id = None
    for alias in sorted(aliases, key=_recency, reverse=True):
        noreply = parse_noreply(alias.email)
        login = login or alias.login or (noreply.login if noreply else None)
        account_id = account_id or alias.account_id or (noreply.account_id if noreply else None)
    return login, account_id


def _recency(alias: Alias) -> tuple[bool, float, int]:
    return bool(alias.login), alias.last_used.timestamp() if alias.last_used else float("-inf"), alias.id


def _proper_name(aliases: Sequence[Alias], mailmaps: Mapping[int, Mailmap]) -> str | None:
    uses: Counter[str] = Counter()
    for alias in aliases:
        for proper in corrections(alias, mailmaps).values():
            if name := _without_addresses(proper.name):
                uses[name] += _uses(alias)
    return max(uses, key=uses.__getitem__, default=None)


def _usual_name(aliases: Sequence[Alias]) -> str | None:
    scores: Counter[str] = Counter()
    for alias in aliases:
        name = _without_addresses(alias.name)
        if words := name_words(name):
            weight = _FULL_NAME_WEIGHT if len(words) > 1 and " " in name else 1
            # Authors choose their own name; in a trailer someone else may have.
            scores[name] += weight * (2 * alias.commits + alias.co_authored or 1)
    return max(scores, key=lambda name: (not _is_initials(name), scores[name], not name.islower()), default=None)


def _is_initials(name: str) -> bool:
    return len(name) <= 2 and name.isascii()


def _fallback_name(person_id: int, aliases: Sequence[Alias]) -> str:
    """Name a person who has no usable name.

    Even `root` says more than a number. A mailbox is not used, as it gives most of an address away.
    """
    return next((name for alias in aliases if (name := _without_addresses(alias.name))), f"Contributor {person_id}")


def _without_addresses(name: str) -> str:
    return " ".join((_ADDRESS.sub("", name) if "@" in name else name).split())


def _mostly_bot(aliases: Sequence[Alias], extra_bots: Collection[str]) -> bool:
    """Whether most of the aliases' commits are a bot's.

    A person merged by hand with a script of theirs stays a person.
    """
    return 2 * sum(_uses(alias) for alias in aliases if is_bot(alias, extra_bots)) > sum(map(_uses, aliases))


def account_address(account_id: int) -> str:
    """Return the stand-in address of the alias that is an account itself."""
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
    ai_tools: Collection[str] = (),
) -> Iterator[Person]:
    groups = defaultdict(list)
    for alias, membership in aliases:
        groups[membership.person_id].append(alias)
    claimed = {account.login.lower() for account in accounts.values() if account.login}
    for person_id, group in groups.items():
        person = describe_person(person_id, group, mailmaps, (*extra_bots, *ai_tools))
        if person.bot and not any(is_listed(Signature(each.name, each.email), extra_bots) for each in group):
            kinds = (anonymous_kind(Signature(each.name, each.email), ai_tools) for each in group)
            person = replace(person, anonymous=next(filter(None, kinds), None))
        if account := accounts.get(person.account_id or 0):
            was_looked_up = any(alias.account_id in looked_up for alias in group)
            person = replace(person, login=account.login, account=account, was_looked_up=was_looked_up)
            yield replace(person, bot=True) if account.bot else person
        else:
            yield replace(person, login=None) if (person.login or "").lower() in claimed else person
