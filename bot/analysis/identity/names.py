"""Reading names, and judging how many people may share one."""

import re

from bot.analysis.text import fold
from config.vocabulary.names import CHINESE_FAMILY_NAMES, PINYIN_SYLLABLE, PLACEHOLDER_NAMES, TITLES

_ASIDE = re.compile(r"[(（\[].*?[)）\]]|@\S*")
_WORD = re.compile(r"[^\W_]+")
_SYLLABLE = re.compile(PINYIN_SYLLABLE)


def name_words(name: str) -> tuple[str, ...]:
    """The folded words of a name, without titles or asides. A placeholder has none."""
    words = [word for word in _WORD.findall(_ASIDE.sub(" ", fold(name))) if word not in TITLES]
    return () if "".join(words) in PLACEHOLDER_NAMES else tuple(words)


def is_distinctive(words: tuple[str, ...]) -> bool:
    if len(words) < 2 or min(len(words[0]), len(words[-1])) < 2:
        return False
    return not (len(words) == 2 and all(map(_SYLLABLE.fullmatch, words)) and CHINESE_FAMILY_NAMES.intersection(words))
