"""Turn commits and questions into the same stemmed terms, so that either database only has to compare them."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from bot.analysis.messages import body_lines, whole_subject
from bot.analysis.text import fold, stem
from config.vocabulary import words_in
from config.vocabulary.synonyms import PARAPHRASES, SYNONYMS

_HAN = "\u3400-\u9fff"
_VERSION = re.compile(r"v?([a-z]*)([\d.]+\.\d+)", re.IGNORECASE)
_WORD = re.compile(rf"[A-Za-z]*\d+(?:\.\d+)+|[{_HAN}]+|[^\W_{_HAN}]+")
_HUMP = re.compile(r"[A-Z]{2,}s?(?![a-z])|[A-Z]?[a-z]+|\d+")
_LINK = re.compile(r"https?://\S+?(?:/(?:issues|pull)/(\d+))?(?=[\s)>]|$)")
_MAX_TERM_LENGTH = 40
_MAX_BODY_LENGTH = 4000
_MAX_PATHS = 30
_MEANING_LENGTH = 300
_STOP_WORDS = words_in("a an and are as at be by for from in into is it its of on or that the this to was were with")

Phrase = tuple[str, ...]
"""Terms that must stand next to each other."""


class SearchText(NamedTuple):
    """A commit as it is indexed: terms between spaces."""

    title: str
    body: str
    paths: str


class Concept(NamedTuple):
    """One thing that a question asks for, and every way in which a commit may say it."""

    word: str
    spellings: tuple[Phrase, ...]

    @classmethod
    def any_of(cls, word: str, phrases: Iterable[str]) -> "Concept":
        return cls(word, tuple(dict.fromkeys(map(_phrase, phrases))))

    def is_in(self, terms: str) -> bool:
        return any(f" {' '.join(phrase)} " in f" {terms} " for phrase in self.spellings)


def terms_of(text: str) -> list[str]:
    """Return the terms of a text. An identifier gives its parts, and then itself as one word."""
    return [term for word in _WORD.findall(text) for term in _terms_of_word(word)]


@lru_cache(2**16)
def _terms_of_word(word: str) -> tuple[str, ...]:
    if re.match(f"[{_HAN}]", word):  # Chinese has no spaces, so each pair of characters stands as a word
        return tuple(map("".join, pairwise(word))) or (word,)
    if version := _VERSION.fullmatch(word):  # `py3.8.1` is found as Python 3.8 too
        numbers = version[2].split(".")
        return (*_terms_of_word(version[1]), *("x".join(numbers[:end]) for end in range(2, len(numbers) + 1)))
    parts = _HUMP.findall(word) if word.isascii() and not word.isdigit() else []
    is_compound = len(parts) > 1 and not re.fullmatch(r"[\da-f]{7,}", word)
    words = (fold(each)[:_MAX_TERM_LENGTH] for each in ((*parts, word) if is_compound else (word,)))
    return tuple(stem(each) for each in words if each not in _STOP_WORDS and each.isalnum())


def search_text(subject: str, body: str, pull_title: str, pull_body: str, paths: Sequence[str]) -> SearchText:
    titles = dict.fromkeys((whole_subject(subject, body), pull_title))
    # The numbers of issues are kept from the lines that are otherwise left out, such as "Fixes #12".
    numbers = re.findall(r"(?:#|/issues/|/pull/)(\d+)", f"{body}\n{pull_body}")
    prose = _LINK.sub("", "\n".join(line for text in (body, pull_body) for line in body_lines(text[:_MAX_BODY_LENGTH])))
    in_paths = dict.fromkeys(" ".join(terms_of(part)) for path in paths[:_MAX_PATHS] for part in path.split("/"))
    return SearchText(" ".join(terms_of("\n".join(titles))), " ".join([*terms_of(prose), *numbers]), " ".join(in_paths))


def meaning_text(subject: str, body: str, pull_title: str, pull_body: str) -> str:
    """Return what a model reads of a commit: its titles, and the start of its text."""
    titles = dict.fromkeys(re.sub(r" ?\(#\d+\)", "", title) for title in (pull_title, whole_subject(subject, body)))
    prose = _LINK.sub("", " ".join(body_lines((body or pull_body)[:_MAX_BODY_LENGTH])))
    return " ".join(f"{'. '.join(filter(None, titles))}. {prose}".split())[:_MEANING_LENGTH]


def concepts_of(words: Iterable[str]) -> list[Concept]:
    """Return what each word asks for. Two words may be written as one in code, as `reverseproxy` is."""
    parts = (part for word in words for found in _WORD.findall(word) for part in _name_and_version(found))
    typed = [part for part in parts if _terms_of_word(part)]
    own = [_own_spellings(word) for word in typed]
    for at, (first, second) in enumerate(pairwise(typed)):
        together: list[Phrase] = [(stem(fold(first + second)),)] if (first + second).isascii() else []
        together += _synonyms().get((*own[at][0], *own[at + 1][0]), ())
        own[at] += together
        own[at + 1] += together
    concepts = {
        spellings[0]: Concept(word, tuple(dict.fromkeys(spellings))) for word, spellings in zip(typed, own, strict=True)
    }
    return list(concepts.values())


def _name_and_version(word: str) -> tuple[str, ...]:
    return version.groups() if (version := _VERSION.fullmatch(word)) else (word,)


def _own_spellings(word: str) -> list[Phrase]:
    terms = _terms_of_word(word)
    if "." in word:
        return [terms[-1:]]
    # A compound is found whole or in its parts. Chinese pairs are found in a row.
    spellings = [terms[-1:], terms[:-1]] if len(terms) > 1 and word.isascii() else [terms]
    return [*spellings, *_synonyms().get(spellings[0], ())]


@cache
def _synonyms() -> dict[Phrase, list[Phrase]]:
    groups = [list(map(_phrase, group)) for group in SYNONYMS]
    return {phrase: group for group in groups for phrase in group}


def paraphrases_of(text: str) -> list[Concept]:
    """Return what a commit may say for the everyday words of a text: "limit" for "cap". Each is named by that word."""
    said = f" {' '.join(map(stem, _WORD.findall(fold(text))))} "
    return [
        Concept.any_of(phrase.split()[0], technical)
        for phrase, technical in PARAPHRASES.items()
        if f" {' '.join(map(stem, phrase.split()))} " in said
    ]


def _phrase(text: str) -> Phrase:
    return tuple(stem(word) for word in text.split() if word not in _STOP_WORDS)
