"""Joins clauses into sentences that say each verb once."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bot.writing.clauses import Clause
from bot.writing.grammar import past, verb_of
from bot.writing.prose import Prose, Span, listed, plain, prose

_CLAUSES_A_SENTENCE = 3
_SUPPORT = "support for "
_JOINT = re.compile(r"(?:,|;| and| to) ([a-z-]+)")
_SUBORDINATE = re.compile(r" (?:because|by|if|so|that|when|where|which|while) |[:;,] ")


class Item(NamedTuple):
    clause: Clause
    citation: Prose


def into_sentences(items: Sequence[Item]) -> list[list[Item]]:
    """Of about equal length, with the first item in the first."""
    room = -(-len(items) // max(-(-len(items) // _CLAUSES_A_SENTENCE), 1))
    sentences: list[list[Item]] = []
    for item in (item for same_verb in _by_verb(items) for item in same_verb):
        with_room = (others for others in sentences if len(others) < room and fits(item, others))
        if others := next(with_room, None):
            others.append(item)
        else:
            sentences.append([item])
    return sentences


def fits(item: Item, others: Sequence[Item]) -> bool:
    """Only one of the items that share a verb may run on, since it must come last."""
    if _has_two_verbs(item) and any(map(_has_two_verbs, others)):
        return False
    sharing = [item, *(other for other in others if other.clause.verb == item.clause.verb)]
    running_on = [one for one in sharing if _runs_on(one)]
    # Support comes last too, so it cannot be followed by something else that runs on.
    follows_support = any(map(_is_support, sharing)) and not all(map(_is_support, running_on))
    return len(running_on) <= 1 and not follows_support


def predicate(items: Sequence[Item]) -> Prose:
    """`added A (#1) and B (#2), and removed C (#3)`."""
    groups = _by_verb(items)
    crowded = len(items) > 2 or any(" and " in plain(item.clause.rest) for item in items)
    return listed(
        [prose(group[0].clause.verb, " ", _objects(group)) for group in groups], ", and " if crowded else " and "
    )


def _by_verb(items: Sequence[Item]) -> list[list[Item]]:
    groups: dict[str, list[Item]] = {}
    for item in items:
        groups.setdefault(item.clause.verb, []).append(item)
    return list(groups.values())


def _objects(items: Sequence[Item]) -> Prose:
    """In "support for A and B", B would be taken for something supported. So support comes after the rest."""
    objects: list[Prose] = []
    after_support = False
    for item in sorted(items, key=lambda item: (_runs_on(item), _is_support(item))):
        first, *rest = item.clause.rest
        if after_support and _is_support(item):
            first = Span(first.text.removeprefix("support "))
        objects.append(prose(first, *rest, item.citation))
        after_support = _is_support(item)
    return listed(
        objects, ", and " if any(" and " in plain(text) for text in objects) and len(objects) > 1 else " and "
    )


def _is_support(item: Item) -> bool:
    return item.clause.rest[0].text.startswith(_SUPPORT)


def _runs_on(item: Item) -> bool:
    """Whether the clause has another verb, which would seem to govern whatever was listed after it."""
    text = _unquoted(item)
    verbs = ((word, verb_of(word)) for word in _JOINT.findall(text))
    return bool(_SUBORDINATE.search(text)) or any(verb and word in (verb, past(verb)) for word, verb in verbs)


def _has_two_verbs(item: Item) -> bool:
    """`added A and removed B`. With two such in a sentence, nobody could tell where one ends."""
    return any((verb := verb_of(word)) and word == past(verb) for word in _JOINT.findall(_unquoted(item)))


def _unquoted(item: Item) -> str:
    return re.sub("“.*”", "", plain(item.clause.rest))
