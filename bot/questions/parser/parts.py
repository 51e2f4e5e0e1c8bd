"""Takes a question apart. Each reader claims its words, the surest reader first."""

import re
from dataclasses import dataclass, replace
from itertools import takewhile

from bot.analysis.text import fold
from bot.questions.context import ParseContext
from bot.questions.parser import clauses, names, places, topics
from bot.questions.parser.cues import KIND_CUES, cues_of, is_common, is_everyday, mark_cues, mend_spelling
from bot.questions.parser.names import Mention
from bot.questions.parser.negations import mark_exclusions, possible_corrections
from bot.questions.parser.times import Times, find_relative_release, find_releases, find_times
from bot.questions.parser.tokens import Sentence, Token, TokenRole, claim, words_of
from bot.questions.query import ConversationState, Intent
from bot.records import Folder, Kind
from config.vocabulary.cues import SHAPES, Cue
from config.vocabulary.questions import NUMBERS, OPENS_A_QUESTION, ORDINALS

_MAX_LISTED = 25
_ORDINALS = {word: number - 1 for word, number in ORDINALS.items()} | {
    "fifth": 4,
    "former": 0,
    "top": 0,
    "bottom": -1,
    "latter": -1,
    "last": -1,
}
_AFTER_AN_ORDINAL = ("", "one", "item", "about", "of", "do", "fix", "change")
_OF_PEOPLE = ("he", "she", "his", "her", "him", "should", "deserve", "deserves")
_IN_PASSING = (
    *(Cue.UNKNOWABLE, Cue.EMPLOYMENT, Cue.RANKING, Cue.VERDICT, Cue.QUALITY, Cue.TOGETHER, Cue.LANGUAGES, Cue.SKILLS),
    *(Cue.FILES, Cue.REPOSITORIES, Cue.NEW, Cue.AVERAGE, Cue.BREAKDOWN, Cue.SHARE, Cue.THRESHOLD, Cue.UNDATED),
)
_THAT_TIME = re.compile(r"\b(?:that|same) (?:month|quarter|year)\b", re.IGNORECASE)
_ASKS_OF_CHANGE = re.compile(
    r"\bhow (?:did|has|have) .*\b(?:chang|evolv)|\bdid .*\b(?:improve|grow|up|down|rise|fall|drop) (?:from|betw)",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Parts:
    words: tuple[str, ...]
    cues: frozenset[Cue]
    mentions: list[Mention]
    repositories: tuple[int, ...]
    folders: tuple[Folder, ...]
    team: str
    times: Times
    kinds: tuple[Kind, ...]
    topic: str
    hints: str
    description: str
    describes: bool
    """Its topic is a whole account of a change, rather than the name of something."""
    nth: int | None
    """Which of the commits just listed is meant, from 0; -1 for the last."""
    steps_back: bool
    """It asks for "the one before that"."""
    excluded: frozenset[TokenRole]
    """The sorts of part that it asks to leave out, as in "not by Ada"."""
    limit: int | None
    unread: tuple[str, ...]
    """Words of the topic that no subject or path has."""
    idle: int
    """How many more were ordinary English that signals nothing."""
    continues: bool
    """It opens as "and…", "only…" or "what about…" do."""
    is_question: bool

    @property
    def is_about_someone(self) -> bool:
        return bool(self.mentions) or self.has(Cue.THEY, Cue.ME)

    @property
    def points_at_a_list(self) -> bool:
        if self.describes and self.says("where", "that") and not self.says("those", "these", "them"):
            return False  # "the one where a bar starts halfway" may be any change
        return (self.has(Cue.THOSE) and self.says("one", "ones", "those", "these", "them")) or (
            self.says("which") and self.says("of")
        )

    def has(self, *cues: Cue) -> bool:
        return not self.cues.isdisjoint(cues)

    def says(self, *words: str) -> bool:
        return any(word in self.words for word in words)


def take_apart(text: str, context: ParseContext, memory: ConversationState) -> Parts:
    for meant_text, denied_text in possible_corrections(text):
        meant, denied = _parts_of(meant_text, context, memory), _parts_of(denied_text, context, memory)
        if _takes_the_place_of(meant, denied):
            return replace(meant, continues=meant.continues or not meant.is_question)
    return _parts_of(text, context, memory)


def _takes_the_place_of(meant: Parts, denied: Parts) -> bool:
    """April can stand in for March, but the year that holds March cannot."""
    if any(outer.covers(inner) for outer in meant.times.periods for inner in denied.times.periods):
        return False
    return bool(_sorts(denied)) and _sorts(denied) <= _sorts(meant)


def _sorts(parts: Parts) -> set[str]:
    said = {
        "person": parts.is_about_someone,
        "place": parts.repositories or parts.team,
        "period": parts.times.periods,
        "topic": parts.topic,
        "what": parts.kinds
        or parts.has(Cue.COMMITS, Cue.LINES, Cue.PEOPLE, Cue.MONTHS, Cue.REVIEWS, Cue.PULL_REQUESTS),
        "which": parts.has(Cue.FIRST, Cue.LATEST, Cue.BIGGEST, Cue.SMALLEST),
    }
    return {sort for sort, part in said.items() if part}


def _parts_of(text: str, context: ParseContext, memory: ConversationState) -> Parts:
    text, folders = places.find_folders(text, context)
    sentence = Sentence(text)
    mentions = names.find_full_names(sentence, context)
    team = places.find_team(sentence, context)
    repositories = places.find_repositories(sentence, context)
    releases = find_releases(sentence, context.releases, repositories or memory.repositories, context.today)
    anchor = memory.period or (memory.occasion.month if memory.occasion and _THAT_TIME.search(text) else None)
    if release := memory.occasion.release if memory.occasion else memory.period:
        releases.periods += find_relative_release(sentence, release, context.releases)
    nth, steps_back = _claim_ordinal(sentence, memory), _claim_step(sentence, memory)
    mend_spelling(sentence, context)
    literal_topic = topics.find_literal_topic(sentence)
    mentions += names.find_short_names(sentence, context, someone_is_named=bool(mentions))
    comparing = any(Cue.COMPARE in cues_of(words_of(run)) for _, run in sentence.runs(3)) or bool(
        _ASKS_OF_CHANGE.search(text)
    )
    question = clauses.question_span(sentence)
    clauses.claim_appointments(sentence, question)
    times = find_times(sentence, context.today, anchor, releases, comparing=comparing)
    mark_cues(sentence)
    topic, hints, description, describes = topics.find_subject(sentence, context, question, literal_topic)
    clauses.mute(sentence, question, has_topic=bool(topic))
    excluded = mark_exclusions(sentence)
    if TokenRole.PLACE in excluded and not team and (others := places.all_but(repositories, context)):
        repositories, excluded = others, excluded - {TokenRole.PLACE}
    tokens = sentence.tokens
    cues = frozenset(cue for token in tokens for cue in token.cues) | _cues_of_position(
        tokens[question.start : question.stop]
    )
    cues -= _incidental(sentence, cues) if describes and not mentions else set()
    cues |= {Cue.COMPARE} if comparing and len(times.periods) > 1 else set()
    cues -= {Cue.COMPARE} if topic and len(times.periods) < 2 and len(repositories) < 2 else set()  # "against abuse"
    if times.unanchored and (topic or Cue.REASON in cues):  # "at the same time", "what went wrong before that?"
        times = Times()
    opening = next((token for token in tokens if Cue.SOCIAL not in token.cues and token.word != "so"), None)
    return Parts(
        words=tuple(token.word for token in tokens),
        cues=cues,
        mentions=mentions,
        repositories=repositories,
        folders=folders,
        team=team,
        times=times,
        kinds=_kinds(sentence),
        topic=topic,
        hints=hints,
        description=description,
        describes=describes,
        nth=nth,
        steps_back=steps_back,
        excluded=excluded,
        limit=_limit(sentence, cues),
        unread=() if literal_topic else tuple(word for word in topic.split() if not context.words.occurs(fold(word))),
        idle=sum(not is_common(token.word) and is_everyday(token.word) for _, token in sentence.free()),
        continues=bool(opening and Cue.ALSO in opening.cues),
        is_question="?" in text or bool(opening and opening.word in OPENS_A_QUESTION),
    )


def _incidental(sentence: Sentence, cues: frozenset[Cue]) -> set[Cue]:
    """Return the cues that a description raises in passing: "when I tab away", "stop firing the hook"."""
    words = {token.word for token in sentence.tokens}
    if not (words.isdisjoint(_OF_PEOPLE) and Cue.PEOPLE not in cues):
        return set()
    before_topic = takewhile(lambda token: token.claim is not TokenRole.TOPIC, sentence.tokens)
    return {*_IN_PASSING, *({Cue.THEY, Cue.ME} - {cue for token in before_topic for cue in token.cues})}


def _cues_of_position(tokens: list[Token]) -> set[Cue]:
    shape = " ".join(
        token.claim.name if token.claim and token.claim is not TokenRole.CUE else token.word for token in tokens
    )
    return {cue for cue, pattern in SHAPES.items() if re.search(pattern, shape)}


def _claim_ordinal(sentence: Sentence, memory: ConversationState) -> int | None:
    """Claim "the second one" or "the last", where the answer before listed several commits."""
    for at, token in sentence.free() if len(memory.shown) > 1 or memory.missed else ():
        number, after = _ORDINALS.get(token.word), sentence.word(at + 1)
        stands_alone = after in _AFTER_AN_ORDINAL or token.ends_a_clause
        is_pointed_at = sentence.word(at - 1) in ("the", "that") or (not at and after == "one")
        if number is not None and stands_alone and is_pointed_at and sentence.word(at + 2) not in ("version", "q1"):
            claim(sentence.tokens[at : at + 1 + (after in ("one", "item"))], TokenRole.CUE)
            return number
    return None


def _claim_step(sentence: Sentence, memory: ConversationState) -> bool:
    """Claim "the one before that", where the answer before was the latest commit."""
    if memory.last and memory.last.want is Intent.LATEST:
        for _, run in sentence.runs(4, 2):
            if re.fullmatch(
                r"(?:(?:one|commit|change) )?(?:before|prior to) (?:that|it|this)|previous one|one before",
                words_of(run),
            ):
                claim(run, TokenRole.CUE)
                return True
    return False


def _kinds(sentence: Sentence) -> tuple[Kind, ...]:
    """Those asked for; or, in "without docs and tests", all the others."""
    wanted: set[Cue] = set()
    unwanted: set[Cue] = set()
    into = wanted
    for at, token in enumerate(sentence.tokens):
        if Cue.WITHOUT in token.cues:
            into = unwanted
        elif token.word in ("only", "just") or sentence.word(at + 1) == "only":
            into = wanted
        # In "I have a bug in paging, who knows it?", the bug is no commit.
        if not (sentence.word(at - 1) == "a" and any(Cue.WHO in other.cues for other in sentence.tokens[at:])):
            into |= token.cues
    named = tuple(kind for kind in Kind if Cue(kind) in wanted)
    return named or (tuple(kind for kind in Kind if Cue(kind) not in unwanted) if unwanted & KIND_CUES else ())


def _limit(sentence: Sentence, cues: frozenset[Cue]) -> int | None:
    """The five of "last five commits". The second biggest is shown with the biggest."""
    if cues.isdisjoint({Cue.FIRST, Cue.LATEST, Cue.BIGGEST, Cue.SMALLEST, Cue.RECENT, Cue.MOST}):
        return None
    for at, token in sentence.free():
        if sentence.before(at) == "of":
            continue  # "the smaller of the two"
        number = NUMBERS.get(token.word) or ORDINALS.get(token.word)
        if number := number or (re.fullmatch(r"[0-9]{1,2}", token.word) and int(token.word)):
            return min(number, _MAX_LISTED)
    return None
