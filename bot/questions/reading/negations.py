"""Reads "not". In "April, not March" it corrects a part; in "commits not in March" it leaves one out."""

import re
from collections.abc import Iterator
from itertools import dropwhile

from bot.questions.reading.tokens import Sentence, Token, TokenRole
from bot.records import Kind
from config.vocabulary import words_in

_CORRECTIONS = (
    r"(?:(?:no|nah|sorry|oops|wait|actually)\W+)*(?:not|instead of|rather than) (?P<denied>.+?)"
    r"(?:[,;.]| but| [-–—]| i meant) (?P<meant>.+)",
    r"(?P<meant>.+?)(?<! but),? \(?(?:not|instead of|rather than) (?P<denied>[^,]+)",
)
_NEGATORS = words_in("not never outside except excluding exclude without ignoring minus besides")
_LINKS = words_in("about by counting during for from in including of on related than the those to touch touching under")


def possible_corrections(text: str) -> Iterator[tuple[str, str]]:
    """What would be meant, and what denied."""
    for pattern in _CORRECTIONS:
        if match := re.fullmatch(pattern, text.strip(), re.IGNORECASE):
            yield match["meant"], match["denied"]


def mark_exclusions(sentence: Sentence) -> frozenset[TokenRole]:
    """Gives the sorts of part that are left out. A "not" before a kind is marked to be read as "without"."""
    excluded: set[TokenRole] = set()
    for at, token in enumerate(sentence.tokens):
        if not _negates(sentence, at) or not (target := _target(sentence.tokens[at + 1 :])):
            continue
        if target.cues & set(Kind):
            token.cues |= {"without"}
        elif target.claim and target.claim is not TokenRole.CUE:
            excluded.add(target.claim)
        elif "work" in target.cues and any("who" in earlier.cues for earlier in sentence.tokens[:at]):
            excluded.add(TokenRole.CUE)  # "who has not committed?"
    return frozenset(excluded)


def _negates(sentence: Sentence, at: int) -> bool:
    token = sentence.tokens[at]
    if token.claim is TokenRole.TOPIC or any("why" in earlier.cues for earlier in sentence.tokens[:at]):
        return False
    if token.contracts_not:
        return at > 0  # "didn't Ada fix it?" expects a yes
    return token.word in _NEGATORS or ("without" in token.cues and token.word in ("than", "from", "out"))


def _target(rest: list[Token]) -> Token | None:
    return next(dropwhile(lambda token: token.word in _LINKS and token.claim is not TokenRole.TIME, rest), None)
