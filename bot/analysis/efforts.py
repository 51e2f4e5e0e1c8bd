"""Group changes that are plainly one effort, such as a feature that came to several components or in several parts."""

import re
from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise

from bot.analysis.importance import RankedChange, Tier
from bot.analysis.text import stem
from bot.analysis.verbs import verb_of
from config.vocabulary.english import GENERAL_WORDS

_WORD = re.compile(r"[^\W\d][\w.-]*\w")
_MAX_PARTS = 5
_MAX_APART = timedelta(days=90)
# How much the lesser parts add to the rank of the main one.
_PART_WEIGHT = 0.5


def group_efforts(ranked: Sequence[RankedChange]) -> list[list[RankedChange]]:
    """Return the efforts, the most important first, each led by its most important change.

    A change joins one with the same author and kind, near it in time, if their titles share a phrase and most words.
    """
    efforts: list[list[RankedChange]] = []
    by_phrase: dict[tuple[object, ...], list[RankedChange]] = {}
    for each in ranked:
        terms = _terms(each.change.title) if each.tier is Tier.NOTABLE else []
        owner = (each.main.repository, each.main.author, each.change.kind)
        keys = [(*owner, *pair) for pair in pairwise(terms) if all(pair)]
        candidates = (by_phrase[key] for key in keys if key in by_phrase)
        if effort := next((one for one in candidates if _belongs(each, one)), None):
            effort.append(each)
        else:
            efforts.append([each])
            by_phrase |= {key: efforts[-1] for key in keys if key not in by_phrase}
    return sorted(efforts, key=lambda effort: (effort[0].tier, -_score(effort)))


def _terms(title: str) -> list[str]:
    """Stem a title's words after its opening verb. A word that is too general to count leaves an empty place."""
    words = _WORD.findall(title.lower())
    words = words[1:] if words and verb_of(words[0]) else words
    return ["" if word in GENERAL_WORDS or word in ("the", "add") else stem(word) for word in words]


def _belongs(change: RankedChange, effort: Sequence[RankedChange]) -> bool:
    own, theirs = (set(filter(None, _terms(each.change.title))) for each in (change, effort[0]))
    is_near = abs(change.main.landed_at - effort[0].main.landed_at) <= _MAX_APART
    return is_near and len(effort) < _MAX_PARTS and 2 * len(own & theirs) > len(own | theirs)


def _score(effort: Sequence[RankedChange]) -> float:
    return effort[0].score + _PART_WEIGHT * sum(each.score for each in effort[1:])
