"""The people whom an audience may see, and finding one by what a user typed."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import cached_property, partial
from typing import NamedTuple, TypeVar

from bot.analysis.identity import logins_of
from bot.analysis.period_parser import BadPeriod, parse_period, resembles_period
from bot.analysis.periods import Period
from bot.analysis.releases import ReleaseIndex
from bot.analysis.text import fold
from bot.errors import CommitcardError
from bot.records import Anonymous, JoinReason, Person, Repository

K = TypeVar("K")
V = TypeVar("V")

_NEAR_ENOUGH = 80
_MAX_SUGGESTIONS = 5

_CJK = "[\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff]"
_SPACE_IN_CJK = re.compile(f"(?<={_CJK}) (?={_CJK})")
_QUOTES = "\"'“”‘’`*,"


Who = str | int
"""A person as someone typed them, or their id."""


Keys = Callable[[Person], Iterable[str]]


class Directory:
    def __init__(
        self, people: Iterable[Person], join_reasons: Mapping[int, JoinReason], hidden: Set[int] = frozenset()
    ) -> None:
        """Index the people. `hidden` holds alias ids."""
        everyone = (each if hidden.isdisjoint(each.alias_ids) else replace(each, hidden=True) for each in people)
        self._by_id = {person.id: person for person in everyone}
        self._by_alias = {key: each for each in self._by_id.values() for key in (each.id, *each.alias_ids)}
        self._indexes: dict[Keys, dict[str, list[Person]]] = {}
        self.join_reasons = join_reasons

    def updated(self, person_ids: Collection[int], now: "Directory") -> "Directory":
        """Return a copy in which some people are as another directory has them. The work grows with their number."""
        former = [self._by_id[key] for key in person_ids if key in self._by_id]
        former_aliases = [key for person in former for key in (person.id, *person.alias_ids)]
        copy = Directory((), _without(self.join_reasons, former_aliases) | dict(now.join_reasons))
        copy._by_id = _without(self._by_id, person_ids) | now._by_id
        copy._by_alias = _without(self._by_alias, former_aliases) | now._by_alias
        for keys_of, index in list(self._indexes.items()):
            touched, added = _index(former, keys_of).keys(), now.index(keys_of)
            copy._indexes[keys_of] = patched = _without(index, touched)
            for key in touched | added.keys():
                kept = (each for each in index.get(key, ()) if each.id not in person_ids)
                if holders := sorted((*kept, *added.get(key, ())), key=_rank):
                    patched[key] = holders
        return copy

    @cached_property
    def people(self) -> list[Person]:
        """Those who are listed, the busiest first."""
        return sorted((person for person in self._by_id.values() if person.listed), key=_rank)

    def index(self, keys_of: Keys) -> Mapping[str, list[Person]]:
        """Return the listed people under each of their keys, the busiest first. It is built once for each function."""
        if keys_of not in self._indexes:
            self._indexes[keys_of] = _index(self.people, keys_of)
        return self._indexes[keys_of]

    @cached_property
    def with_hidden(self) -> "Directory":
        """The directory with hidden people in it: for changing a record, never for showing one."""
        if not (shown := {each.id: replace(each, hidden=False) for each in self.hidden}):
            return self
        self.index(_addresses)  # built here, it is kept across updates, and the copy needs only a patch
        return self.updated(shown, Directory(shown.values(), self.join_reasons))

    @property
    def hidden(self) -> list[Person]:
        return [person for person in self._by_id.values() if person.hidden]

    def by_address(self, address: str) -> list[Person]:
        return self._under(fold(address), _addresses)

    def owner_of(self, alias_id: int) -> Person:
        """Return the person behind an alias, even a bot or someone hidden."""
        return self._by_alias[alias_id]

    def by_id(self, person_id: int) -> Person | None:
        """Find a listed person. The id of someone who has since been joined to an older person still leads to them."""
        person = self._by_alias.get(person_id)
        return person if person and person.listed else None

    def anonymous(self, alias_id: int) -> Anonymous | None:
        """Tell whether an alias's commits count for their repository, and for no person."""
        return self._by_alias[alias_id].anonymous if alias_id in self._by_alias else None

    @cached_property
    def automation(self) -> list[int]:
        """The aliases of bots whose commits are in no answer."""
        return [key for key, person in self._by_alias.items() if person.bot and not person.anonymous]

    def name_of(self, alias_id: int) -> str | None:
        person = self.by_id(alias_id)
        return person.name if person else None

    def by_account(self, account_id: int) -> Person | None:
        return next((p for p in self.people if any(alias.account_id == account_id for alias in p.aliases)), None)

    def exactly(self, who: Who) -> list[Person]:
        """Return those whom the text names exactly. A name or login in use now outranks one from the past."""
        if isinstance(who, int):
            return [person] if (person := self.by_id(who)) else []
        if match := re.fullmatch(r"person:(\d{1,18})", who, re.ASCII | re.IGNORECASE):
            return self.exactly(int(match[1]))
        if login := explicit_login(who):
            found = self._under(login.lower(), _logins) or self._under(login.lower(), _former_logins)
            if found or not who.startswith("@"):
                return found
        if signature := re.fullmatch(r"(.*?) ?<(\S+@\S+)>", who):
            return self.by_address(signature[2]) or self.exactly(signature[1])
        key = _name_key(who.removeprefix("@"))
        found = self._under(key, _logins, _names, _addresses) or self._under(key, _former_logins, _co_author_names)
        return sorted({person.id: person for person in found}.values(), key=lambda person: -person.commits)

    def near(self, who: str) -> list[Person]:
        """Suggest people, best first: names that hold all the words, then names spelt almost alike."""
        from rapidfuzz import fuzz, process

        key = fold(explicit_login(who) or who)
        words, spellings = set(_words(key)), self.index(_spellings)
        texts = [text for text in spellings if max(words, key=len) in text] if words else []
        holding = sorted((each for text in texts if words <= set(_words(text)) for each in spellings[text]), key=_rank)
        alike = process.extract(
            key, list(spellings), scorer=fuzz.token_sort_ratio, score_cutoff=_NEAR_ENOUGH, limit=None
        )
        alike.sort(key=lambda match: (-match[1], _rank(spellings[match[0]][0])))
        found = [*holding, *(person for text, _, _ in alike for person in spellings[text])]
        return list({person.id: person for person in found}.values())[:_MAX_SUGGESTIONS]

    def _under(self, key: str, *indexes: Keys) -> list[Person]:
        return [person for keys_of in indexes for person in self.index(keys_of).get(key, ())]


