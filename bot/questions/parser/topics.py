"""Find what a question is about: a path, a number or a hash, or else all the words that mean nothing else."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from bot.analysis.verbs import verb_of
from bot.questions.context import ParseContext
from bot.questions.parser.cues import cues_of, is_common, is_everyday
from bot.questions.parser.tokens import Sentence, Token, TokenRole, claim, text_of
from bot.questions.topic import is_path, is_reference
from config.vocabulary import words_in
from config.vocabulary.cues import Cue
from config.vocabulary.questions import BEFORE_A_TOPIC, GRAMMAR

_MAX_LENGTH = 120
_WORDS_IN_A_DESCRIPTION = 3
_NOT_SEARCHED = (TokenRole.PERSON, TokenRole.PLACE, TokenRole.TIME)
_OF_ONE_CHANGE = frozenset({Cue.ISSUE, Cue.CAUSE, Cue.WHY, Cue.REASON, Cue.LATER, Cue.RELEASE, Cue.REMOVAL})
_QUALIFIERS = words_in("big major main whole new recent small short weird odd strange little annoying bad old")
_LIGHT_WORDS = words_in("""
    ability able after allow allows allowing finally handling inside itself lets letting like makes making never several
    uses using
""")
_FOLDER_NOUNS = ("folder", "directory", "dir")
_JUDGING = words_in("assess evaluate grade judge rate")
_DETERMINERS = words_in("the a an any its our my their")
_KINDS_OF_PART = frozenset({Cue.DOCS, Cue.TEST, Cue.CI, Cue.PERFORMANCE, Cue.STYLE})
# Beside a word of the topic, one with these cues is part of it: "rate limit", "password prompt", "delta encoding".
_ALSO_NOUNS = frozenset(
    {
        *(Cue.UNKNOWABLE, Cue.RANKING, Cue.EMPLOYMENT, Cue.JUDGEMENT, Cue.VERDICT, Cue.QUALITY, Cue.TOGETHER),
        *(Cue.SKILLS, Cue.LANGUAGES, Cue.BREAKDOWN, Cue.SHARE, Cue.AVERAGE, Cue.HELP, Cue.SOLE),
    }
)
_NOUNS_WITH_A_CUE = words_in("""
    active context count delta diff diffs drop file files initial line link links list merge metrics name names patch
    profile push size start stats tag tags update version
