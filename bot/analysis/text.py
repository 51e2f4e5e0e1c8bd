"""Comparing text the way people type it."""

import unicodedata

# Letters that carry their mark inside, so that decomposing leaves them whole.
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})


def fold(text: str) -> str:
    """The text without letter case, accents or extra spaces."""
    if not text.isascii():
        decomposed = unicodedata.normalize("NFKD", text.casefold())
        text = "".join(char for char in decomposed if not "\u0300" <= char <= "\u036f").translate(_STROKED)
    return " ".join(text.lower().split())
