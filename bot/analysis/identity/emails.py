"""What an email address says about its user: account, organisation, or nothing."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from publicsuffixlist import PublicSuffixList

from bot.records import Alias
from config.vocabulary import mail
from config.vocabulary.names import GIVEN_NAMES

# Enterprise hosts follow github.com's pattern. GitLab borrows the host's form, but its accounts are not GitHub's.
_NOREPLY = re.compile(r"(?:(\d{1,18})\+)?([\w.-]+(?:\[bot\])?)@users\.noreply\.(?!gitlab\.)(.+)", re.IGNORECASE)
_NOBODYS_LOGINS = frozenset({"ghost", "username", "user", "noreply"})

_DOMAIN = re.compile(r"(?:[\w-]+\.)+[^\W\d_]{2,}")
_NO_REPLY = re.compile(r"no[-_.]?reply|do[-_.]?not[-_.]?reply")


class Noreply(NamedTuple):
    """`ID+LOGIN@users.noreply.HOST`. Addresses from before July 2017 have no id."""

    account_id: int | None
    login: str
    host: str


def parse_noreply(email: str) -> Noreply | None:
    match = "@users.noreply." in email.lower() and _NOREPLY.fullmatch(email)
    if not match or match[2].lower() in _NOBODYS_LOGINS:
        return None
    return Noreply(int(match[1]) if match[1] else None, match[2], match[3].lower())


def logins_of(alias: Alias) -> tuple[str, ...]:
    """Return an alias's logins in lower case: the one that GitHub reported, then the one in a noreply address."""
    noreply = parse_noreply(alias.email)
    logins = alias.login, noreply and noreply.login
    return tuple(dict.fromkeys(login.lower() for login in logins if login))


def is_placeholder(address: str) -> bool:
    """Whether strangers could come by this lower-cased address: `root@localhost`, `you@example.com`."""
    mailbox, _, domain = address.rpartition("@")
    if not domain or not mailbox.strip("?-_. "):
        return True
    if domain.startswith("users.noreply."):
        mailbox = mailbox.rpartition("+")[2]
    if not mailbox.isalpha():
        mailbox = mailbox.replace(".", "").replace("-", "").replace("_", "")
    if mailbox in mail.PLACEHOLDER_MAILBOXES or ("reply" in mailbox and _NO_REPLY.search(mailbox)):
        return True
    if mailbox in mail.PERSONAL_MAILBOXES or mailbox in mail.TEAM_MAILBOXES:
        return domain in mail.SAMPLE_DOMAINS or domain in mail.FORGES or is_public(domain) or is_machine(domain)
    # Git makes up `david@David-PC` for every David.
    return mailbox in GIVEN_NAMES and (domain in mail.SAMPLE_DOMAINS or is_machine(domain))


def canonical(email: str) -> str:
    """Return one spelling for all that reach a mailbox. Public hosts ignore a `+tag`, and Gmail ignores dots too."""
    address = email.strip().lower()
    mailbox, _, domain = address.rpartition("@")
    if domain in mail.GMAIL_HOSTS:
        return mailbox.partition("+")[0].replace(".", "") + "@gmail.com"
    return f"{mailbox.partition('+')[0]}@{domain}" if "+" in mailbox and is_public(domain) else address


def is_machine(domain: str) -> bool:
    """Whether this is a computer's name, not a place that receives mail."""
    host, _, ending = domain.rpartition(".")
    return not host or ending in mail.MACHINE_ENDINGS


def is_public(domain: str) -> bool:
    """Whether anyone can have an address here."""
    registered = _registered(domain)
    brand = registered.partition(".")[0]
    return domain in mail.PUBLIC_HOSTS or registered in mail.PUBLIC_HOSTS or brand in mail.PUBLIC_BRANDS


@lru_cache(2**14)
def organization_of(email: str) -> str | None:
    """Return the domain of an employer or school, without subdomains: `cs.ox.ac.uk` gives `ox.ac.uk`."""
    address = email.strip().lower()
    domain = address.rpartition("@")[2]
    if is_placeholder(address) or is_machine(domain) or not _DOMAIN.fullmatch(domain) or _NO_REPLY.search(domain):
        return None
    registered = _registered(domain)
    return None if is_public(domain) or registered in mail.SAMPLE_DOMAINS else registered


@lru_cache(2**14)
def _registered(domain: str) -> str:
    return _public_suffixes().privatesuffix(domain) or domain


@cache
def _public_suffixes() -> PublicSuffixList:
    # The list's private section holds hosting companies, whose own staff have addresses there.
    return PublicSuffixList(only_icann=True)
