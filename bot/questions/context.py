"""What a question's words may refer to, for one audience."""

import re
import sys
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.analysis.directory import Directory
from bot.analysis.releases import ReleaseIndex
from bot.analysis.text import fold
from bot.records import Person, Repository

_WORD = re.compile(r"[^\W_]+")
# Fewer uses than this may be somebody's slip of the finger, or a name in a thank-you.
_ESTABLISHED = 3
_MIN_HANDLE_LENGTH = 5
_MIN_MISSPELT_LENGTH = 7


class WordIndex:
    """The words of the history itself, and the parts of people's names."""

    def __init__(self, directory: Directory, counts: Collection[Mapping[str, int]]) -> None:
        """`counts` holds what `count_words` gives for each repository."""
        self._directory = directory
        self._counts = counts

    def partly_named(self, words: str) -> list[Person]:
        """By first name; failing that by another part of the name, the name in the other order, or an address."""
        index = self._directory.index
        people = index(_first_names).get(words) or index(_other_names).get(words) or []
        if not people and len(words) >= _MIN_HANDLE_LENGTH and not self.is_established(words):
            people = index(_mailboxes).get(words, [])
        return [person for person in people if person.commits] or people

    def word_near(self, word: str) -> str | None:
        """Return the word of the history that a long word is one letter off, unless it is there itself."""
        if len(word) < _MIN_MISSPELT_LENGTH or self.occurs(word):
            return None
        near = process.extract(word, self._words, scorer=OSA.distance, score_cutoff=1, limit=None)
        fitting = (
            each for each, _, _ in near if (each[0], each[-1]) == (word[0], word[-1]) and self.is_established(each)
        )
        return max(sorted(fitting), key=self._uses, default=None)

    def occurs(self, word: str, times: int = 1) -> bool:
        parts = _WORD.findall(word)
        return bool(parts) and all(
            self._uses(part) + self._uses(part.removesuffix("s") if part.endswith("s") else f"{part}s") >= times
            for part in parts
        )

    def is_established(self, word: str) -> bool:
        return self.occurs(word, _ESTABLISHED)

    def _uses(self, word: str) -> int:
        return sum(counts.get(word, 0) for counts in self._counts)

    @cached_property
    def _words(self) -> list[str]:
        return list(set().union(*self._counts))


def count_words(texts: Iterable[str]) -> Counter[str]:
    """Count the words of commit subjects and paths. They are interned, since most are in many repositories."""
    return Counter(map(sys.intern, _WORD.findall("\n".join(texts).lower())))


def _full_names(person: Person) -> list[list[str]]:
    spellings = {person.name, *(alias.name for alias in person.aliases if alias.commits)}
    # What follows a bar or a bracket is a slogan or an employer, and no name.
    return [words for name in spellings if len(words := _WORD.findall(fold(re.split(r"[|(\[@]", name)[0]))) > 1]


def _first_names(person: Person) -> list[str]:
    return [next((word for word in words if len(word) > 1), words[0]) for words in _full_names(person)]


def _other_names(person: Person) -> list[str]:
    return [
        key
        for words in _full_names(person)
        for key in (*words[1:], " ".join(words[::-1]), f"{words[0]} {words[-1]}", " ".join(words[:2]))
    ]


def _mailboxes(person: Person) -> list[str]:
    """List what a person's addresses begin with, which for most people is their login."""
    return [fold(alias.email).partition("@")[0] for alias in person.aliases if alias.commits]


@dataclass(frozen=True, slots=True)
class ParseContext:
    directory: Directory
    words: WordIndex
    repositories: Sequence[Repository]
    today: date
    teams: Mapping[str, Collection[int]] = field(default_factory=dict)
    """Each team's people, by any of their alias ids."""
    links: Mapping[str, int] = field(default_factory=dict)
    """The person behind `me`, and behind each `<@U123>` in the question, where that is known."""
    releases: ReleaseIndex = field(default_factory=ReleaseIndex)