def _rank(person: Person) -> tuple[int, int]:
    return -person.commits, person.id


def _index(people: Iterable[Person], keys_of: Keys) -> dict[str, list[Person]]:
    index: dict[str, list[Person]] = {}
    for person in people:
        for key in set(filter(None, keys_of(person))):
            index.setdefault(key, []).append(person)
    return index


def _without(mapping: Mapping[K, V], keys: Iterable[K]) -> dict[K, V]:
    copy = dict(mapping)
    for key in keys:
        copy.pop(key, None)
    return copy


def _name_key(name: str) -> str:
    """Fold a name, and drop what people type in more than one way: apostrophes, a last full stop, a space in CJK."""
    key = fold(name).rstrip(".")
    return key if key.isascii() else _SPACE_IN_CJK.sub("", key).replace("’", "'")


def _logins(person: Person) -> Iterable[str]:
    return [fold(person.login or "")]


def _former_logins(person: Person) -> Iterable[str]:
    """List earlier logins. A login that GitHub says someone has given up may be a stranger's by now."""
    return [fold(login) for each in person.aliases for login in logins_of(each) if person.login and not person.account]


def _names(person: Person) -> Iterable[str]:
    return map(_name_key, [person.name, *(alias.name for alias in person.aliases if alias.commits)])


def _co_author_names(person: Person) -> Iterable[str]:
    return [_name_key(alias.name) for alias in person.aliases]


def _addresses(person: Person) -> Iterable[str]:
    return [fold(alias.email) for alias in person.aliases if "@" in alias.email]


