"""Cuts prose into terms that compare equal however they were inflected."""

import re
from functools import lru_cache

from bot.analysis.files import Role, role_of

_HAN = "\u3400-\u9fff"
_LETTERS = rf"[^\W{_HAN}]+"
_FLAG = r"(?<!\w)--[a-z][\w-]*"
# Chinese has no spaces, so every pair of neighbouring characters is taken for a word.
_WORD = re.compile(rf"(?=([{_HAN}]{{2}}))|({_FLAG}|[#.]?{_LETTERS}(?:[.'’]{_LETTERS})*|[,;(，；])")
_VERSION = re.compile(r"v?\d+(?:\.\w+)+")
_IDENTIFIER = re.compile(r"[a-z][A-Z]|[_.]")
_ENDING = re.compile(r"(?<=\w\w)(?:ie[sd]|(?<!e)ed|(?<![su])s)$|(?<=\w{3})ing$|(?<=us)ing$")
_LOOSE_END = re.compile(r"(?<=\w\w)[ey]$|(?<=\w([^\Wsl]))\1$")
# Their -ing or -ed form means something that the bare verb does not.
_UNINFLECTED = frozenset(
    {"missing", "formatting", "naming", "wording", "packaging", "deprecated", "duplicated", "news", "spaces"}
)
_CAMEL_CASE_WORDS = frozenset(
    {"appveyor", "bugfix", "changelog", "circleci", "github", "javadoc", "javadocs", "readme"}
)
_LONGEST_WORD = 60


def words_of(text: str) -> list[str]:
    return [pair or word[:_LONGEST_WORD] for pair, word in _WORD.findall(text)]


@lru_cache(2**14)
def term_of(word: str) -> str:
    """A word's stem, or for a name or number what sort it is: `<flag>`, `<version>`, `<docs>`, `<name>`."""
    if word.startswith("--"):
        return "<flag>"
    if word.startswith("#"):
        return "<issue>"
    if _VERSION.fullmatch(word):
        return "<version>"
    if word.isdigit():
        return "<number>"
    if _IDENTIFIER.search(word) and word.lower() not in _CAMEL_CASE_WORDS:
        return _sort_of_name(word)
    return stem(word)


def stem(word: str) -> str:
    word = word.lower().replace("’", "'")
    return word if word in _UNINFLECTED else _LOOSE_END.sub("", _ENDING.sub("", word))


def _sort_of_name(name: str) -> str:
    if name.endswith(("Exception", "Error")):
        return "nullpointer" if name.startswith("NullPointer") else "exception"
    if name.endswith(("Test", "Tests")):
        return "<test>"
    role = role_of(name)
    return "<name>" if role in {Role.CODE, Role.EXAMPLE} else f"<{role}>"