""")
_ACTS = frozenset({Cue.ORIGIN, Cue.REMOVAL, Cue.BUG, Cue.REVERT, Cue.CAUSE, Cue.LATER})
_BEFORE_A_VERB = words_in("i you been got get")
_REPORTING = words_in("say says said reports reported complains complained postmortem")
_CHATTER = frozenset({Cue.ASIDE, Cue.SOCIAL})
_WHOLE_BY_THEMSELVES = frozenset(
    {Cue.COUNT, Cue.NEW, Cue.SOLE, Cue.THEY, Cue.ME, Cue.RECENT, Cue.SELF_REVIEW, Cue.HELP, Cue.PEOPLE, Cue.ELSE}
)
_OF_AN_ACT = frozenset({Cue.ORIGIN, Cue.REMOVAL, Cue.BUG, Cue.REVERT, Cue.KNOWS, Cue.REASON, Cue.WITHOUT, Cue.AWAY})
# These say how a question is put, wherever they stand.
_STRUCTURAL = frozenset({Cue.WHO, Cue.THEY, Cue.ME, Cue.ELSE, Cue.SOCIAL, Cue.ASIDE, Cue.SELF_REVIEW, Cue.ALL_TIME})
_NO_HINT = _STRUCTURAL | {Cue.WHY, Cue.WHEN, Cue.REASON, Cue.RELEASE, Cue.ISSUE, Cue.KNOWS, Cue.THOSE, Cue.LATER}


class Subject(NamedTuple):
    topic: str = ""
    hints: str = ""
    description: str = ""
    describes: bool = False


def find_literal_topic(sentence: Sentence) -> str:
    """Claim a topic that its form gives away: a `#number` or a hash, or else a path or a quotation."""
    for at, token in sentence.free():
        if sentence.word(at + 1) in _FOLDER_NOUNS and not is_common(token.word) and sentence.word(at + 2) != "one":
            token.text = f"{token.text.rstrip('/')}/"
            claim([sentence.tokens[at + 1]], TokenRole.TOPIC)
    literal = [
        token
        for _, token in sentence.free()
        if token.quoted or is_reference(token.text) or (is_path(token.text) and not _is_a_turn_of_phrase(token.word))
    ]
    chosen = max(literal, key=lambda token: (is_reference(token.text), is_path(token.text)), default=None)
    claim([chosen] if chosen else [], TokenRole.TOPIC)
    return chosen.text if chosen else ""


def _is_a_turn_of_phrase(word: str) -> bool:
    """Whether what looks like a path is "ci/cd", "and/or" or "plus/minus"."""
    return bool(cues_of(word)) or all(
        part in GRAMMAR or Cue.WITHOUT in cues_of(part) or Cue.ALSO in cues_of(part) for part in word.split("/")
    )


def find_subject(sentence: Sentence, context: ParseContext, question: range, literal: str) -> Subject:
    """Claim the words to search for. Call it once the cues are marked: those inside the topic are taken back."""
    tokens, asked = sentence.tokens, sentence.tokens[question.start : question.stop]
    places, within = _locate(sentence, context, question, has_literal=bool(literal))
    is_in_a_statement = literal and not any(token.text == literal for token in asked)
    if places and is_in_a_statement and not (is_reference(literal) or _has_a_pointer(asked)):
        literal = ""
    words = [tokens[at] for at in places]
    if is_reference(literal) or (is_path(literal) and (len(places) < _WORDS_IN_A_DESCRIPTION - 1 or "/" in literal)):
        claim(words, TokenRole.TOPIC)
        return Subject(literal, _bounded(words))
    if not (named := sorted([*places, *(at for at in within if tokens[at].claim is TokenRole.TOPIC)])):
        return Subject(literal, description=literal)
    content = sorted({*named, *(at for at in within if not tokens[at].claim and _is_content(tokens[at]))})
    after_asking = [at + 1 for at in range(within.start, content[0]) if _opens_a_description(tokens, at, within)]
    opens_so = within != question or _opens_as_about_a_change(tokens[question.start : content[0]])
    describes = bool(after_asking) or len(content) >= _WORDS_IN_A_DESCRIPTION
    if after_asking or (describes and opens_so):
        span = range(max(after_asking, default=content[0]), _clause_end(tokens, content[-1], within))
        _take_cues_back(tokens[span.start : span.stop], but_for=_ACTS)
    else:
        span = range(named[0], named[-1] + 1)
        inner = [token for token in tokens[span.start : span.stop] if token.word not in GRAMMAR]
        _take_cues_back(inner, but_for=_STRUCTURAL | _OF_AN_ACT)
    for at, token in zip(places, words, strict=True):
        token.claim, token.cues = TokenRole.TOPIC, frozenset()
        if token.text.istitle() and (at == 0 or tokens[at - 1].ends_a_clause):  # its capital marks no name
            token.text = token.word
    hinting = [at for at in within if _is_hint(tokens[at])]
    told = [*content, *hinting, span[0], span[-1]]
    said = [
        each
        for each in tokens[min(told) : max(told) + 1]
        if each.claim not in _NOT_SEARCHED and not each.cues & _CHATTER
    ]
    topic = " ".join(filter(None, (literal, _bounded(words))))
    return Subject(topic, _bounded([tokens[at] for at in hinting]), text_of(said), describes)


def _locate(
    sentence: Sentence, context: ParseContext, question: range, *, has_literal: bool
) -> tuple[list[int], range]:
    """Return where the topic's words stand, and the part of the message that was searched for them.

    The statements around the question are the asker's reason for asking, and are searched only if it leans on them.
    """
    tokens, before = sentence.tokens, range(question.start)
    places = _places(sentence, question, context)
    if places and before and sentence.word(places[0] - 1) in ("that", "this"):  # "who added that flag?"
        return [*_places(sentence, before, context, is_statement=True), *places], range(question.stop)
    if places or has_literal:
        return places, question
    if _leans_on_a_statement(tokens[question.start : question.stop]):
        reported = max((at + 1 for at in before if tokens[at].word in _REPORTING), default=0)
        for statement in (range(reported, question.start), before, range(question.stop, len(tokens))):
            if places := _places(sentence, statement, context, is_statement=True):
                return places, statement
    # One everyday word may be a manner of speaking. Several are what the question is about.
    everyday = [at for at in question if not tokens[at].claim and _is_content(tokens[at])]
    names_someone = any(token.claim is TokenRole.PERSON for token in tokens)
    asks_which = everyday and any(Cue.ISSUE in token.cues for token in tokens[question.start : everyday[0]])
    is_long = len(everyday) >= _WORDS_IN_A_DESCRIPTION or (asks_which and len(question) > 2 * _WORDS_IN_A_DESCRIPTION)
    return everyday if is_long and not names_someone else [], question


def _opens_a_description(tokens: Sequence[Token], at: int, within: range) -> bool:
    """Whether all that follows a token describes a change: after "which commit", or at length after "who made"."""
    if Cue.ISSUE in tokens[at].cues:
        return True
    is_the_act = tokens[at].cues & _ACTS and any(Cue.WHO in each.cues for each in tokens[max(at - 2, 0) : at])
    rest = [each for each in tokens[at + 1 : _clause_end(tokens, at, within)] if each.claim not in _NOT_SEARCHED]
    is_long = len(rest) > 2 * _WORDS_IN_A_DESCRIPTION
    return bool(is_the_act) and is_long and not any(each.word == "most" for each in rest)


def _take_cues_back(tokens: Sequence[Token], but_for: frozenset[Cue]) -> None:
    for token in tokens:
        if token.claim is TokenRole.CUE and token.cues.isdisjoint(but_for):
            token.cues &= _CHATTER


def _is_content(token: Token) -> bool:
    return not (token.word in GRAMMAR or is_common(token.word) or token.word.isdigit())


def _opens_as_about_a_change(opening: Sequence[Token]) -> bool:
    """Whether the words before a description ask for one change: "which commit", "who made", "the fix for"."""
    cues = {cue for token in opening for cue in token.cues}
    names_one = any(token.word in ("commit", "change", "fix", "pr", "bug") for token in opening)
    asks = names_one or cues & {Cue.WHEN, *_OF_ONE_CHANGE} or (Cue.WHO in cues and cues & _ACTS)
    return bool(asks) and cues.isdisjoint({Cue.COUNT, Cue.KNOWS, Cue.THEY, Cue.ME})


def _clause_end(tokens: Sequence[Token], start: int, within: range) -> int:
    """Return where a clause stops: at a pause, or at the "and" before another question."""
    ends = (
        at + 1
        for at in range(start, within.stop - 1)
        if tokens[at].ends_a_clause or (tokens[at + 1].word == "and" and at + 2 < len(tokens) and tokens[at + 2].cues)
    )
    return next(ends, within.stop)


def _leans_on_a_statement(question: Sequence[Token]) -> bool:
    """Whether a question is incomplete by itself, as "who fixed that?" and "where is the fix?" are."""
    cues, roles = {cue for token in question for cue in token.cues}, {token.claim for token in question}
    is_bare = roles.isdisjoint({TokenRole.PERSON, TokenRole.TIME}) and cues.isdisjoint(_WHOLE_BY_THEMSELVES)
    is_bare = is_bare and (TokenRole.PLACE not in roles or bool(cues & (_OF_ONE_CHANGE | _ACTS)))
    return is_bare or Cue.KNOWS in cues or _has_a_pointer(question)


def _has_a_pointer(question: Sequence[Token]) -> bool:
    return any(
        token.cues & {Cue.THERE, Cue.THOSE}
        or (
            token.word in ("that", "this")
            and token.claim is not TokenRole.TIME
            and before.word not in ("between", "since")
        )
        for before, token in pairwise(question)
    )


def _bounded(tokens: Sequence[Token]) -> str:
    text = text_of(tokens)
    return text if len(text) <= _MAX_LENGTH else text[:_MAX_LENGTH].rpartition(" ")[0] or text[:_MAX_LENGTH]


def _is_hint(token: Token) -> bool:
    is_free = token.claim in (None, TokenRole.CUE) and not token.cues & _NO_HINT
    return is_free and token.word not in GRAMMAR and not token.cues & {Cue.WORK, Cue.COMMITS, Cue.ORIGIN, Cue.PEOPLE}


def _places(sentence: Sentence, within: range, context: ParseContext, *, is_statement: bool = False) -> list[int]:
    """Return where the topic's words stand: each that can be nothing else, and the nouns that adjoin those."""
    places = {at for at in within if _is_particular(sentence, at) or _is_placed(sentence, at, context)}
    if is_statement and not any(Cue.KNOWS in token.cues for token in sentence.tokens[within.stop :]):
        places |= {at for at in within if _may_join(sentence, at, context) and not is_common(sentence.word(at))}
    for step, order in ((-1, reversed(within)), (1, within)):
        for at in order:
            beside = at - step
            if (
                beside in places
                and not sentence.tokens[min(at, beside)].ends_a_clause
                and _may_join(sentence, at, context)
            ):
                places.add(at)
    return sorted(places)