def _spellings(person: Person) -> Iterable[str]:
    return map(fold, [person.name, person.login or "", *(each.name for each in person.aliases if "@" not in each.name)])


def explicit_login(who: str) -> str | None:
    """Return the login in `github:LOGIN`, `@LOGIN` or a profile URL."""
    prefix = r"github:|@|https?://[^/\s]+/|(?:www\.)?github\.com/"
    match = re.fullmatch(rf"(?:{prefix})([\w-]+)/?(?:[?#]\S*)?", who, re.ASCII | re.IGNORECASE)
    return match[1] if match else None


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text)


class PersonGone(CommitcardError):
    def __init__(self) -> None:
        super().__init__("I have no card for that person here; ask for them by name.")


class PersonQuery(NamedTuple):
    who: str
    period: Period | None


class NoSinglePerson(CommitcardError):
    """The words match nobody or several people. `candidates` are those to choose from."""

    def __init__(self, query: PersonQuery, candidates: Sequence[Person], *, exact: bool) -> None:
        self.who, self.period = query
        self.candidates = candidates
        self.exact = exact
        if exact:
            super().__init__(f"“{self.who}” could be {len(candidates)} people; choose one.")
        elif candidates:
            super().__init__(f"I know nobody called “{self.who}”; did you mean one of these?")
        else:
            super().__init__(f"I know nobody called “{self.who}”; check the spelling, or track their repository.")

    @property
    def login(self) -> str:
        """What to ask GitHub for."""
        return explicit_login(self.who) or self.who

    @property
    def needs_lookup(self) -> bool:
        """Whether to ask GitHub: when no name is near, or when the words could only be an account."""
        return not self.exact and (not self.candidates or explicit_login(self.who) is not None)


def find_person(
    text: str, directory: Directory, today: date, releases: ReleaseIndex | None = None
) -> tuple[Person, Period | None]:
    words = [word for typed in text.split() if (word := typed.strip(_QUOTES))]
    splits = list(_splits(words, today))
    for query in splits:
        matches = directory.exactly(query.who)
        if len(matches) > 1:
            raise NoSinglePerson(query, matches, exact=True)
        if matches:
            return matches[0], query.period
    for cut in range(len(words) - 1, 0, -1):
        who, rest = " ".join(words[:cut]), " ".join(words[cut:])
        if resembles_period(rest) and (matches := directory.exactly(who)):
            period = (releases or ReleaseIndex()).parse_period(rest, today, partial(has_worked_in, matches))
            if len(matches) > 1:
                raise NoSinglePerson(PersonQuery(who, period), matches, exact=True)
            return matches[0], period
    # With nobody to go by, the period takes as many words as it can.
    raise NoSinglePerson(splits[-1], directory.near(splits[-1].who), exact=False)


def has_worked_in(people: Iterable[Person], repository: Repository) -> bool:
    return any(repository.id in alias.repositories for person in people for alias in person.aliases)


def find_one(who: Who, directory: Directory) -> Person:
    """Find exactly one person, where no period can follow."""
    if isinstance(who, str):
        who = " ".join(word.strip(_QUOTES) for word in who.split())
    if len(matches := directory.exactly(who)) == 1:
        return matches[0]
    if isinstance(who, int):
        raise PersonGone
    problem = f"“{who}” could be {len(matches)} people" if matches else f"I know nobody called “{who}”"
    choices = " or ".join(f"`person:{each.id}` ({each.login or each.name})" for each in matches or directory.near(who))
    raise CommitcardError(
        f"{problem}, so nothing has changed; {f'try {choices}' if choices else 'check the spelling'}."
    )


def _splits(words: Sequence[str], today: date) -> Iterator[PersonQuery]:
    """Yield every way to split the words, the longest name first."""
    yield PersonQuery(" ".join(words), None)
    for cut in range(len(words) - 1, 0, -1):
        with suppress(BadPeriod):
            yield PersonQuery(" ".join(words[:cut]), parse_period(" ".join(words[cut:]), today))
