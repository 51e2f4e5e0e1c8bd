"""In "Ada is on vacation, who knows paging?", the first clause may name a subject but asks for nothing."""

import re

from bot.questions.parser.cues import KIND_CUES, cues_of
from bot.questions.parser.tokens import Sentence, TokenRole, claim
from config.vocabulary import words_in
from config.vocabulary.cues import Cue
from config.vocabulary.questions import OPENS_A_QUESTION

_ASKS = words_in(
    """who whom whose what which when where why how did does has is was can any anyone anything show list summarize
    summarise"""
)
_MAKES_A_STATEMENT = words_in("i we my our is are has have got says said writing prepping preparing doing need")
_REPORTS = words_in("asked asks asking")
_MIN_WORDS = 3
_SECOND_QUESTION = re.compile(
    r"(?:,? (?:and|plus)(?: also)?|\?(?: and| also)?,?) (?=(?:who|what|which|when|where|why|how)\b(?! about))",
    re.IGNORECASE,
)
_MEETINGS = words_in("1:1 1-1 1on1 1-on-1 one-on-one one-to-one 121 catch-up check-in")
_NEAR_A_MEETING = 6
# All else in a preamble is only the asker's reason for asking. A reason that we decline still counts.
_STILL_COUNT = frozenset(
    {Cue.ALSO, Cue.SOCIAL, Cue.EMPLOYMENT, Cue.JUDGEMENT, Cue.COMMITS, Cue.LINES, Cue.THEY, Cue.AWAY, Cue.WITHOUT}
)


def preamble_length(sentence: Sentence) -> int:
    """Count the tokens before the question proper."""
    tokens = sentence.tokens
    tells_of_own_work = sentence.word(0) == "i" and Cue.WORK in cues_of(sentence.word(1))
    if sentence.word(0) in OPENS_A_QUESTION or tells_of_own_work:
        return 0
    for at in range(1, len(tokens)):
        follows_a_pause = tokens[at - 1].ends_a_clause or tokens[at - 1].word in _REPORTS
        is_a_statement = at >= _MIN_WORDS or any(token.word in _MAKES_A_STATEMENT for token in tokens[:at])
        if follows_a_pause and tokens[at].word in _ASKS and is_a_statement and len(tokens) - at >= _MIN_WORDS:
            return at
    return 0


def claim_appointments(sentence: Sentence, length: int) -> None:
    """Claim the time of a meeting, which is not the period asked about, and the name of the meeting."""
    tokens = sentence.tokens
    meeting = next((at for at, token in enumerate(tokens) if token.word in _MEETINGS), None)
    for at, token in enumerate(tokens[: max(length, 0 if meeting is None else meeting + _NEAR_A_MEETING)]):
        if token.word in ("next", "today", "tomorrow", *_MEETINGS) and not token.claim:
            claim(tokens[at : at + 1 + (token.word == "next")], TokenRole.CUE)


def mute(sentence: Sentence, length: int, *, has_topic: bool) -> None:
    """Take the cues off the words before the question, but for those that it may lean on."""
    asked = frozenset(cue for token in sentence.tokens[length:] for cue in token.cues)
    kept = _STILL_COUNT - {Cue.THEY} if has_topic else _STILL_COUNT
    # Whoever is sought for a bug need not have fixed one.
    kept |= frozenset() if Cue.WHO in asked else KIND_CUES
    kept |= (
        {Cue.LATEST, Cue.FIRST, Cue.REMOVAL}
        if has_topic and Cue.KNOWS not in asked and asked & {Cue.THERE, Cue.THOSE}
        else set()
    )
    for token in sentence.tokens[:length]:
        token.cues &= kept


def two_questions(text: str) -> tuple[str, str] | None:
    """Split a message that asks two things: "how many fixes did Ada land, and which was the biggest?"."""
    match = _SECOND_QUESTION.search(text)
    first = text[: match.start()] if match else ""
    asks = any(word in OPENS_A_QUESTION or Cue.COUNT in cues_of(word) for word in first.lower().split()[:_MIN_WORDS])
    return (first, text[match.end() :]) if match and asks and len(first.split()) >= _MIN_WORDS else None
