"""Reads "not". In "April, not March" it corrects a part; in "commits not in March" it leaves one out."""

import re
from collections.abc import Iterator
from itertools import dropwhile

from bot.questions.parser.cues import KIND_CUES
from bot.questions.parser.tokens import Sentence, Token, TokenRole
from config.vocabulary import words_in
from config.vocabulary.cues import Cue

_CORRECTIONS = (
    r"(?:(?:no|nah|sorry|oops|wait|actually)\W+)*(?:not|instead of|rather than) (?P<denied>.+?)"
    r"(?:[,;.]| but| [-–—]| i meant) (?P<meant>.+)",
    r"(?P<meant>.+?)(?<! but),? \(?(?:not|instead of|rather than) (?P<denied>[^,]+)",
)
_NEGATORS = words_in("not never cannot outside except excluding exclude without ignoring minus besides")
_LINKS = words_in(
    "about be by counting during for from in including of on related than the those to touch touching under"
)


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
        if target.cues & KIND_CUES:
            token.cues |= {Cue.WITHOUT}
        elif target.claim and target.claim is not TokenRole.CUE:
            excluded.add(target.claim)
        elif Cue.WORK in target.cues and any(Cue.WHO in earlier.cues for earlier in sentence.tokens[:at]):
            excluded.add(TokenRole.CUE)  # "who has not committed?"
    # Whoever is away is not the one to ask.
    is_away = any(Cue.AWAY in token.cues for token in sentence.tokens) and any(
        Cue.WHO in token.cues for token in sentence.tokens
    )
    is_about_someone = any(token.claim is TokenRole.PERSON for token in sentence.tokens)
    return frozenset(excluded | {TokenRole.PERSON} if is_away and is_about_someone else excluded)


def _negates(sentence: Sentence, at: int) -> bool:
    token = sentence.tokens[at]
    if token.claim is TokenRole.TOPIC or any(Cue.WHY in earlier.cues for earlier in sentence.tokens[:at]):
        return False
    if token.claim is TokenRole.CUE and Cue.WITHOUT in token.cues and token.word not in ("no", "remove"):
        return True
    if token.contracts_not:
        return at > 0  # "didn't Ada fix it?" expects a yes
    return token.word in _NEGATORS


def _target(rest: list[Token]) -> Token | None:
    return next(
        dropwhile(
            lambda token: (token.word in _LINKS or Cue.WITHOUT in token.cues) and token.claim is not TokenRole.TIME,
            rest,
        ),
        None,
    )
