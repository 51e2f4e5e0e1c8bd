"""Comparing text the way people type it."""

import unicodedata
from functools import lru_cache

from Stemmer import Stemmer

# Letters that carry their mark inside, so that decomposing leaves them whole.
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})


@lru_cache(2**15)
def stem(word: str) -> str:
    """Return the English stem of a lower-case word."""
    # A stemmer holds the word that it is working on, so threads cannot share one.
    stemmed: bytes = Stemmer("english", maxCacheSize=0).stemWord(word.encode(errors="replace"))
    return stemmed.decode()


def fold(text: str) -> str:
    """Return the text without letter case, accents or extra spaces."""
    if not text.isascii():
        decomposed = unicodedata.normalize("NFKD", text.casefold())
        text = "".join(char for char in decomposed if not "\u0300" <= char <= "\u036f").translate(_STROKED)
    return " ".join(text.lower().split())
