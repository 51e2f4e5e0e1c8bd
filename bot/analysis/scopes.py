"""What a digest covers: repositories, patterns or a team."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from fnmatch import fnmatchcase
from itertools import takewhile
from typing import Self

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
        super().__init__(f"“{word}” is no {wanted} that I can show you; `status` lists the repositories.")


@dataclass(frozen=True, slots=True)
class Scope:
    """The repositories that a digest covers; with no pattern, all. A team narrows them to its members' work."""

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
        needed = (one for one in patterns if "*" in one or not any(_matches(one, other) for other in patterns - {one}))
        return cls(tuple(sorted(needed)), teams.pop().removeprefix(_TEAM) if teams else None)

    @property
    def code(self) -> str:
        """One spelling for each scope, by which a digest is known to have been posted."""
        return " ".join([_TEAM + self.team, *self.patterns] if self.team else self.patterns)

    def covers(self, repository: str) -> bool:
        return not self.patterns or any(_matches(repository.lower(), pattern) for pattern in self.patterns)


@dataclass(frozen=True, slots=True)
class ScopeParser:
    """Parses typed scopes, knowing only the names that one audience may see."""

    repositories: Collection[str]
    teams: Collection[str]
    releases: ReleaseIndex = field(default_factory=ReleaseIndex)

    def knows(self, word: str) -> bool:
        return self._term(word) is not None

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
        word = word.lower()
        if word.removeprefix(_TEAM) in self.teams:
            return _TEAM + word.removeprefix(_TEAM)
        names = [name.lower() for name in self.repositories]
        # As typed, as an organisation, and as a name without its owner.
        for pattern in (word, f"{word.rstrip('/')}/*", f"*/{word}"):
            if found := [name for name in names if _matches(name, pattern)]:
                return found[0] if len(found) == 1 and pattern == f"*/{word}" and "*" not in word else pattern
        return None


def split_words(text: str) -> list[str]:
    """Split typed names. People separate names with commas too, and set them as code."""
    return [word for typed in text.replace(",", " ").split() if (word := typed.strip("`\"'“”"))]


def _matches(name: str, pattern: str) -> bool:
    """Whether a name matches a pattern, in which only `*` is special."""
    return "?" not in pattern and "[" not in pattern and fnmatchcase(name, pattern)
