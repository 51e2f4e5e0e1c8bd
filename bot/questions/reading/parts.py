"""Takes a question apart. Each reader claims its words, the surest reader first."""

import re
from dataclasses import dataclass, replace

from bot.analysis.periods import Period
from bot.analysis.verbs import verb_of
from bot.questions.reading import names, places, preamble, topics
from bot.questions.reading.cues import cues_of, is_common, is_everyday, mark_cues, mend_spelling
from bot.questions.reading.names import Mention
from bot.questions.reading.negations import mark_exclusions, possible_corrections
from bot.questions.reading.times import Times, find_releases, find_times
from bot.questions.reading.tokens import Sentence, Token, TokenRole
from bot.questions.world import ParseContext
from bot.records import Kind
from config.vocabulary.questions import NUMBERS, OPENS_A_QUESTION, ORDINALS, SHAPES

_MAX_LISTED = 25
_ASKS_OF_CHANGE = re.compile(
    r"\bhow (?:did|has|have) .*\b(?:chang|evolv)|\bdid .*\b(?:improve|grow|up|down|rise|fall|drop) (?:from|betw)",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Parts:
    words: tuple[str, ...]
    cues: frozenset[str]
    mentions: list[Mention]
    repositories: tuple[int, ...]
    team: str
    times: Times
    kinds: tuple[Kind, ...]
    topic: str
    excluded: frozenset[TokenRole]
    """The sorts of part that it asks to leave out, as in "not by Ada"."""
    limit: int | None
    unread: tuple[str, ...]
    """Words that meant nothing to any reader."""
    idle: int
    """How many more were ordinary English that signals nothing."""
    continues: bool
    """It opens as "and…", "only…" or "what about…" do."""
    is_question: bool

    @property
    def is_about_someone(self) -> bool:
        return bool(self.mentions) or self.has("they", "me")

    def has(self, *cues: str) -> bool:
        return not self.cues.isdisjoint(cues)

    def says(self, *words: str) -> bool:
        return any(word in self.words for word in words)


def take_apart(text: str, world: ParseContext, anchor: Period | None) -> Parts:
    for meant_text, denied_text in possible_corrections(text):
        meant, denied = _parts_of(meant_text, world, anchor), _parts_of(denied_text, world, anchor)
        if _takes_the_place_of(meant, denied):
            return replace(meant, continues=meant.continues or not meant.is_question)
    return _parts_of(text, world, anchor)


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
        "what": parts.kinds or parts.has("commits", "lines", "people", "months", "reviews", "pull_requests"),
        "which": parts.has("first", "latest", "biggest", "smallest"),
    }
    return {sort for sort, part in said.items() if part}


def _parts_of(text: str, world: ParseContext, anchor: Period | None) -> Parts:
    sentence = Sentence(text)
    mentions = names.find_full_names(sentence, world)
    team = places.find_team(sentence, world)
    repositories = places.find_repositories(sentence, world)
    releases = find_releases(sentence, world.releases, repositories)
    mend_spelling(sentence, world)
    literal_topic = topics.find_literal_topic(sentence)
    mentions += names.find_short_names(sentence, world, someone_is_named=bool(mentions))
    comparing = any("compare" in cues_of(token.word) for token in sentence.tokens) or bool(_ASKS_OF_CHANGE.search(text))
    lead_in = preamble.preamble_length(sentence)
    preamble.claim_appointments(sentence, lead_in)
    times = find_times(sentence, world.today, anchor, releases, comparing=comparing)
    mark_cues(sentence)
    preamble.claim_small_talk(sentence, lead_in)
    topic = literal_topic or topics.find_topic(sentence, world)
    preamble.mute(sentence, lead_in)
    excluded = mark_exclusions(sentence)
    if TokenRole.PLACE in excluded and not team and (others := places.all_but(repositories, world)):
        repositories, excluded = others, excluded - {TokenRole.PLACE}
    tokens = sentence.tokens
    cues = frozenset(cue for token in tokens for cue in token.cues) | _cues_of_position(tokens[lead_in:])
    cues |= {"compare"} if comparing and len(times.periods) > 1 else set()
    opening = next((token for token in tokens if "social" not in token.cues and token.word != "so"), None)
    return Parts(
        words=tuple(token.word for token in tokens),
        cues=cues,
        mentions=mentions,
        repositories=repositories,
        team=team,
        times=times,
        kinds=_kinds(sentence),
        topic=topic,
        excluded=excluded,
        limit=_limit(sentence, cues),
        unread=tuple(token.text for _, token in sentence.free() if not literal_topic and _is_strange(token.word)),
        idle=sum(not is_common(token.word) and is_everyday(token.word) for _, token in sentence.free()),
        continues=bool(opening and "also" in opening.cues),
        is_question="?" in text or bool(opening and opening.word in OPENS_A_QUESTION),
    )


def _cues_of_position(tokens: list[Token]) -> set[str]:
    shape = " ".join(
        token.claim.name if token.claim and token.claim is not TokenRole.CUE else token.word for token in tokens
    )
    return {cue for cue, pattern in SHAPES.items() if re.search(pattern, shape)}


def _kinds(sentence: Sentence) -> tuple[Kind, ...]:
    """Those asked for; or, in "without docs and tests", all the others."""
    wanted: set[str] = set()
    unwanted: set[str] = set()
    into = wanted
    for at, token in enumerate(sentence.tokens):
        if "without" in token.cues:
            into = unwanted
        elif token.word in ("only", "just") or sentence.word(at + 1) == "only":
            into = wanted
        # In "I have a bug in paging, who knows it?", the bug is no commit.
        if not (sentence.word(at - 1) == "a" and any("who" in other.cues for other in sentence.tokens[at:])):
            into |= token.cues
    named = tuple(kind for kind in Kind if kind in wanted)
    return named or (tuple(kind for kind in Kind if kind not in unwanted) if unwanted & set(Kind) else ())


def _limit(sentence: Sentence, cues: frozenset[str]) -> int | None:
    """The five of "last five commits". The second biggest is shown with the biggest."""
    if cues.isdisjoint({"first", "latest", "biggest", "smallest", "recent", "most"}):
        return None
    for _, token in sentence.free():
        number = NUMBERS.get(token.word) or ORDINALS.get(token.word)
        if number := number or (re.fullmatch(r"[0-9]{1,2}", token.word) and int(token.word)):
            return min(number, _MAX_LISTED)
    return None


def _is_strange(word: str) -> bool:
    return not (
        is_common(word)
        or is_everyday(word)
        or verb_of(word)
        or re.fullmatch(r"[\d.%]+", word)
        or word.endswith(("ly", "ed"))
    )