def _is_particular(sentence: Sentence, at: int) -> bool:
    """Whether a word is neither ordinary talk nor a verb, and so must be searched for."""
    token = sentence.tokens[at]
    if not token.claim and re.fullmatch(r"--?[a-z][\w-]*|\d+(?:\.\d+)+", token.word):  # a flag, or a version
        return True
    if token.claim or re.fullmatch(r"[\d.,%:/+*=]+(?:st|nd|rd|th)?", token.word) or len(token.word) < 2:
        return False
    if token.word in _JUDGING and any(later.claim is TokenRole.PERSON for later in sentence.tokens[at + 1 : at + 2]):
        return False
    if re.search(r"[A-Z\d_]", token.text[1:]) and not (token.text.isupper() and is_common(token.word)):
        return not is_common(token.word)
    is_ordinary = all(is_common(part) or is_everyday(part) or part in GRAMMAR for part in token.word.split("-"))
    if is_common(token.word) or is_ordinary or token.word in _LIGHT_WORDS:
        return False
    takes_an_object = sentence.word(at + 1) in ("the", "a", "an") and not token.ends_a_clause
    if token.word.endswith(("ally", "ely", "sly", "tly")) or (token.word.endswith(("ing", "ed")) and takes_an_object):
        return False
    is_verb = bool(verb_of(token.word)) or token.word.endswith(("ed", "ly"))
    return not is_verb or not _is_the_questions_verb(sentence, at)


