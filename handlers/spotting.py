"""Tells a question from a name, where either may be typed."""

from config.vocabulary.questions import words_in

_OPENINGS = words_in("""
    who whos what whats which when where why how did does and only compare
""")


def reads_as_a_question(text: str) -> bool:
    first, *rest = text.lower().replace("'", "").replace("’", "").split() or [""]
    return text.rstrip().endswith("?") or (first in _OPENINGS and bool(rest))
