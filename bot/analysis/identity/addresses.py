"""What an email address says about its user."""

import re

from config.vocabulary import mail

_DOMAIN = re.compile(r"(?:[\w-]+\.)+[^\W\d_]{2,}")
_NO_REPLY = re.compile(r"no[-_.]?reply|do[-_.]?not[-_.]?reply")


def is_placeholder(address: str) -> bool:
    """Whether strangers could come by this lower-cased address: `root@localhost`, `you@example.com`."""
    mailbox, _, domain = address.rpartition("@")
    if not mailbox or not domain:
        return True
    if not mailbox.isalpha():
        mailbox = mailbox.replace(".", "").replace("-", "").replace("_", "")
    if mailbox in mail.PLACEHOLDER_MAILBOXES or ("reply" in mailbox and _NO_REPLY.search(mailbox)):
        return True
    return mailbox in mail.ROLE_MAILBOXES and (domain in mail.SAMPLE_DOMAINS or is_machine(domain))


def is_machine(domain: str) -> bool:
    """Whether this is a computer's name, not a place that receives mail."""
    host, _, ending = domain.rpartition(".")
    return not host or ending in mail.MACHINE_ENDINGS


def organization_of(email: str) -> str | None:
    """The domain of an employer or school, without subdomains: `cs.ox.ac.uk` gives `ox.ac.uk`."""
    address = email.strip().lower()
    domain = address.rpartition("@")[2]
    if is_placeholder(address) or is_machine(domain) or not _DOMAIN.fullmatch(domain) or _NO_REPLY.search(domain):
        return None
    labels = domain.split(".")
    ending = 2 if len(labels) > 2 and len(labels[-1]) == 2 and labels[-2] in mail.SECOND_LEVELS else 1
    registered = ".".join(labels[-ending - 1 :])
    public = labels[-ending - 1] in mail.PUBLIC_BRANDS or not mail.PUBLIC_HOSTS.isdisjoint((domain, registered))
    return None if public or registered in mail.SAMPLE_DOMAINS else registered
