"""In "Ada is on vacation, who knows paging?", the first clause may name a subject but asks for nothing."""

from bot.questions.reading.cues import cues_of, is_everyday
from bot.questions.reading.tokens import Sentence, TokenRole, claim
from bot.records import Kind
from config.vocabulary import words_in
from config.vocabulary.questions import OPENS_A_QUESTION

_ASKS = words_in("who whom whose what which when where how did has any anyone show list summarize summarise")
_MAKES_A_STATEMENT = words_in("i we my our is are has have got says said writing prepping preparing doing need")
_REPORTS = words_in("asked asks asking")
_MIN_WORDS = 3
# All else in a preamble is only the asker's reason for asking. A reason that we decline still counts.
_STILL_COUNT = frozenset({"also", "social", "employment", "judgement", "commits", "lines", "they"})


def preamble_length(sentence: Sentence) -> int:
    """How many tokens stand before the question proper."""
    tokens = sentence.tokens
    tells_of_own_work = sentence.word(0) == "i" and "work" in cues_of(sentence.word(1))
    if sentence.word(0) in OPENS_A_QUESTION or tells_of_own_work:
        return 0
    for at in range(1, len(tokens) - _MIN_WORDS + 1):
        follows_a_pause = tokens[at - 1].ends_a_clause or tokens[at - 1].word in _REPORTS
        if follows_a_pause and tokens[at].word in _ASKS and any(t.word in _MAKES_A_STATEMENT for t in tokens[:at]):
            return at
    return 0


def claim_appointments(sentence: Sentence, length: int) -> None:
    """The "next week" of a meeting is not the period asked about."""
    for at, token in enumerate(sentence.tokens[:length]):
        if token.word in ("next", "today"):
            claim(sentence.tokens[at : min(at + 1 + (token.word == "next"), length)], TokenRole.CUE)


def claim_small_talk(sentence: Sentence, length: int) -> None:
    """An ordinary word is a topic only where the question points back at it."""
    if not any(token.cues & {"knows", "there", "those"} for token in sentence.tokens[length:]):
        claim([token for at, token in sentence.free() if at < length and is_everyday(token.word)], TokenRole.CUE)


def mute(sentence: Sentence, length: int) -> None:
    """Runs once the cues are marked. Whoever is sought for a bug need not have fixed one."""
    seeks_someone = any("who" in token.cues for token in sentence.tokens[length:])
    for token in sentence.tokens[:length]:
        token.cues &= _STILL_COUNT if seeks_someone else _STILL_COUNT | set(Kind)
