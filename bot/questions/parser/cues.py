"""Marks the words that signal something, and mends them where they are misspelt."""

import re
from functools import cache
from itertools import groupby

from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.analysis.period_parser import MONTH_NUMBERS
from bot.analysis.text import stem
from bot.questions.context import ParseContext
from bot.questions.parser.tokens import Sentence, TokenRole, words_of
from bot.records import Kind
from config.vocabulary import words_in
from config.vocabulary.cues import CUES, Cue
from config.vocabulary.everyday import EVERYDAY
from config.vocabulary.names import GIVEN_NAMES
from config.vocabulary.questions import FILLER, NUMBERS

MONTH_WORDS = frozenset(MONTH_NUMBERS)
KIND_CUES = frozenset(map(Cue, Kind))

_TIME_WORDS = words_in("""
    day days week weeks quarter quarters half past prior preceding following today yesterday ytd second third fourth
    2nd 3rd spring summer autumn fall winter current end beginning early monday tuesday wednesday thursday friday
""")
_MAX_PHRASE_LENGTH = 4
# A slip is read as one of these before any other word that it is as near to.
_LIKELIEST = (
    *("what", "how", "many", "who", "commits", "month", "before", "the", "did"),
    *("their", "they", "lines", "fixes", "first", "last", "which", "work", "knows"),
)


def mark_cues(sentence: Sentence) -> None:
    """Claim the phrases that signal something, the longest first. One may span a repository: "which core commit"."""
    tokens = [token for token in sentence.tokens if token.claim is not TokenRole.PLACE]
    for size in range(_MAX_PHRASE_LENGTH, 0, -1):
        for run in (tokens[at : at + size] for at in range(len(tokens) - size + 1)):
            if not any(token.claim for token in run) and (cues := _phrases().get(words_of(run))):
                for token in run:
                    token.claim, token.cues = TokenRole.CUE, cues


def cues_of(word: str) -> frozenset[Cue]:
    return _phrases().get(word, frozenset())


def is_common(word: str) -> bool:
    """Whether questions use the word for their own ends, so that it is seldom a name or a topic."""
    return word in FILLER or word in _phrases() or word in MONTH_WORDS or word in _TIME_WORDS or word in NUMBERS


def is_everyday(word: str) -> bool:
    """Whether it is ordinary English, in any form, and so a name or a topic only where nothing else fits."""
    return stem(word) in _everyday_stems()


@cache
def _everyday_stems() -> frozenset[str]:
    return frozenset(map(stem, EVERYDAY | FILLER))


def mend_spelling(sentence: Sentence, context: ParseContext) -> None:
    for at, token in sentence.free():
        word = token.word
        if (
            token.quoted
            or not word.isalpha()
            or len(word) < 3
            or word in _spellings()
            or _means_something(word, context)
        ):
            continue
        mended = _nearest(word)
        may_be_a_name = sentence.is_capitalized(at) or token.possessive or sentence.word(at - 1) in ("did", "by")
        if mended and (not may_be_a_name or mended in MONTH_WORDS or mended in ("they", "the", "everyone")):
            token.word = mended
        elif not may_be_a_name and (meant := context.words.word_near(word)):
            token.text = token.word = meant


def _means_something(word: str, context: ParseContext) -> bool:
    names = (word, word.removesuffix("s"))
    is_a_name = any(n in GIVEN_NAMES or context.words.partly_named(n) or context.directory.exactly(n) for n in names)
    is_english = (
        is_common(word)
        or is_common(re.sub("ies$", "y", word))
        or word in EVERYDAY
        or (is_everyday(word) and len(word) < 6)
    )
    return is_a_name or is_english or (context.words.is_established(word) and not cues_of(names[1]))


def _nearest(word: str) -> str | None:
    matches = process.extract(word, _spellings(), scorer=OSA.distance, score_cutoff=1 + (len(word) > 8), limit=None)
    is_long = len(word) > 5 and not word.endswith(("ed", "ing", "er", "or"))
    for spelling, _, _ in sorted(matches, key=lambda match: match[1:]):
        if spelling == f"{word}ly":
            continue
        # One wrong letter in a short word makes another word; a swapped, lost or doubled one seldom does.
        same_letters = sorted(word) == sorted(spelling) or _letters(word) == _letters(spelling)
        if same_letters or (word[0] == spelling[0] and (is_long or len(spelling) > len(word))):
            return spelling
    return None


def _letters(word: str) -> list[str]:
    """Return a word's letters in order of the alphabet, with a doubled one counted once."""
    return sorted(letter for letter, _ in groupby(word))


@cache
def _phrases() -> dict[str, frozenset[Cue]]:
    table: dict[str, frozenset[Cue]] = {}
    for cue, phrases in CUES.items():
        for phrase in phrases:
            table[phrase] = table.get(phrase, frozenset()) | {cue}
    return table


@cache
def _spellings() -> list[str]:
    in_phrases = {word for phrase in _phrases() for word in phrase.split()}
    return list(dict.fromkeys([*_LIKELIEST, *sorted(MONTH_WORDS), *sorted(in_phrases | FILLER | _TIME_WORDS)]))
