"""What an email address says about its user."""

import re
from functools import lru_cache

from config.vocabulary import mail
from config.vocabulary.names import GIVEN_NAMES

_DOMAIN = re.compile(r"(?:[\w-]+\.)+[^\W\d_]{2,}")
_NO_REPLY = re.compile(r"no[-_.]?reply|do[-_.]?not[-_.]?reply")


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
    """One spelling for all that reach a mailbox. Public hosts ignore a `+tag`, and Gmail ignores dots too."""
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
    """The domain of an employer or school, without subdomains: `cs.ox.ac.uk` gives `ox.ac.uk`."""
    address = email.strip().lower()
    domain = address.rpartition("@")[2]
    if is_placeholder(address) or is_machine(domain) or not _DOMAIN.fullmatch(domain) or _NO_REPLY.search(domain):
        return None
    registered = _registered(domain)
    return None if is_public(domain) or registered in mail.SAMPLE_DOMAINS else registered


def _registered(domain: str) -> str:
    labels = domain.split(".")
    under_country = len(labels) > 2 and len(labels[-1]) == 2 and labels[-2] in mail.SECOND_LEVELS
    return ".".join(labels[-3 if under_country else -2 :])
