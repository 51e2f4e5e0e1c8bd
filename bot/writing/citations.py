"""The citation check: a model's sentence stands only on the commits that it cites.

It compares words, not meanings. It stops what was invented, but not a false sentence made of true words.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple

from pydantic import BaseModel

from bot.analysis.text import stem
from bot.analysis.verbs import verb_of
from bot.records import Commit
from bot.writing.excerpts import LINK, Excerpt, looks_like_injection
from config.vocabulary.claims import ABOUT_A_PERSON, CLAIMS, NUMBER_WORDS, PRONOUNS
from config.vocabulary.english import GENERAL_WORDS

_MAX_SENTENCE_LENGTH = 400
_MAX_STRAY_LETTERS = 5
_LEAST_SHARE_FOUND = 0.6
# `40%`, `1.5x`, `#12`, `v2.1`, `src/pool.py`, `--dry-run` and `C++` are each one token.
_TOKEN = re.compile(r"(?:--|[#$@])?\w+(?:(?:[./@-]|::|(?<=\d),(?=\d))\w+)*(?: ?[%×]|\+\+|#)?", re.ASCII)
# These have a capital where a second sentence begins, and name nothing.
_OPENERS = frozenset({"A", "An", "It", "That", "The", "These", "This"})
_OTHER_SCRIPT = re.compile(r"[^\x00-\x7f‘’“”–—…×]+")


class CitedSentence(BaseModel):
    """One sentence, after the ids of the commits that it is about."""

    commits: list[str]
    text: str


class Cited(NamedTuple):
    text: str
    """Without its full stop."""
    commits: list[Commit]


class Fault(StrEnum):
    FORM = "was not in the form asked for"
    UNCITED = "cited nothing"
    UNKNOWN_COMMIT = "cited a commit that it was not given"
    LINK = "held a link, an address or a mention"
    NUMBER = "held a number that its commits do not"
    IDENTIFIER = "held a name that its commits do not"
    CLAIM = "claimed an effect that its commits do not"
    PERSONAL = "spoke of a person instead of the work"
    UNFOUNDED = "had too little in common with its commits"


class SummaryRejected(Exception):
    def __init__(self, fault: Fault) -> None:
        super().__init__(f"The model's text {fault}.")
        self.fault = fault


def check_sentence(sentence: CitedSentence, given: Mapping[str, Excerpt]) -> Cited:
    """Raises `SummaryRejected`."""
    ids = list(dict.fromkeys(key.strip().lower() for key in sentence.commits))
    if not ids:
        raise SummaryRejected(Fault.UNCITED)
    if not given.keys() >= set(ids):
        raise SummaryRejected(Fault.UNKNOWN_COMMIT)
    # The links that we add say the same as ids left in the text.
    own_ids = rf"\s*[(\[](?:(?:{'|'.join(ids)})[, ]*)+[)\]]"
    text = re.sub(own_ids, "", sentence.text)
    # Small models cite every commit that they were given. The sentence must stand on those that have a part in it.
    cited = [given[key] for key in ids if shares_words(given[key].text, text)] or [given[key] for key in ids]
    source = "\n".join(excerpt.text for excerpt in cited)
    text = check_facts(text, source)
    if not _rests_on(text, source):
        raise SummaryRejected(Fault.UNFOUNDED)
    return Cited(text, [excerpt.commit for excerpt in cited])


def check_facts(text: str, source: str) -> str:
    """The text on one line, if the source holds each of its numbers, names and claims. Raises `SummaryRejected`."""
    text = " ".join(unicodedata.normalize("NFKC", text).split()).rstrip(". ")
    source = unicodedata.normalize("NFKC", source).lower()
    if not 0 < len(text) <= _MAX_SENTENCE_LENGTH or not text.isprintable() or looks_like_injection(text):
        raise SummaryRejected(Fault.FORM)
    if LINK.search(text):
        raise SummaryRejected(Fault.LINK)
    if not PRONOUNS.isdisjoint(re.findall(r"[\w/]+", text.lower())) or ABOUT_A_PERSON.search(text):
        raise SummaryRejected(Fault.PERSONAL)
    known = {form for token in _TOKEN.findall(source) for form in _forms(token)}
    for token, fault in _facts(text):
        if not _is_known(token.lower().replace(" ", ""), known):
            raise SummaryRejected(fault)
    quoted = (*re.findall(r"`([^`]+?)(?:\(\))?`", text), *_OTHER_SCRIPT.findall(text))
    if any(piece.lower() not in source for piece in quoted):
        raise SummaryRejected(Fault.IDENTIFIER)
    if any(claim.search(text) and not claim.search(source) for claim in CLAIMS):
        raise SummaryRejected(Fault.CLAIM)
    return text


def _facts(text: str) -> Iterator[tuple[str, Fault]]:
    for match in _TOKEN.finditer(text):
        token = match[0]
        # In `CUDA-based` only the first half is a name, but `all-to-all_v2` and `--dry-run` are names as a whole.
        for part in token.split("-") if re.fullmatch(r"[A-Za-z\d]+(?:-[A-Za-z]+)+", token) else [token]:
            if re.match(r"[#$]?\d", part) or part.lower() in NUMBER_WORDS:
                yield part, Fault.NUMBER
            elif part not in _OPENERS and not re.fullmatch(r"[a-z]+" if match.start() else r"[A-Za-z][a-z]*", part):
                yield part, Fault.IDENTIFIER


def _forms(token: str) -> Iterator[str]:
    """A path may be named by its parts. A number may not: `1.40` and `40%` do not say `40`."""
    yield token.replace(" ", "")
    yield from (token[slash.end() :] for slash in re.finditer("/", token))
    for separators in ("/", "/-", "/.:", "/._:@-"):
        yield from (part for part in re.split(f"[{separators}]", token) if part[:1].isalpha())


def _is_known(token: str, known: set[str]) -> bool:
    if not known.isdisjoint((token, token.removesuffix("s"), token + "s") if token.isalpha() else (token,)):
        return True
    return "/" in token and all(part.isalpha() and part in known for part in token.split("/"))


def shares_words(source: str, text: str) -> bool:
    return _needs_translating(source) or not _said(text).isdisjoint(_stems(source))


def _rests_on(text: str, source: str) -> bool:
    """Most of what it says is in its commits. "Added" alone is true of most commits, and says nothing."""
    said = _said(text)
    return bool(said) and (_needs_translating(source) or len(said & _stems(source)) >= len(said) * _LEAST_SHARE_FOUND)


def _needs_translating(source: str) -> bool:
    """A translation shares no words with its original."""
    return len("".join(_OTHER_SCRIPT.findall(source))) > _MAX_STRAY_LETTERS


def _said(text: str) -> set[str]:
    """The choice of verb is the model's."""
    first, _, rest = text.strip().partition(" ")
    return _stems(rest if verb_of(first) or first.endswith("ed") else text)


def _stems(text: str) -> set[str]:
    words = re.findall(r"[a-z]{2,}", f"{text} {re.sub(r'(?<=[a-z])(?=[A-Z])', ' ', text)}".lower())
    return {stem(verb_of(word) or word) for word in words} - set(map(stem, (*GENERAL_WORDS, "add", "this")))
