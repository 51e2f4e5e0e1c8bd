"""Finds any of many phrases or file patterns by looking words up, so that a larger vocabulary is no slower."""

import re
from collections import defaultdict
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import lru_cache

from bot.analysis.text import fold

# Chinese has no spaces, so each character stands as a word.
_WORD = re.compile(r"[a-z0-9]+|[^\W_]")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_WHOLE_WORD = re.compile(r"(?<![a-z0-9*?])[a-z0-9]+(?![a-z0-9*?])")


def words_of(text: str) -> list[str]:
    return _WORD.findall(fold(text))


@lru_cache(8)  # each subject is searched for several sets of phrases in a row
def _readings(text: str) -> list[list[str]]:
    """`GraphQL` is one word and `RedisCache` two, so the text is read both ways."""
    return [words_of(reading) for reading in {text, _HUMP.sub(" ", text)}]


class Phrases:
    def __init__(self, skills_by_phrase: Iterable[tuple[str, str]]) -> None:
        self._by_first_word: dict[str, list[tuple[list[str], str]]] = defaultdict(list)
        for phrase, skill in skills_by_phrase:
            if words := words_of(phrase):
                self._by_first_word[words[0]].append((words, skill))

    def found_in(self, text: str) -> set[str]:
        return {
            skill
            for words in _readings(text)
            for at, word in enumerate(words)
            if word in self._by_first_word
            for phrase, skill in self._by_first_word[word]
            if words[at : at + len(phrase)] == phrase
        }


class FilePatterns:
    def __init__(self, skills_by_pattern: Iterable[tuple[str, str]]) -> None:
        # Each is filed under a word that every matching path has, or under "" when it has none.
        self._by_word: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for pattern, skill in skills_by_pattern:
            glob = "*/" + pattern.lower().lstrip("/") + ("*" if pattern.endswith("/") else "")
            word = max(_WHOLE_WORD.findall(glob), key=len, default="")
            self._by_word[word].append((glob.replace("[", "[[]"), skill))

    def found_in(self, path: str) -> set[str]:
        rooted = "/" + path.lower()
        return {
            skill
            for word in ("", *_WORD.findall(rooted))
            for glob, skill in self._by_word.get(word, ())
            if fnmatchcase(rooted, glob)
        }
