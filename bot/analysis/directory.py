"""Everyone whom an audience may know of, and finding them by what people type."""

import re
from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import replace
from functools import cached_property

from bot.analysis.identity import logins_of
from bot.analysis.text import fold
from bot.records import JoinReason, Person

_NEAR_ENOUGH = 80
_MOST_SUGGESTIONS = 5


class Directory:
    def __init__(
        self, people: Iterable[Person], join_reasons: Mapping[int, JoinReason], hidden: Set[int] = frozenset()
    ) -> None:
        """`hidden` holds alias ids."""
        self._as_described = list(people)
        everyone = [
            each if hidden.isdisjoint(each.alias_ids) else replace(each, hidden=True) for each in self._as_described
        ]
        self._by_alias = {key: person for person in everyone for key in (person.id, *person.alias_ids)}
        self.join_reasons = join_reasons
        self.people = sorted((person for person in everyone if person.listed), key=lambda p: (-p.commits, p.id))

    @cached_property
    def with_hidden(self) -> "Directory":
        """For changing a record, never for showing one."""
        return Directory(self._as_described, self.join_reasons)

    def by_address(self, address: str) -> list[Person]:
        return self._addresses.get(fold(address), [])

    def owner_of(self, alias_id: int) -> Person:
        """Bots and hidden people included."""
        return self._by_alias[alias_id]

    def by_id(self, person_id: int) -> Person | None:
        """The id of someone who has since been joined to an older person still leads to them."""
        person = self._by_alias.get(person_id)
        return person if person and person.listed else None

    def by_account(self, account_id: int) -> Person | None:
        return next((p for p in self.people if any(alias.account_id == account_id for alias in p.aliases)), None)

    def exactly(self, who: str) -> list[Person]:
        """Those whom the text names exactly. A name or login in use now outranks one from the past."""
        if match := re.fullmatch(r"person:(\d{1,18})", who, re.ASCII | re.IGNORECASE):
            return [person] if (person := self.by_id(int(match[1]))) else []
        if login := explicit_login(who):
            return self._logins.get(login.lower()) or self._former_logins.get(login.lower(), [])
        key = fold(who)
        current = [*self._logins.get(key, []), *self._names.get(key, []), *self._addresses.get(key, [])]
        found = current or [*self._former_logins.get(key, []), *self._co_author_names.get(key, [])]
        return sorted({person.id: person for person in found}.values(), key=lambda person: -person.commits)

    def near(self, who: str) -> list[Person]:
        """Suggestions, best first: names that hold all the words, then names spelt almost alike."""
        from rapidfuzz import fuzz, process

        key = fold(explicit_login(who) or who)
        words = set(_words(key))
        spellings = self._spellings
        holding = [person for text in spellings if words and words <= set(_words(text)) for person in spellings[text]]
        holding.sort(key=lambda person: -person.commits)
        alike = process.extract(key, list(spellings), scorer=fuzz.token_sort_ratio, score_cutoff=_NEAR_ENOUGH)
        found = [*holding, *(person for text, _, _ in alike for person in spellings[text])]
        return list({person.id: person for person in found}.values())[:_MOST_SUGGESTIONS]

    @cached_property
    def _logins(self) -> dict[str, list[Person]]:
        return self._index(lambda person: [person.login or ""])

    @cached_property
    def _former_logins(self) -> dict[str, list[Person]]:
        """A login that GitHub says someone has given up may be a stranger's by now."""
        return self._index(
            lambda p: [login for alias in p.aliases for login in logins_of(alias) if p.login and not p.account]
        )

    @cached_property
    def _names(self) -> dict[str, list[Person]]:
        return self._index(lambda person: [person.name, *(alias.name for alias in person.aliases if alias.commits)])

    @cached_property
    def _co_author_names(self) -> dict[str, list[Person]]:
        return self._index(lambda person: [alias.name for alias in person.aliases])

    @cached_property
    def _addresses(self) -> dict[str, list[Person]]:
        return self._index(lambda person: [alias.email for alias in person.aliases if "@" in alias.email])

    @cached_property
    def _spellings(self) -> dict[str, list[Person]]:
        return self._index(lambda p: [p.name, p.login or "", *(a.name for a in p.aliases if "@" not in a.name)])

    def _index(self, keys_of: Callable[[Person], Iterable[str]]) -> dict[str, list[Person]]:
        index: dict[str, list[Person]] = {}
        for person in self.people:
            for key in dict.fromkeys(fold(text) for text in keys_of(person) if text):
                index.setdefault(key, []).append(person)
        return index


def explicit_login(who: str) -> str | None:
    """The login in `github:LOGIN`, `@LOGIN` or a profile URL."""
    prefix = r"github:|@|https?://[^/\s]+/|(?:www\.)?github\.com/"
    match = re.fullmatch(rf"(?:{prefix})([\w-]+)/?(?:[?#]\S*)?", who, re.ASCII | re.IGNORECASE)
    return match[1] if match else None


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text)
