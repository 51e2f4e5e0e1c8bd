"""Who works where, as far as GitHub's company field and the domains of addresses tell."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from bot.analysis.identity import organization_of
from bot.analysis.text import fold
from bot.records import Commit, Person

_LEGAL_FORM = re.compile(r"(?:\W+(?:inc|llc|ltd|gmbh|corp|corporation|co))*\W*$")
_NO_COMPANY = frozenset(
    {"", "none", "n/a", "self", "self-employed", "freelance", "freelancer", "independent", "student"}
)


class Organizations:
    def __init__(self, people: Iterable[Person]) -> None:
        self._members: dict[str, list[Person]] = defaultdict(list)
        for person in people:
            domains = (organization_of(alias.email) for alias in person.aliases)
            for key in {_key(name) for name in (_company(person), *domains) if name}:
                self._members[key].append(person)

    def members_of(self, names: Iterable[str]) -> list[Person]:
        return list({person.id: person for name in names for person in self._members.get(_key(name), ())}.values())


def affiliations(person: Person, commits: Sequence[Commit]) -> list[str]:
    """Their company, then the domain under which they wrote most of these commits, as people change employers."""
    domains = {alias.id: domain for alias in person.aliases if (domain := organization_of(alias.email))}
    used = (domains[alias] for c in reversed(commits) for alias in (c.author, *c.co_authors) if alias in domains)
    usual = [domain for domain, _ in Counter(used).most_common(1)]
    return [company, *usual] if (company := _company(person)) else usual


def _company(person: Person) -> str | None:
    """The field is free text: `@acme`, `Freelance`, even an address."""
    name = (person.company or "").strip().lstrip("@").partition(" @")[0].strip(" ,")
    return None if "@" in name or _key(name) in _NO_COMPANY else name


def _key(name: str) -> str:
    return _LEGAL_FORM.sub("", fold(name))
