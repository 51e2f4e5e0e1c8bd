"""Puts back the articles that commit subjects leave out. In doubt, a phrase stays as it is."""

import re
from itertools import takewhile

from bot.writing.grammar import verb_of, verb_of_gerund
from config.vocabulary.english import AUXILIARIES, COUNT_NOUNS, DETERMINERS, PARTICLES, PARTS, PREPOSITIONS, PROBLEMS

_MAX_NOUN_PHRASE_LENGTH = 6
_NEVER_INSIDE = DETERMINERS | AUXILIARIES | PARTICLES | {"and", "or", "&", "+", "only", "same", "their", "them", "your"}
_BEFORE_A_PLACE = re.compile(r"(?<= in )|(?<= into )|(?<= from )|(?<= inside )|(?<= to )|(?<= of )")
_MAKING = {"add", "create", "implement", "introduce", "provide", "write"}


def noun_phrase(text: str) -> list[str]:
    """The words before the first preposition, in lower case. The last is the one that the others describe."""
    return list(takewhile(lambda word: word not in PREPOSITIONS, text.lower().split()))


def with_articles(verb: str, phrase: str) -> str:
    """What is new takes "a", as does a problem; a part that was there already takes "the"."""
    thing, *places = _BEFORE_A_PLACE.split(phrase)
    head = _bare_head(thing)
    if head in (COUNT_NOUNS if verb in _MAKING else PROBLEMS):
        thing = f"{'an' if _starts_with_vowel_sound(thing.split()[0]) else 'a'} {thing}"
    elif head in PARTS:
        thing = f"the {thing}"
    elif thing.startswith("few "):
        thing = f"a {thing}"
    return thing + "".join(f"the {place}" if _is_part(place) else place for place in places)


def _is_part(phrase: str) -> bool:
    # "To update config file" names no place.
    return _bare_head(phrase) in PARTS and not verb_of(phrase.split()[0])


def _bare_head(phrase: str) -> str | None:
    """The noun of a simple phrase that has no article."""
    words = noun_phrase(phrase)
    if not words or len(words) > _MAX_NOUN_PHRASE_LENGTH or words[-1] not in COUNT_NOUNS:
        return None
    if not _NEVER_INSIDE.isdisjoint(words) or not re.match(r"[a-z`_]|--", words[0]):
        return None
    return (
        None if any(word.endswith(("'s", ",", ":", ";")) or verb_of_gerund(word) for word in words[:-1]) else words[-1]
    )


def _starts_with_vowel_sound(word: str) -> bool:
    letters = re.sub(r"^[^A-Za-z]+|[^A-Za-z].*", "", word)
    sayable = re.match(
        r"[aeiou]|.[aeiouy]|[bcfgp][lr][aeiouy]|[cstw]h|[dtw]r[aeiouy]|s[cklmnpqtw][aeiouyrl]", letters.lower()
    )
    if not sayable or len(letters) == 1 or (letters.isupper() and len(letters) <= 3):
        return letters[:1].lower() in set("aefhilmnorsx")
    return bool(re.match(r"[aio]|e(?!u)|u(?!ni|s[aei]|t|rl|c|x)", letters.lower()))
