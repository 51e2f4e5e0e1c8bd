"""Addresses that several people use: a team's, a relay's, or the one left on a shared machine."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from bot.analysis.identity.addresses import is_machine
from bot.analysis.identity.clues import Clues
from bot.analysis.identity.names import Words, could_be_same, resemble
from config.vocabulary.mail import TEAM_MAILBOXES

# More unrelated names than this on one address are a crowd, even if all are handles.
_MOST_NICKNAMES = 4
# Past this many spellings, an address is taken for a relay without comparing them.
_MOST_SPELLINGS = 20


def is_shared(address: str, users: Sequence[Clues]) -> bool:
    """Whether clearly different people use an address. A handle beside a name is usually a nickname."""
    spellings = list(dict.fromkeys(clues.words for clues in users if clues.words))
    if len(spellings) < 2:
        return False
    if len(spellings) > _MOST_SPELLINGS:
        return True
    unrelated = sum(not any(resemble(words, seen) for seen in spellings[:n]) for n, words in enumerate(spellings))
    pairs = combinations(_full_names(users), 2)
    mailbox, _, domain = address.rpartition("@")
    if mailbox in TEAM_MAILBOXES or is_machine(domain):
        return unrelated > 1 or not all(could_be_same(*pair) for pair in pairs)
    return unrelated > _MOST_NICKNAMES or not all(resemble(*pair) for pair in pairs)


def split_by_name(users: Sequence[Clues]) -> Iterable[list[Clues]]:
    """The people on a shared address. A short form goes with the full name it abridges, if there is just one."""
    full_names = _full_names(users) if len(users) <= _MOST_SPELLINGS else set()
    people: defaultdict[str, list[Clues]] = defaultdict(list)
    for clues in users:
        if clues.words:
            fitting = [name for name in full_names if could_be_same(clues.words, name)]
            people["".join(sorted(fitting[0] if len(fitting) == 1 else clues.words))].append(clues)
    return people.values()


def _full_names(users: Sequence[Clues]) -> set[Words]:
    """Those in Latin letters, since a name in another script may be the same name."""
    return {clues.words for clues in users if clues.is_named and "".join(clues.words).isascii()}
