"""The GitHub account that an alias shows."""

import re
from typing import NamedTuple

from bot.records import Alias

# Enterprise hosts follow github.com's pattern. GitLab borrows the host's form, but its accounts are not GitHub's.
_NOREPLY = re.compile(r"(?:(\d{1,18})\+)?([\w.-]+(?:\[bot\])?)@users\.noreply\.(?!gitlab\.)(.+)", re.IGNORECASE)
_NOBODYS_LOGINS = frozenset({"ghost", "username", "user", "noreply"})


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
    """In lower case: the login that GitHub reported, then the one in a noreply address."""
    noreply = parse_noreply(alias.email)
    logins = alias.login, noreply and noreply.login
    return tuple(dict.fromkeys(login.lower() for login in logins if login))
