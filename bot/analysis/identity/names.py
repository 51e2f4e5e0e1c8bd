"""Reading names, and judging how many people may share one."""

import re
from collections.abc import Iterator
from enum import IntEnum
from string import digits

from bot.analysis.text import fold
from config.vocabulary import names

Words = tuple[str, ...]

_ASIDE = re.compile(r"(?<=.)[(（\[].*?[)）\]]|@\S*")
_WORD = re.compile(r"[^\W_]+")
_SYLLABLE = re.compile(names.PINYIN_SYLLABLE)
_CHINESE_GIVEN_NAME = re.compile(f"{names.PINYIN_SYLLABLE}{{1,2}}")
_TWO_CONSONANTS = re.compile("[b-df-hj-np-tv-xz]{2}")
_MIN_DISTINCTIVE_LENGTH = 3
_NICKNAME_START = 4
_MIN_HANDLE_LENGTH = 6
_MAX_PLAIN_WORD_LENGTH = 11
_MAX_FAMILY_NAME_LENGTH = 9


class Rarity(IntEnum):
    """How far a name goes towards telling one person from all others."""

    VAGUE = 0  # alex, Wei Zhang: any large project has several
    COMMON = 1  # David Smith, Xiaoming Wang: seldom two in one project
    RARE = 2


def name_words(name: str) -> Words:
    """Return the folded words of a name, given name first, without titles or asides. A placeholder has none."""
    # Mailing lists and bridges sign as "Ada Lindqvist via Relay".
    text = fold(name).partition(" via ")[0]
    words = text.split() if text.replace(" ", "").isalnum() else _punctuated_words(text)
    if len(words) > 2:
        words = [word for word in words if word not in names.TITLES]
    return () if "".join(words) in names.PLACEHOLDER_NAMES else tuple(words)


def _punctuated_words(text: str) -> list[str]:
    family, _, given = _ASIDE.sub(" ", text).replace("'", "").partition(",")
    return _WORD.findall(f"{family} {given}" if " " in family else f"{given} {family}")


def name_tokens(text: str) -> list[str]:
    # Most names have no punctuation, and splitting those is several times faster.
    return text.split() if text.replace(" ", "").isalnum() else _WORD.findall(text)


def letters_of(handle: str) -> str:
    """Return a handle or mailbox without its punctuation."""
    return handle if handle.isalnum() else "".join(_WORD.findall(handle))


def is_full(words: Words) -> bool:
    """Whether there is both a given and a family name, neither a mere initial."""
    return len(words) > 1 and len(words[0]) > 1 and len(words[-1]) > 1 and words[-1].isalpha()


def name_rarity(words: Words) -> Rarity:
    first, last = words[0], words[-1]
    rarity = min(_rarity(first, last), _rarity(last, first))
    return max(rarity, Rarity.COMMON) if len(words) > 2 else rarity


def _rarity(given: str, family: str) -> Rarity:
    if family in names.CHINESE_FAMILY_NAMES and _CHINESE_GIVEN_NAME.fullmatch(given):
        if _SYLLABLE.fullmatch(given):
            return Rarity.VAGUE if family in names.FAMILY_NAMES else Rarity.COMMON
        return Rarity.COMMON if family in names.FAMILY_NAMES else Rarity.RARE
    return Rarity.COMMON if family in names.FAMILY_NAMES and given in names.GIVEN_NAMES else Rarity.RARE


def handle_rarity(handle: str) -> Rarity:
    """Rate the rarity of a name written as one word. `zhangwei` is no rarer than Zhang Wei."""
    if not handle.isascii() and len(handle) < _MIN_HANDLE_LENGTH:
        # Three Chinese characters or Korean syllables are a whole name.
        return Rarity.COMMON if len(handle) > 2 and _is_east_asian(handle) else Rarity.VAGUE
    return Rarity.VAGUE if len(handle) < _MIN_HANDLE_LENGTH else _rarity_at_any_length(handle)