def _is_the_questions_verb(sentence: Sentence, at: int) -> bool:
    """Whether a verb follows its subject, as in "did Ada resolve" and "who tackled"."""
    if at == 0:
        return True
    previous = sentence.tokens[at - 1]
    if previous.possessive or (previous.claim is TokenRole.PLACE and sentence.word(at - 2) == "the"):
        return False
    is_subject = previous.claim in (TokenRole.PERSON, TokenRole.PLACE) or previous.word in _BEFORE_A_VERB
    has_role = previous.cues & {Cue.THEY, Cue.ME, Cue.WHO, Cue.GROUP, Cue.HABIT, Cue.PEOPLE}
    ends_it = sentence.word(at).endswith(("ed", "ly")) and sentence.word(at + 1) in ("", *GRAMMAR)
    return bool(is_subject or has_role or ends_it)


def _is_placed(sentence: Sentence, at: int, context: ParseContext) -> bool:
    """Whether an ordinary word stands where only a topic does: "who knows docs", "work on the log", "the help page"."""
    token, before = sentence.tokens[at], sentence.before(at)
    if token.claim not in (None, TokenRole.CUE) or token.word in GRAMMAR | _QUALIFIERS:
        return False
    if not token.claim and _is_content(token) and _is_what_was_acted_on(sentence, at):
        return True
    if not context.words.occurs(token.word):
        return False
    asks_again = before == "about" and not {"what", "how"}.isdisjoint((sentence.word(at - 2), sentence.word(at - 3)))
    is_led = before in BEFORE_A_TOPIC and not asks_again
    if token.claim:
        names_software = token.cues == cues_of(token.word) and token.cues & (_ALSO_NOUNS | _KINDS_OF_PART)
        is_personal = token.word.startswith(("weekend", "night", "holiday", "vacation"))
        return bool(
            is_led
            and not is_personal
            and (names_software or token.word in _NOUNS_WITH_A_CUE)
            and _is_object(sentence, at)
        )
    if is_common(token.word) and not (before in ("knows", "in") and token.word == "go"):
        return is_led and token.word in ("build", "history", "output", "window")
    follows_an_act = (
        at > 1 and sentence.word(at - 1) in _DETERMINERS and bool(sentence.tokens[at - 2].cues & _OF_AN_ACT)
    )
    has_an_owner = at > 0 and sentence.tokens[at - 1].possessive and sentence.tokens[at - 1].claim is TokenRole.PLACE
    is_named = sentence.word(at + 1) in ("related", "expert", "experts", "one")
    is_led = is_led and (before != "in" or sentence.word(at - 1) == "the")
    return is_led or asks_again or follows_an_act or has_an_owner or is_named


def _is_what_was_acted_on(sentence: Sentence, at: int) -> bool:
    """Whether a word is the object in "who added sorting?", and so is meant even if no commit has it."""
    verb = at - 1 - (sentence.word(at - 1) in _DETERMINERS)
    is_act = verb > 0 and bool(sentence.tokens[verb].cues & {*_ACTS, Cue.KNOWS})
    return is_act and Cue.WHO in sentence.tokens[verb - 1].cues and not sentence.word(at).endswith("ly")


def _is_object(sentence: Sentence, at: int) -> bool:
    """Whether a word with a cue is what is known or worked on. In "which of those are about tests" it is not."""
    return sentence.word(at) not in ("files", "file", "list", "count") or sentence.before(at) in ("knows", "owns")


def _may_join(sentence: Sentence, at: int, context: ParseContext) -> bool:
    token = sentence.tokens[at]
    if (
        token.word in GRAMMAR | _LIGHT_WORDS
        or (token.word in ("live", "lives", "best", "well") and sentence.word(at + 1) in ("", *GRAMMAR))
        or not context.words.occurs(token.word)
        or (_is_the_questions_verb(sentence, at) and verb_of(token.word))
    ):
        return False
    if token.claim is TokenRole.CUE:
        return token.cues == cues_of(token.word) and bool(token.cues & _ALSO_NOUNS or token.word in _NOUNS_WITH_A_CUE)
    return token.claim is None and token.word not in _QUALIFIERS
