"""Finds what a question is about: a path, a pull request, or the words that are left over."""

import re
from collections.abc import Sequence

from bot.analysis.files import language_named
from bot.analysis.verbs import verb_of
from bot.questions.reading.cues import cues_of, is_common, is_everyday
from bot.questions.reading.tokens import Sentence, Token, TokenRole, claim, text_of
from bot.questions.topic import is_path, is_reference
from bot.questions.world import ParseContext
from config.vocabulary import words_in
from config.vocabulary.questions import BEFORE_A_TOPIC, FILLER, OPENS_A_QUESTION

# After "on" or "knows", these words name a part of the software rather than what is wanted.
_ALSO_TOPICS = words_in("""
    docs test ci performance style unknowable ranking employment judgement quality together skills languages
""")
_QUALIFIED = words_in("""
    commits work bug feature knows people pull_requests files stuff related code things
""")
_FOLDER_NOUNS = ("folder", "directory", "dir")
_WEAK_LEADS = ("to", "for", "with", "of")


def find_literal_topic(sentence: Sentence) -> str:
    """One that its form gives away: quoted, a path, a `#number` or a hash."""
    for at, token in sentence.free():
        if re.fullmatch(r"\d{1,7}", token.word) and sentence.word(at - 1) in ("pr", "request"):
            token.text = f"#{token.word}"
        elif sentence.word(at + 1) in _FOLDER_NOUNS and not is_common(token.word):
            token.text = f"{token.text.rstrip('/')}/"
            claim([sentence.tokens[at + 1]], TokenRole.TOPIC)
        elif cues_of(token.word) and not token.quoted:
            continue
        if token.quoted or is_path(token.text) or is_reference(token.text):
            claim([token], TokenRole.TOPIC)
            return token.text
    return ""


def find_topic(sentence: Sentence, world: ParseContext) -> str:
    """Runs once the cues are marked, and takes back those that turn out to be part of the topic."""
    runs: list[list[Token]] = []
    for at, token in enumerate(sentence.tokens):
        continues = bool(runs) and sentence.tokens[at - 1] is runs[-1][-1]
        if _is_topic(sentence, at, world, continues=continues):
            runs += [] if continues else [[]]
            runs[-1].append(token)
    # Of several, the one that the history knows and that is least like ordinary talk; then the later.
    best = max(reversed(runs), key=lambda run: _likelihood(run, world), default=[])
    for token in best:
        token.claim, token.cues = TokenRole.TOPIC, frozenset()
    return text_of(best)


def _likelihood(run: Sequence[Token], world: ParseContext) -> tuple[bool, bool]:
    is_particular = any(not (is_everyday(token.word) or verb_of(token.word)) for token in run)
    return all(world.glossary.occurs(token.word) for token in run), is_particular


def _is_topic(sentence: Sentence, at: int, world: ParseContext, *, continues: bool) -> bool:
    token, before = sentence.tokens[at], sentence.before(at)
    asks_again = before == "about" and not {"what", "how"}.isdisjoint((sentence.word(at - 2), sentence.word(at - 3)))
    is_led = before in BEFORE_A_TOPIC and not asks_again
    if token.claim is TokenRole.CUE:
        is_alone = token.cues == cues_of(token.word)
        names_software = bool(token.cues & _ALSO_TOPICS) and is_alone and world.glossary.occurs(token.word)
        names_software = names_software and not token.word.startswith(("weekend", "night", "holiday"))
        is_in_a_phrase = (continues or _is_before_a_topic(sentence, at, world)) and not _is_kind(token)
        ends_a_phrase = continues and any(other.cues & {"bug", "feature"} for other in sentence.tokens[:at])
        if is_alone and token.cues & _ALSO_TOPICS and before in ("knows", "owns", "maintains", "understands"):
            return True
        return names_software and (is_led or is_in_a_phrase or ends_a_phrase)
    if token.claim or re.fullmatch(r"[\d.,%]+", token.word):
        return False
    if is_common(token.word) and not (token.word == "go" and before in ("knows", "in")):
        return token.word == "build" and is_led
    if is_everyday(token.word):
        heads_a_phrase = _is_before_a_topic(sentence, at, world) and not is_everyday(sentence.word(at + 1))
        is_placed = (is_led and before != "in") or asks_again or _qualifies(sentence, at) or heads_a_phrase
        return world.glossary.occurs(token.word) and (is_placed or (continues and not verb_of(token.word)))
    if is_led or (continues and world.glossary.occurs(token.word)):
        return True
    if not (world.glossary.occurs(token.word) or language_named(token.word)):
        return _asks_for_an_expert(sentence) and before in (*_WEAK_LEADS, "wrote", "built")
    return sentence.word(at + 1) != "of" and (asks_again or _stands_as_a_noun(sentence, at))


def _stands_as_a_noun(sentence: Sentence, at: int) -> bool:
    """A large history holds most English words, so being one of them does not make a word the topic."""
    token, tokens = sentence.tokens[at], sentence.tokens
    if token.word in ("rate", "grade") and any(later.claim is TokenRole.PERSON for later in tokens[at + 1 : at + 2]):
        return False
    if re.search(r"[A-Z\d_+-]", token.text[1:]) or sentence.before(at) in _WEAK_LEADS:
        return True
    if sentence.word(at - 1) in ("the", "any", "many", "only", "and", "just"):
        return True
    if sentence.word(at - 1) in ("was", "were") and sentence.word(at + 1).endswith("ed"):
        return True
    if verb_of(token.word) and _follows_its_subject(sentence, at):
        return False
    is_an_object = at > 0 and bool(tokens[at - 1].cues & {"work", "bug", "added", "deleted", "knows"})
    is_clipped = not any(each.word in OPENS_A_QUESTION for each in tokens)
    return _qualifies(sentence, at) or is_an_object or is_clipped or _asks_for_an_expert(sentence)


def _qualifies(sentence: Sentence, at: int) -> bool:
    """As "paging" does in "paging fixes". In "solid fixes", an everyday word must be marked as one by "related"."""
    following = next((later for later in sentence.tokens[at + 1 :] if later.claim or is_common(later.word)), None)
    if following is None or is_everyday(sentence.word(at)):
        return sentence.word(at + 1) in ("related", "expert", "experts")
    return bool(following.cues & _QUALIFIED) or following.word in _QUALIFIED


def _is_kind(token: Token) -> bool:
    return bool(token.cues & {"docs", "test", "ci", "performance", "style"})


def _is_before_a_topic(sentence: Sentence, at: int, world: ParseContext) -> bool:
    """As in "rate limiter" and "email templates"."""
    after = sentence.word(at + 1)
    is_free = bool(after) and not sentence.tokens[at + 1].claim and after not in FILLER
    return is_free and world.glossary.occurs(after) and not verb_of(after) and sentence.word(at - 1) == "the"


def _follows_its_subject(sentence: Sentence, at: int) -> bool:
    """Where a verb is the question's own: "did Ada resolve"."""
    previous = sentence.tokens[at - 1]
    return (
        at == 0 or previous.claim is TokenRole.PERSON or bool(previous.cues & {"they", "me", "who", "group", "habit"})
    )


def _asks_for_an_expert(sentence: Sentence) -> bool:
    return any(token.cues & {"who", "knows"} for token in sentence.tokens)
