"""Find the question in a message. In "Ada is away, who knows paging? I have a bug", two clauses ask for nothing."""

import re
from collections.abc import Sequence

from bot.questions.parser.cues import KIND_CUES, cues_of
from bot.questions.parser.tokens import Sentence, Token, TokenRole, claim
from config.vocabulary import words_in
from config.vocabulary.cues import Cue
from config.vocabulary.questions import OPENS_A_QUESTION

_ASKS_ALONE = words_in("who whose which when where why")
_ASKS = _ASKS_ALONE | words_in("""
    whom what how did does has is was can could any anyone anything show list summarize summarise find give tell catch
    recap remind need
""")
_MAKES_A_STATEMENT = words_in("i we my our is are has have got says said writing prepping preparing doing need")
_OPENS_AN_AFTERTHOUGHT = words_in("i we they he she it my our need because trying asking keep thanks want writing")
_REPORTS = words_in("asked asks asking")
_MIN_WORDS = 3
_SECOND_QUESTION = re.compile(
    r"(?:,? (?:and|plus)(?: also| separately)?|\?(?: and| also)?),? "
    r"(?=(?:who|whose|what|which|when|where|why|how)\b(?! about| many each))",
    re.IGNORECASE,
)
_MEETINGS = words_in("1:1 1-1 1on1 1-on-1 one-on-one one-to-one 121 catch-up check-in")
_NEAR_A_MEETING = 6
# All else in a statement is only the asker's reason for asking. A reason that we decline still counts.
_STILL_COUNT = frozenset(
    {Cue.ALSO, Cue.SOCIAL, Cue.EMPLOYMENT, Cue.JUDGEMENT, Cue.THEY, Cue.AWAY, Cue.WITHOUT}
    | {Cue.COMMITS, Cue.LINES, Cue.COMPARE}
)
_NARROW_A_QUESTION = frozenset({Cue.COUNT, Cue.RELEASE, Cue.PULL_REQUESTS, Cue.ISSUE, Cue.WHEN})


def question_span(sentence: Sentence) -> range:
    """Return where the question proper stands, between the asker's reason for asking and any afterthought."""
    tokens, start = sentence.tokens, _question_start(sentence)
    afterthoughts = (
        at
        for at in range(start + 2, len(tokens) - 1)
        if tokens[at - 1].ends_a_clause and tokens[at].word in _OPENS_AN_AFTERTHOUGHT
    )
    return range(start, next(afterthoughts, len(tokens)) if sentence.word(start) in _ASKS else len(tokens))


def _question_start(sentence: Sentence) -> int:
    tokens = sentence.tokens
    tells_of_own_work = sentence.word(0) == "i" and Cue.WORK in cues_of(sentence.word(1))
    if sentence.word(0) in OPENS_A_QUESTION or tells_of_own_work:
        return 0
    for at in range(1, len(tokens)):
        follows_a_pause = tokens[at - 1].ends_a_clause or tokens[at - 1].word in _REPORTS
        is_a_statement = at >= _MIN_WORDS or any(token.word in _MAKES_A_STATEMENT for token in tokens[:at])
        is_whole = len(tokens) - at >= _MIN_WORDS or (
            tokens[at].word in _ASKS_ALONE and (at > 2 * _MIN_WORDS or sentence.word(at + 1) == "else")
        )
        if follows_a_pause and tokens[at].word in _ASKS and is_a_statement and is_whole:
            return at
    return 0


def claim_appointments(sentence: Sentence, question: range) -> None:
    """Claim the time of a meeting or an absence, which is not the period asked about, and the meeting's name."""
    tokens = sentence.tokens
    meeting = next((at for at, token in enumerate(tokens) if token.word in _MEETINGS), None)
    for at in range(1, question.start):
        is_absence = tokens[at - 1].word in ("out", "away", "off", "leave", "vacation", "holiday", "ooo")
        if is_absence and tokens[at].word in ("until", "till", "through", "this", "next"):
            pause = next(
                end for end in range(at, question.start + 1) if end == question.start or tokens[end].word == "and"
            )
            claim([token for token in tokens[at:pause] if not token.claim], TokenRole.CUE)
    for at, token in sentence.free():
        is_aside = at not in question or (meeting is not None and at < meeting + _NEAR_A_MEETING)
        if is_aside and token.word in ("next", "today", "tomorrow", *_MEETINGS):
            claim(tokens[at : at + 1 + (token.word == "next")], TokenRole.CUE)


def mute(sentence: Sentence, question: range, *, has_topic: bool) -> None:
    """Take the cues off the words around the question, but for those that it may lean on."""
    tokens = sentence.tokens
    asked = _cues_in(tokens[question.start : question.stop])
    kept = _STILL_COUNT - {Cue.THEY} if has_topic else _STILL_COUNT
    if Cue.WHO in asked:  # whoever is sought for a bug need not have fixed one
        kept = (kept | {Cue.KNOWS}) - ({Cue.EMPLOYMENT} if Cue.KNOWS in asked else set())
    elif Cue.THOSE in asked or asked.isdisjoint({Cue.COMMITS, Cue.WORK}):
        kept |= KIND_CUES
    if (
        has_topic
        and Cue.KNOWS not in asked
        and not any(token.claim is TokenRole.TOPIC for token in tokens[question.start :])
    ):
        kept |= {Cue.LATEST, Cue.FIRST, Cue.REMOVAL, Cue.ORIGIN}
    for token in tokens[: question.start]:
        token.cues &= kept
    for token in tokens[question.stop :]:
        token.cues &= (kept | _NARROW_A_QUESTION) - {Cue.THEY}


def _cues_in(tokens: Sequence[Token]) -> frozenset[Cue]:
    return frozenset(cue for token in tokens for cue in token.cues)


def two_questions(text: str) -> tuple[str, str] | None:
    """Split a message that asks two things: "how many fixes did Ada land, and which was the biggest?"."""
    if not (match := _SECOND_QUESTION.search(text)):
        return None
    first = text[: match.start()]
    openings = (word for clause in re.split(r"[:,.!] ", first.lower()) for word in clause.split()[:_MIN_WORDS])
    asks = any(word in OPENS_A_QUESTION - {"is", "was", "are"} or Cue.COUNT in cues_of(word) for word in openings)
    return (first, text[match.end() :]) if asks and len(first.split()) >= _MIN_WORDS else None
