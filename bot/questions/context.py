"""What a question's words may refer to, for one audience."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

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

    def __init__(self, directory: Directory, texts: Iterable[str]) -> None:
        """`texts` are commit subjects and paths."""
        self._uses = Counter(_WORD.findall("\n".join(texts).lower()))
        self._first: dict[str, list[Person]] = {}
        self._other: dict[str, list[Person]] = {}
        self._handles: dict[str, list[Person]] = {}
        for person in directory.people:
            spellings = {person.name, *(alias.name for alias in person.aliases if alias.commits)}
            # What follows a bar or a bracket is a slogan or an employer, and no name.
            names = [
                words for name in spellings if len(words := _WORD.findall(fold(re.split(r"[|(\[@]", name)[0]))) > 1
            ]
            for first in {next((word for word in words if len(word) > 1), words[0]) for words in names}:
                self._first.setdefault(first, []).append(person)
            for key in {
                key
                for words in names
                for key in (*words[1:], " ".join(words[::-1]), f"{words[0]} {words[-1]}", " ".join(words[:2]))
            }:
                self._other.setdefault(key, []).append(person)
            # Most people's login is what their address begins with.
            for handle in {fold(alias.email).partition("@")[0] for alias in person.aliases if alias.commits}:
                if len(handle) >= _MIN_HANDLE_LENGTH and not self.is_established(handle):
                    self._handles.setdefault(handle, []).append(person)

    def partly_named(self, words: str) -> list[Person]:
        """By first name; failing that by another part of the name, the name in the other order, or an address."""
        people = self._first.get(words) or self._other.get(words) or self._handles.get(words, [])
        return [person for person in people if person.commits] or people

    def word_near(self, word: str) -> str | None:
        """Return the word of the history that a long word is one letter off, unless it is there itself."""
        if len(word) < _MIN_MISSPELT_LENGTH or self.occurs(word):
            return None
        near = process.extract(word, self._uses.keys(), scorer=OSA.distance, score_cutoff=1)
        return next(
            (each for each, _, _ in near if each[0] == word[0] and each[-1] == word[-1] and self.is_established(each)),
            None,
        )

    def occurs(self, word: str, times: int = 1) -> bool:
        parts = _WORD.findall(word)
        return bool(parts) and all(
            self._uses[part] + self._uses[part.removesuffix("s") if part.endswith("s") else f"{part}s"] >= times
            for part in parts
        )

    def is_established(self, word: str) -> bool:
        return self.occurs(word, _ESTABLISHED)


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
