"""What a digest covers: repositories, patterns, folders or a team."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from fnmatch import fnmatchcase
from itertools import takewhile
from typing import Self

from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.analysis.period_parser import BadPeriod, resembles_period
from bot.analysis.periods import Period
from bot.analysis.releases import ReleaseIndex, is_version_tag
from bot.errors import CommitcardError

_TEAM = "team:"
_EVERYTHING = frozenset({"*", "*/*"})


class UnknownScope(CommitcardError):
    """A word names no scope.

    It reads the same for a name that the audience may not see as for one that does not exist.
    """

    def __init__(self, word: str, wanted: str = "repository or team") -> None:
        folder = ", and a folder is written `owner/name:path`" if "/" in word and ":" not in word else ""
        super().__init__(f"“{word}” is no {wanted} that I can show you; `status` lists the repositories{folder}.")


@dataclass(frozen=True, slots=True)
class Scope:
    """The repositories that a digest covers; with no pattern, all. A team narrows them to its members' work.

    A pattern may be one repository with a folder: `acme/core:services/payments`.
    """

    patterns: tuple[str, ...] = ()
    team: str | None = None

    @classmethod
    def of(cls, terms: Iterable[str]) -> Self:
        """Build a scope from the words of a `code`, in any order."""
        given = set(terms)
        teams = {term for term in given if term.startswith(_TEAM)}
        if len(teams) > 1:
            raise CommitcardError("A digest covers one team; ask for one digest for each.")
        patterns = set() if given & _EVERYTHING else given - teams
        needed = (one for one in patterns if not any(_includes(other, one) for other in patterns - {one}))
        return cls(tuple(sorted(needed)), teams.pop().removeprefix(_TEAM) if teams else None)

    @property
    def code(self) -> str:
        """One spelling for each scope, by which a digest is known to have been posted."""
        return " ".join([_TEAM + self.team, *self.patterns] if self.team else self.patterns)

    def covers(self, repository: str) -> bool:
        return not self.patterns or any(matches(repository.lower(), each.partition(":")[0]) for each in self.patterns)

    def folders_in(self, repository: str) -> list[str]:
        places = (pattern.partition(":") for pattern in self.patterns)
        return [path for name, _, path in places if path and name == repository.lower()]


@dataclass(frozen=True, slots=True)
class ScopeParser:
    """Parses typed scopes, knowing only the names that one audience may see."""

    repositories: Collection[str]
    teams: Collection[str]
    releases: ReleaseIndex = field(default_factory=ReleaseIndex)

    def knows(self, word: str) -> bool:
        return self._term(word) is not None

    def team_near(self, word: str) -> str | None:
        near = process.extractOne(word.lower(), self.teams, scorer=OSA.distance, score_cutoff=1)
        return near[0] if near and len(word) > 3 else None

    def scope(self, words: Sequence[str]) -> Scope:
        if unknown := [word for word in words if not self.knows(word)]:
            raise UnknownScope(unknown[0])
        return Scope.of(filter(None, map(self._term, words)))

    def scope_and_period(self, words: Sequence[str], today: date) -> tuple[Scope, Period | None]:
        """Read `[SCOPE] [PERIOD]`."""
        known = list(takewhile(self.knows, words))
        rest = words[len(known) :]
        scope = self.scope(known)
        try:
            return scope, self.period(" ".join(rest), scope, today) if rest else None
        except BadPeriod:
            first = rest[0].split("..")[0]
            if not (rest[0][0].isdigit() or is_version_tag(first) or (first.isalpha() and resembles_period(first))):
                raise UnknownScope(rest[0], "repository, team or period") from None
            raise

    def period(self, text: str, scope: Scope, today: date) -> Period:
        return self.releases.parse_period(text, today, lambda repository: scope.covers(repository.name))

    def _term(self, word: str) -> str | None:
        if (team := word.lower().removeprefix(_TEAM)) in self.teams:
            return _TEAM + team
        word, _, path = word.partition(":")
        found, path = self._pattern(word.lower()), path.removeprefix("./").strip("/")
        return None if not found or (path and "*" in found) else f"{found}:{path}" if path else found

    def _pattern(self, word: str) -> str | None:
        names = [name.lower() for name in self.repositories]
        # As typed, as an organisation, and as a name without its owner.
        for pattern in (word, f"{word.rstrip('/')}/*", f"*/{word}"):
            if found := [name for name in names if matches(name, pattern)]:
                return found[0] if len(found) == 1 and pattern == f"*/{word}" and "*" not in word else pattern
        return None


def _includes(outer: str, inner: str) -> bool:
    name = inner.partition(":")[0]
    return inner.startswith(f"{outer}/") if ":" in outer else "*" not in name and matches(name, outer)


def matches(name: str, pattern: str) -> bool:
    """Whether a name matches a pattern, in which only `*` is special."""
    return "?" not in pattern and "[" not in pattern and fnmatchcase(name, pattern)