def is_distinctive(handle: str) -> bool:
    """Whether a handle in Latin letters, even a short one, is no default and no name that many bear."""
    is_long_enough = len(handle) >= _MIN_DISTINCTIVE_LENGTH
    return handle.isascii() and is_long_enough and _rarity_at_any_length(handle) is not Rarity.VAGUE


def _rarity_at_any_length(handle: str) -> Rarity:
    if _is_bare_name(handle) or handle.rstrip(digits) in names.PLACEHOLDER_NAMES:
        return Rarity.VAGUE
    if not handle.isalpha():
        return Rarity.RARE
    return min(map(name_rarity, _as_full_names(handle)), default=Rarity.RARE)


def may_be_one_word(handle: str) -> bool:
    """Whether it could be a given name or a dictionary word that no list here holds: `magnus`, `cheetah`."""
    if _TWO_CONSONANTS.match(handle) and handle[:2] not in names.OPENING_CONSONANTS:
        return False
    plain = handle.isalpha() and not _is_east_asian(handle) and len(handle) <= _MAX_PLAIN_WORD_LENGTH
    return plain and not any(_CHINESE_GIVEN_NAME.fullmatch(given) for given, _ in _as_full_names(handle))


def with_initials(words: Words) -> set[str]:
    """Return the logins that are made of a full name: `alindqvist`, `ablindqvist`.

    Too many share a well-known family name.
    """
    *given, family = words
    if family in names.FAMILY_NAMES or family in names.CHINESE_FAMILY_NAMES or family in names.GIVEN_NAMES:
        return set()
    return {given[0][0] + family, "".join(word[0] for word in given) + family}


def _is_east_asian(handle: str) -> bool:
    return min(handle) >= "\u4e00"


def _as_full_names(handle: str) -> Iterator[Words]:
    """Return the ways to read a handle as a given name and a well-known family name."""
    for cut in range(2, min(len(handle) - 1, _MAX_FAMILY_NAME_LENGTH + 1)):
        for given, family in ((handle[cut:], handle[:cut]), (handle[:-cut], handle[-cut:])):
            if family in names.FAMILY_NAMES or family in names.CHINESE_FAMILY_NAMES:
                yield given, family


def _is_bare_name(word: str) -> bool:
    """Whether this is a well-known given or family name."""
    return word in names.GIVEN_NAMES or word in names.FAMILY_NAMES or bool(_CHINESE_GIVEN_NAME.fullmatch(word))


def could_be_same(one: Words, other: Words) -> bool:
    """Whether the shorter name abridges the longer: `Ben Oak` fits `Benjamin V. Oak`, and `Ben W. Oak` does not."""
    if "".join(one) == "".join(other):
        return True
    shorter, longer = sorted((one, other), key=len)
    return all(any(_abridges(word, each) or _abridges(each, word) for each in longer) for word in shorter)


def _abridges(short: str, long: str) -> bool:
    return long.startswith(short) or names.NICKNAMES.get(short) == long


def resemble(one: Words, other: Words) -> bool:
    """Whether the names share a word, however they are spaced: `Zhen` and `FightingZhen`."""
    if any(word in other for word in one if len(word) > 1):
        return True
    if _is_a_nickname(one, other) or _is_a_nickname(other, one):
        return True
    return _occurs_in(one, "".join(other)) or _occurs_in(other, "".join(one)) or could_be_same(one, other)


def _is_a_nickname(handle: Words, name: Words) -> bool:
    """Whether a handle starts as a family name does: `lindy` for Ada Lindqvist."""
    is_a_handle = len(handle) == 1 and len(handle[0]) >= _NICKNAME_START
    return is_a_handle and len(name) > 1 and name[-1].startswith(handle[0][:_NICKNAME_START])


def _occurs_in(words: Words, letters: str) -> bool:
    return any(word in letters for word in words if len(word) > 2)
