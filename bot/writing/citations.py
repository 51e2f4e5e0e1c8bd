"""The exact checks on a model's sentence: its citations, numbers, names, links and remarks on people.

They stop what was invented. A false sentence made of true words is left to the judge.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from enum import StrEnum
from itertools import pairwise
from math import isclose
from typing import NamedTuple

from pydantic import BaseModel

from bot.analysis.periods import MONTH_NAMES
from bot.writing.excerpts import LINK, Evidence, looks_like_injection
from config.vocabulary.claims import ABOUT_A_PERSON, HEDGES, MULTIPLES, NUMBER_WORDS, PRONOUNS, VAGUE_AMOUNTS

_MAX_SENTENCE_LENGTH = 500
# `40%`, `1.5x`, `#12`, `v2.1`, `src/pool.py`, `--dry-run` and `C++` are each one token.
_TOKEN = re.compile(r"(?:--|[#$@])?\w+(?:(?:[./@-]|::|(?<=\d),(?=\d))\w+)*(?: ?%|\+\+|#)?", re.ASCII)
_QUANTITY = re.compile(r"v?(\d[\d.,]*)([a-z]{0,4}(?:/[a-z]+)?)")
_DATE = re.compile(r"(\d{4})-(0[1-9]|1[0-2])(?:-(\d\d))?")
_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
_ROUGH = re.compile(
    rf"\b(?:(?:{'|'.join(HEDGES)}) ({_NUMBER}|{'|'.join(NUMBER_WORDS)})(%|x)?|({'|'.join(MULTIPLES)}))(?!\w|[.,]\d)"
)
_FIGURE = re.compile(rf"(?<![\w.#])({_NUMBER}) ?(%|x\b)?")
_ROUNDING = 0.2
_MAX_GAP = 25
_MAX_STRAY_LETTERS = 5
_SENTENCE_START = re.compile(r"(?:^|[.!?:] )[\"“‘'(]?$")
_OTHER_SCRIPT = re.compile(r"[^\x00-\x7f‘’“”–—…→≈]+")


class CitedSentence(BaseModel):
    """One sentence, after the ids of what it rests on."""

    cites: list[str]
    text: str


class Cited(NamedTuple):
    text: str
    """Without its full stop."""
    evidence: dict[str, Evidence]


class Fault(StrEnum):
    FORM = "was not in the form asked for"
    UNCITED = "cited nothing"
    UNKNOWN_SOURCE = "cited something that it was not given"
    LINK = "held a link, an address or a mention"
    NUMBER = "held a number that its changes do not"
    IDENTIFIER = "held a name that its changes do not"
    PERSONAL = "spoke of a person instead of the work"
    UNSUPPORTED = "said what its changes do not"


class Rejected(Exception):
    def __init__(self, fault: Fault) -> None:
        super().__init__(f"The model's text {fault}.")
        self.fault = fault


def check_sentence(sentence: CitedSentence, given: Mapping[str, Evidence], *, in_english: bool = True) -> Cited:
    """Return a sentence with its evidence. Raises `Rejected`."""
    ids = list(dict.fromkeys(key.strip().lower() for key in sentence.cites))
    if not ids:
        raise Rejected(Fault.UNCITED)
    if not given.keys() >= set(ids):
        raise Rejected(Fault.UNKNOWN_SOURCE)
    # The links that we add say the same as ids left in the text.
    text = re.sub(rf"\s*[(\[](?:(?:{'|'.join(ids)})[, ]*)+[)\]]", "", sentence.text)
    source = "\n".join(_words_of([given[key].facts for key in ids]))
    return Cited(check_facts(text, source, in_english=in_english), {key: given[key] for key in ids})


def check_facts(text: str, source: str, *, in_english: bool = True) -> str:
    """Return the text on one line, if the source holds each of its numbers and names. Raises `Rejected`.

    Across languages a capital marks no name that could be looked for, so only what is written like code is checked.
    """
    text = " ".join(unicodedata.normalize("NFKC", text).split()).rstrip(".。 ")
    source = _plainer(unicodedata.normalize("NFKC", source)).lower()
    if not 0 < len(text) <= _MAX_SENTENCE_LENGTH or not text.isprintable() or looks_like_injection(text):
        raise Rejected(Fault.FORM)
    if LINK.search(text):
        raise Rejected(Fault.LINK)
    if ABOUT_A_PERSON.search(text) or (in_english and not PRONOUNS.isdisjoint(re.findall(r"[\w/]+", text.lower()))):
        raise Rejected(Fault.PERSONAL)
    known = {form for token in _TOKEN.findall(source) for form in _forms(token.replace(" ", ""))}
    known |= {f"{abs(after - before):g}" for before, after in _before_and_after(source)}
    is_translated = not in_english or sum(map(len, _OTHER_SCRIPT.findall(source))) > _MAX_STRAY_LETTERS
    exact = _ROUGH.sub(lambda rough: "" if _is_near(rough, source) else rough[0], _plainer(text))
    for token, fault in _facts(exact, in_english=in_english, is_translated=is_translated):
        if not _is_known(token.lower().replace(" ", ""), known):
            raise Rejected(fault)
    quoted = (*re.findall(r"`([^`]+?)(?:\(\))?`", text), *(_OTHER_SCRIPT.findall(text) if in_english else ()))
    if any(_plainer(piece).lower() not in source for piece in quoted):
        raise Rejected(Fault.IDENTIFIER)
    return text


def _words_of(facts: object) -> Iterator[str]:
    if isinstance(facts, Mapping | list | tuple):
        for each in facts.values() if isinstance(facts, Mapping) else facts:
            yield from _words_of(each)
    else:
        yield str(facts)


def _plainer(text: str) -> str:
    """Write in one way the quantities and abbreviations that have several spellings."""
    text = re.sub(r"\b([aeip])\.([egm])\b", r"\1\2", re.sub(r"\b0(\d):00\b", r"\1", text))
    return re.sub(r"(?<=\d) ?(?:×|times\b|-?fold\b)", "x", re.sub(r"(?<=\d) per ?cent\b", "%", text))


def _is_near(rough: re.Match[str], source: str) -> bool:
    """Whether `over six`, `about 60%` or `halved` rounds a figure of the source, or the change between two in a row."""
    figure, unit, multiple = rough.groups()
    value = MULTIPLES[multiple] if multiple else _value(NUMBER_WORDS.get(figure, figure))
    unit = "x" if multiple else unit or ""
    candidates = [_value(each[1]) for each in _FIGURE.finditer(source) if (each[2] or "") == unit]
    for before, after in _before_and_after(source) if unit else ():
        candidates.append(max(before / after, after / before) if unit == "x" else abs(after / before - 1) * 100)
    return any(isclose(value, each, rel_tol=_ROUNDING) for each in candidates)


def _before_and_after(source: str) -> Iterator[tuple[float, float]]:
    """Yield each two figures that stand close together in one unit, as in `from 26 min to 11 min`."""
    for first, second in pairwise(_FIGURE.finditer(source)):
        before, after = _value(first[1]), _value(second[1])
        if before and after and first[2] == second[2] and second.start() - first.end() <= _MAX_GAP:
            yield before, after


def _value(number: str) -> float:
    return float(number.replace(",", ""))


def _facts(text: str, *, in_english: bool, is_translated: bool) -> Iterator[tuple[str, Fault]]:
    for match in _TOKEN.finditer(text):
        token = match[0]
        may_be_capitalized = is_translated or _SENTENCE_START.search(text[: match.start()])
        # In `CUDA-based` only the first half is a name, but `all-to-all_v2` and `--dry-run` are names as a whole.
        for part in token.split("-") if re.fullmatch(r"[A-Za-z\d.]+(?:-[A-Za-z]+)+", token) else [token]:
            if re.match(r"[#$]?\d", part) or (
                in_english and part.lower() in {*NUMBER_WORDS, *MULTIPLES, *VAGUE_AMOUNTS}
            ):
                yield part, Fault.NUMBER
            elif not re.fullmatch(r"[A-Za-z][a-z]*" if may_be_capitalized else r"[a-z]+", part):
                yield part, Fault.IDENTIFIER


def _forms(token: str) -> Iterator[str]:
    """Yield the ways to name a token. A path may be named by its parts, but `1.40` and `40%` do not say `40`."""
    yield token
    yield from (token[slash.end() :] for slash in re.finditer("/", token))
    for separators in ("/", "/-", "/.:", "/._:@-"):
        yield from (part for part in re.split(f"[{separators}]", token) if part[:1].isalpha())
    if day := _DATE.fullmatch(token):
        month = MONTH_NAMES[int(day[2]) - 1].lower()
        yield from (token[:7], month, month[:3], *(str(int(part)) for part in day.groups() if part))
    else:
        yield from filter(None, (form for part in token.split("-") for form in _quantity(part)))


def _quantity(token: str) -> tuple[str, ...]:
    """Split `1,200ms` or `twelve` into a number and a unit. A multiple keeps its `x`."""
    if not (match := _QUANTITY.fullmatch(token)):
        return (NUMBER_WORDS[token],) if token in NUMBER_WORDS else ()
    number = re.sub(r",(?=\d{3}\b)", "", match[1])
    return (f"{number}x",) if match[2] == "x" else (number, match[2])


def _is_known(token: str, known: set[str]) -> bool:
    if not known.isdisjoint((token, token.removesuffix("s"), token + "s") if token.isalpha() else (token,)):
        return True
    if quantity := _quantity(token.removeprefix("#")):
        return quantity[0] in known
    return "/" in token and all(part.isalpha() and part in known for part in token.split("/"))
